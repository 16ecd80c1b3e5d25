#!/bin/bash
# Which show plays: reloads, the last good show file, crashes and USB sticks.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

sighup_swaps_the_show_and_keeps_the_slide() {
	write_show
	start
	ask next
	eventually screen_equals_render show.ini --slide green
	local frames
	frames=$(field .frames)
	sed -i 's/00ff00/008040/' show.ini
	kill -HUP "$daemon"
	eventually screen_equals_render show.ini --slide green
	# From the old colour to the new in one frame leaves no room for a black one.
	status_is ".slide == \"green\" and .frames == $frames + 1"
	stop
}

a_bad_file_leaves_the_show_running() {
	write_show
	cp show.ini good.ini
	start
	echo 'colr = red' >>show.ini
	refused 1 'show.ini:11: ' ask reload
	status_is '.slide == "red" and (.config_error | contains("show.ini:11"))'
	screen_equals_render good.ini
	rm show.ini
	refused 1 'No such file' ask reload
	cp good.ini show.ini
	ask reload
	status_is '.config_error == null'
	stop
}

a_storm_of_reloads_ends_with_the_last_file() {
	write_show
	start
	local i
	for i in {10..40}; do
		printf '[slide s%s]\neffect = plasma\n' "$i" >new.ini
		mv new.ini show.ini
		kill -HUP "$daemon"
	done
	eventually slide_is s40
	stop
}

a_restart_with_a_bad_file_plays_the_last_good_one() {
	write_show
	start
	stop
	local saved
	saved=$(stat -c '%i %y' state/last-good)
	start
	stop
	[[ $(stat -c '%i %y' state/last-good) == "$saved" ]] || fail 'an unchanged show was written'

	echo '[slide' >show.ini
	start
	status_is '.slide == "red" and .source == "last-good" and .config_error != null'
	stop
	echo damaged >state/last-good
	start
	status_is '.source == "built-in" and .config_error != null'
	stop
}

only_a_show_that_has_played_is_the_last_good_one() {
	write_show
	cp show.ini good.ini
	start
	# The show before it is saved although it was not the one to be running at the exit.
	printf '[system]\nclock = trust\n[slide menu]\nimage = mneu.png\n' >show.ini
	ask reload
	eventually status_is '.skipped != []'
	status_is '.source == "config" and .slide == "red"'
	screen_equals_render good.ini
	stop
	grep -q 'slide green' state/last-good

	launch --output headless --size 64x48
	eventually status_is '.source == "standby" and .config_error == null'
	screen_equals_render show.ini || screen_equals_render show.ini
	stop
	grep -q 'slide green' state/last-good
}

repeated_crashes_fall_back_step_by_step() {
	write_show
	start
	stop
	printf '[slide new]\ncolor = white\n' >show.ini
	local expected
	for expected in config config config last-good last-good built-in; do
		start
		status_is ".source == \"$expected\""
		crash
	done
	start
	status_is '.config_error | contains("repeated crashes")'
	ask reload
	eventually slide_is new
	stop
	start
	slide_is new
	stop
}

power_cuts_are_not_crashes() {
	write_show
	mkdir state
	echo '0123456789abcdef0123456789abcdef 9' >state/unsettled-starts
	start
	status_is '.source == "config"'
	stop
}

an_unwritable_state_folder_is_only_a_warning() {
	write_show
	touch state
	start
	slide_is red
	stop
	grep -q 'warning: cannot keep the last good show file' log
}

a_stick_plays_only_if_allowed_and_is_never_saved() {
	mkdir -p usb/sda1 usb/sdb1
	printf '[slide stick]\ncolor = white\n' >usb/sdb1/VITRINE.INI
	write_show
	start
	is_resting
	slide_is red
	[[ ! -e state/usb ]]
	write_show '[system]' 'usb = yes'
	ask reload
	eventually status_is '.slide == "stick" and .source == "usb"'
	[[ -e state/usb ]]
	mv usb/sdb1 pulled
	ask reload
	eventually slide_is red
	mv pulled usb/sdb1
	ask reload
	eventually slide_is stick
	stop
	! grep -qs stick state/last-good || fail 'the stick was saved'
}

