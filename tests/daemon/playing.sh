#!/bin/bash
# What the daemon shows, and the commands that steer it.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

rests_without_missing() {
	local missed
	missed=$(field .missed_frames)
	is_resting && status_is ".missed_frames == $missed"
}

a_still_is_presented_once() {
	write_show
	start
	screen_equals_render show.ini
	# On a busy machine any waking may be late, but the refreshes that it rests for are not.
	eventually rests_without_missing
	status_is '.frames == 1 and .screen == "on" and .config_error == null'
	ask status | grep -q '^Slide: *red$'
	stop
	[[ ! -e socket ]]
}

an_effect_is_paced_and_stands_still_in_a_pause() {
	printf '[slide a]\neffect = plasma\n' >show.ini
	start
	is_animating
	ask pause
	status_is .paused
	eventually is_resting
	sleep 0.6
	is_resting
	ask resume
	is_animating
	status_is '.frames <= (.uptime_seconds + 1) * 60 and .fps > 0 and (.paused | not)'
	stop
}

commands_step_through_slides() {
	write_show
	start
	ask next
	eventually slide_is green
	eventually screen_equals_render show.ini --slide green
	ask previous
	eventually slide_is red
	ask show BLUE
	eventually slide_is blue
	refused 1 "did you mean 'green'" ask show gren
	ask pause
	ask show green
	eventually status_is '.slide == "green" and .paused'
	stop
}

slide_starts_are_logged_on_request() {
	write_show '[system]' 'log-slides = yes'
	start
	ask next
	eventually grep -q 'playing green' log
	stop
	[[ $(grep -o 'playing .*' log | xargs) == 'playing red playing green' ]]
}

rotation_and_margin_follow_a_reload() {
	local turn
	write_turned() {
		printf '[display]\nrotate = %s\nmargin = %spx\n' "$1" "$(($1 / 90))"
		printf '[slide a]\ncolor = blue\nlayers = mark\n[layer mark]\ncolor = red\narea = top-left\n'
	}
	write_turned 0 >show.ini
	start
	for turn in 90 270 180 0; do
		write_turned "$turn" >show.ini
		ask reload
		eventually screen_equals_render show.ini
		status_is ".display.rotate == $turn"
	done
	stop
}

off_hours_stop_all_drawing() {
	printf '[system]\nclock = trust\n[display]\non = 2001-01-01\n[slide a]\neffect = plasma\n' >show.ini
	start
	is_resting
	status_is '.screen == "off" and .frames == 0 and .clock.trusted'
	sed -i '/^on =/d' show.ini
	ask reload
	is_animating
	status_is '.screen == "on"'
	stop
}

a_message_wakes_the_screen() {
	write_show '[system]' 'clock = trust' '[display]' 'on = 2001-01-01'
	start
	ask message 'Closed <b>today</b> %s'
	eventually status_is '.screen == "on" and .message and .frames > 0'
	ask message --clear
	eventually status_is '.screen == "off" and (.message | not)'
	ask message 'Closed'
	eventually status_is '.screen == "on"'
	ask message 'Back soon' --for 500ms
	eventually status_is '.screen == "off"'
	stop
}

a_broken_file_is_skipped_and_named() {
	local name=$'caf\xe9.png'
	mkdir pictures
	echo 'no picture' >"pictures/$name"
	write_show '[slide broken]' 'image = pictures'
	start
	eventually slide_is red
	eventually status_is 'any(.skipped[]; .file // "" | endswith("/caf?.png"))'
	stop
}

wrong_usage_is_refused() {
	refused 1 'the daemon is not running' ask status
	refused 2 'needs a text' ask message
	refused 2 'neither' ask message --clear hello
	refused 2 'not UTF-8' ask message $'\xff'
	refused 2 'headless' "$vitrine" run --output kms --size 64x48
}

run_cases a_still_is_presented_once an_effect_is_paced_and_stands_still_in_a_pause \
	commands_step_through_slides slide_starts_are_logged_on_request \
	rotation_and_margin_follow_a_reload off_hours_stop_all_drawing a_message_wakes_the_screen \
	a_broken_file_is_skipped_and_named wrong_usage_is_refused
