#!/bin/bash
# The shows, names and saved state of release 0.1.0 mean today what they meant to it. Its folder
# holds its examples and those of its manual, and what `record` saw that release make of them.

# shellcheck source=tests/upgrade/observe.sh
. "$VITRINE_SOURCE/tests/upgrade/observe.sh"

release=$VITRINE_SOURCE/tests/upgrade/0.1.0

# How far a frame may be from the released one, in levels: as a rule, and with a changed look.
same_look=14 changed_look=64
# The frames, from 1, that show something from "Changed looks" in CHANGELOG.md.
declare -A changed_frames=(
	[3d-8.png]='1 4 5 8 9 12'                   # a glTF model; the clouds of starfield
	[looks.png]='6 12'                          # clouds
	[mappers.png]='1 3 5 7 9 11'                # the framing of a 3D scene
	[orrery.png]=$(seq --separator ' ' 12)      # the clouds of starfield
	[recipes-109.png]=$(seq --separator ' ' 12) # the same
	[vitrine.png]='3 4 8 12'                    # the same; ripple's pool; the scales of wave
)

unpack() {
	[[ -x $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'built without video'
	unpack_shows
}

every_show_passes_check_without_a_word() {
	unpack
	local show
	while read -r show; do
		"$vitrine" check "$show" >/dev/null 2>said || fail "$show: $(<said)"
		# On a machine that has the service, its user cannot read this folder.
		! grep -v 'the service (user' said || fail "in $show"
	done < <(list_screens | cut -d ' ' -f 1 | uniq)
}

so_do_the_settings_of_the_bridge() {
	[[ -x $VITRINE_BUILD/vitrine-mqtt ]] || skip 'built without MQTT'
	unpack
	local settings
	for settings in manual/*.mqtt; do
		"$VITRINE_BUILD/vitrine-mqtt" --check "$settings"
	done
}

the_same_slides_are_planned_for_the_same_hours() {
	unpack
	print_plans | sort | diff <(sort "$release/plans") -
}

# Prints the mean difference in each of two strips' frames, in the channel where it is greatest.
compare_strips() {
	convert "$1" "$2" -compose difference -composite -scale '1x12!' -separate -evaluate-sequence max \
		-depth 8 gray:- | od -An -tu1
}

the_same_pictures_come_at_the_same_times() {
	unpack
	local show display name frame difference limit count=0 recorded=("$release"/pictures/*)
	while read -r show display; do
		name=$(strip_name "$show" "$display") frame=0
		draw_strip "$show" "$display" "$name"
		for difference in $(compare_strips "$name" "$release/pictures/$name"); do
			frame=$((frame + 1)) count=$((count + 1)) limit=$same_look
			[[ " ${changed_frames[$name]:-} " != *" $frame "* ]] || limit=$changed_look
			((difference <= limit)) || fail "frame $frame of $show $display is $difference levels off"
		done
	done < <(list_screens)
	((count == 12 * ${#recorded[@]}))
}

every_name_is_still_there() {
	write_show
	start
	print_names >names
	stop
	comm -23 <(sort "$release/names") names >lost
	[[ ! -s lost ]] || fail "$(<lost)"
}

# The saved show begins with the folder that it came from, which is all that has to differ here.
the_saved_show_plays_after_a_bad_edit() {
	cp -r --no-preserve=mode "$release/state" "$release"/shows/etc/examples/menu-board* .
	find . -exec touch -d yesterday {} +
	sed -zi "1s|.*|$PWD|" state/last-good
	cp state/last-good saved
	echo '[slide' >show.ini
	start
	eventually status_is '.source == "last-good" and .slide == "menu" and .skipped == [] and
		(.config_error | contains("show.ini:1"))'
	eventually screen_equals_render menu-board.ini

	# The same show is not written again, so a return to the old release would find its own file.
	cp menu-board.ini show.ini
	ask reload
	eventually status_is '.source == "config"'
	stop
	cmp saved state/last-good
}

run_cases every_show_passes_check_without_a_word so_do_the_settings_of_the_bridge \
	the_same_slides_are_planned_for_the_same_hours the_same_pictures_come_at_the_same_times \
	every_name_is_still_there the_saved_show_plays_after_a_bad_edit
