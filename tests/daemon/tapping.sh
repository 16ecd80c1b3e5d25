#!/bin/bash
# The command that stands in for a finger.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# Red is a menu, whose button leads to green. That has an invisible one to go back.
write_menu() {
	write_show "$@"
	sed -i '/^.slide red/a layers = go
		/^.slide green/a layers = back' show.ini
	printf '%s\n' '[layer go]' 'color = white' 'tap = green' 'area = 0 75% 25% 25%' \
		'[layer back]' 'tap = back' 'area = 75% 0 25% 25%' >>show.ini
}

# A tap is answered once a frame has taken account of it.
tap_leaves() {
	local starts
	starts=$(field .slide_starts)
	ask tap "$1" "$2"
	is_resting || true
	status_is ".slide_starts == $starts"
}

taps_go_by_the_picture_however_it_is_turned() {
	write_menu '[display]' 'rotate = 90' 'margin = 4px'
	start
	tap_leaves 25% 90%
	ask tap 24% 76%
	eventually slide_is green
	ask tap 39 0px
	eventually slide_is red
	eventually screen_equals_render show.ini
	refused 1 'outside the picture, which is 40x56' ask tap 101% 50%
	refused 1 'a length' ask tap left 50%
	refused 2 'tap' ask tap 50%

	# Where there are no buttons a tap steps, and the button's slide is not in the round.
	ask next
	eventually slide_is blue
	ask tap 90% 50%
	eventually slide_is red
	stop
}

input_limits_taps() {
	write_menu '[system]' 'input = keys'
	start
	tap_leaves 10% 90%
	write_menu '[system]' 'input = buttons'
	ask reload
	ask tap 10% 90%
	eventually slide_is green
	ask show blue
	eventually slide_is blue
	tap_leaves 90% 50%
	stop
}

the_tap_that_wakes_does_nothing_else() {
	write_menu '[display]' 'sleep-after = 2s'
	start
	eventually status_is '.screen == "off" and .off_cause == "sleep"'
	ask tap 10% 90%
	status_is '.off_cause == null and .slide == "red"'
	ask screen on
	tap_leaves 90% 50%
	ask tap 10% 90%
	eventually slide_is green
	stop
}

a_wrong_target_is_explained() {
	write_menu
	sed -i 's/tap = green/tap = gren/' show.ini
	refused 1 "did you mean 'green'" "$vitrine" check show.ini
	write_menu '[slide Back]' 'color = red'
	refused 1 'needs another name' "$vitrine" check show.ini
}

run_cases taps_go_by_the_picture_however_it_is_turned input_limits_taps \
	the_tap_that_wakes_does_nothing_else a_wrong_target_is_explained