a_stick_of_pictures_keeps_the_mounting() {
	mkdir -p usb/sda1
	printf '[slide a]\neffect = plasma\n' >plasma.ini
	"$vitrine" render plasma.ini --size 30x40 -o usb/sda1/a.png
	printf '[display]\nrotate = 90\n[slide a]\nimage = usb/sda1/a.png\n' >expected.ini
	write_show '[system]' 'usb = yes' '[display]' 'rotate = 90'
	start
	eventually screen_equals_render expected.ini
	stop
}

# What plays of a stick that has these files: their names in a round, or the error.
stick_of() {
	local file names=
	rm -rf usb state
	for file; do
		mkdir -p "usb/sda1/$(dirname "$file")"
		cp picture.png "usb/sda1/$file"
	done
	start
	eventually status_is '.source == "usb" or .usb_error != null'
	until file=$(field 'if .usb_error then "" else .file end') && [[ $names == *"${file##*/}"* ]]; do
		names+=" ${file##*/}"
		ask next
		eventually status_is ".file != \"$file\""
	done
	echo "$(field .slide)$names" >played
	stop
}

a_stick_never_shows_private_files() {
	write_show '[system]' 'usb = yes'
	"$vitrine" render show.ini --size 8x8 -o picture.png
	stick_of a.png DCIM/b.png .DS_Store Thumbs.db 'System Volume Information/x' .Trashes/old.png
	[[ $(<played) == 'usb a.png b.png' ]]
	local private
	for private in Private/2026/payslip.pdf notes.txt Work/plan.docx; do
		stick_of a.png Scans/passport.png "$private"
		[[ $(<played) == red ]]
	done
	grep -q "folder named 'vitrine'" log
	stick_of Scans/passport.png payslip.pdf Vitrine/c.png Vitrine/sub/d.png
	[[ $(<played) == 'usb c.png d.png' ]]
}

a_stick_that_cannot_play_leaves_the_show_on() {
	write_show '[system]' 'usb = yes'
	local file
	for file in vitrine.ini damaged.png vitrine/notes.txt; do
		rm -rf usb
		mkdir -p usb/sda1/vitrine
		printf '[slide stick]\nimage = lost.png\n' >"usb/sda1/$file"
		start
		eventually status_is '.usb_error // "" | test("nothing on the stick can play: .*sda1")'
		eventually status_is '.slide == "red" and .source == "config"'
		ask next
		eventually slide_is green
		stop
	done
}

a_stick_cannot_name_files_outside_itself() {
	mkdir -p usb/sda1
	write_show '[system]' 'usb = yes'
	"$vitrine" render show.ini --size 8x8 -o private.png
	local path
	for path in "$PWD/private.png" ../../private.png; do
		printf '[slide stick]\nimage = %s\n' "$path" >usb/sda1/vitrine.ini
		start
		eventually status_is '.usb_error // "" | contains("vitrine.ini:2")'
		slide_is red
		stop
	done
	ln -s ../../private.png usb/sda1/link.png
	printf '[slide stick]\nimage = link.png\n[slide other]\ncolor = white\n' >usb/sda1/vitrine.ini
	start
	eventually status_is '.slide == "other" and .skipped != []'
	stop
}

run_cases sighup_swaps_the_show_and_keeps_the_slide a_bad_file_leaves_the_show_running \
	a_storm_of_reloads_ends_with_the_last_file a_restart_with_a_bad_file_plays_the_last_good_one \
	repeated_crashes_fall_back_step_by_step power_cuts_are_not_crashes \
	an_unwritable_state_folder_is_only_a_warning a_stick_plays_only_if_allowed_and_is_never_saved \
	only_a_show_that_has_played_is_the_last_good_one a_stick_never_shows_private_files \
	a_stick_that_cannot_play_leaves_the_show_on a_stick_of_pictures_keeps_the_mounting \
	a_stick_cannot_name_files_outside_itself
