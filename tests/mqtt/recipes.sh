#!/bin/bash
# The guide's recipes for Prometheus and rsync, run as they stand but for their folders.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"
# shellcheck source=tests/mqtt/guide.sh
. "$VITRINE_SOURCE/tests/mqtt/guide.sh"

# Lets the recipes find `vitrine`, and it this case's daemon. Their "ssh" stays on this machine.
provide_commands() {
	mkdir bin vitrine
	ln -s "$vitrine" bin/vitrine
	ln -s ../socket vitrine/control
	printf '#!/bin/sh\nshift\nexec sh -c "$*"\n' >bin/ssh
	chmod +x bin/ssh
	export PATH=$PWD/bin:$PATH XDG_RUNTIME_DIR=$PWD RSYNC_RSH=$PWD/bin/ssh
}

collect() {
	sh -c "$(guide_block crontab | sed "s|.* root ||; s|/var/lib/[^ ]*|.|; s|--prometheus|& --socket socket|")"
	promtool check metrics <vitrine.prom
}

has_sample() {
	grep -qxF "vitrine_$1" vitrine.prom || fail "no $1 in: $(<vitrine.prom)"
}

metrics_pass_promtool_and_tell_the_truth() {
	provide_commands
	write_show '[slide é "a\b"]' 'color = white' '[slide gone]' 'image = gone.png'
	start
	eventually status_is '.skipped != []'
	ask pause
	eventually is_resting
	collect
	has_sample 'up 1'
	has_sample "skipped_items $(field '.skipped | length')"
	has_sample 'config_error 0'
	has_sample 'show_source{source="config"} 1'
	has_sample 'paused{display=""} 1'
	has_sample 'screen_state{display="",screen="absent"} 0'
	has_sample 'display_width_pixels{display=""} 64'
	has_sample 'slide_info{display="",slide="é \"a\\b\""} 1'
	has_sample "frames_total{display=\"\"} $(field .frames)"

	local name
	while read -r name; do
		grep -q "^# TYPE $name " vitrine.prom || fail "the guide names $name"
	done < <(grep -o 'vitrine_[a-z_]*' "$VITRINE_SOURCE/docs/fleets.md")

	echo mistake >>show.ini
	refused 1 show.ini ask reload
	collect
	has_sample 'config_error 1'
	refused 2 either ask status --prometheus --json
	stop
	collect
	[[ $(grep -v '^#' vitrine.prom) == 'vitrine_up 0' ]]
}

# Writes a show of one picture in that colour, which has a name of its own.
draft() {
	rm -f draft/*.png
	convert -size 64x48 "xc:$1" "draft/$1.png"
	printf '[slide %s]\nimage = %s.png\n' "$1" "$1" >draft/vitrine.ini
}

push() {
	bash push-show draft sign
}

shows_the_draft() {
	eventually screen_equals_render draft/vitrine.ini
	eventually status_is '.config_error == null and .skipped == []'
}

a_show_is_pushed_and_switched_to() {
	provide_commands
	mkdir srv draft
	guide_block bash | sed "s|/srv/vitrine|$PWD/srv|" >push-show
	ln -s srv/current/vitrine.ini show.ini
	launch --output headless --size 64x48
	eventually status_is '.source == "built-in"'

	echo large >draft/unchanged
	draft red
	push
	shows_the_draft
	local colour inode
	inode=$(stat -c %i srv/current/unchanged)
	for colour in green blue white; do
		draft "$colour"
		push
		shows_the_draft
	done
	[[ $(stat -c %i srv/current/unchanged) == "$inode" ]]

	if grep skipping log; then fail 'a show saw the files of the next'; fi

	echo 'not a picture' >draft/white.png
	refused 1 'sign: failed' push
	draft white
	shows_the_draft
	local releases=(srv/show-*)
	((${#releases[@]} == 3))
	stop
}

run_cases metrics_pass_promtool_and_tell_the_truth a_show_is_pushed_and_switched_to
