#!/bin/bash
# What a running daemon shows, and reports, while somebody works on its files.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

paint() {
	convert -size 64x48 "xc:$1" "$2"
}

screen_is() {
	ask screenshot screen.png && [[ $(convert screen.png -format '%[hex:p{9,9}]' info:) == "$1" ]]
}

a_stalled_copy_leaves_the_picture_up_for_a_while() {
	paint white menu.png
	paint yellow new.png
	write_show '[slide menu]' 'image = menu.png'
	start
	eventually screen_is FFFFFF
	# This stops the clock by which the picture's reprieve runs out.
	ask pause
	head -c 100 new.png >menu.png
	eventually status_is '.skipped != []'
	eventually is_resting
	screen_is FFFFFF
	cp new.png menu.png
	eventually screen_is FFFF00

	ask resume
	: >menu.png
	eventually slide_is red
	stop
}

status_names_what_is_missing_once() {
	write_show '[slide photos]' 'image = photos'
	start
	eventually slide_is red
	status_is '.skipped | length == 1'
	(($(grep -c photos log) == 1))
	stop
}

run_cases a_stalled_copy_leaves_the_picture_up_for_a_while status_names_what_is_missing_once
