#!/bin/bash
# Brightness, the screen's power, and alerts.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# Prints the red of the first pixel, when a show starts at 19:59 and has run for that many seconds.
red_after() {
	"$vitrine" render show.ini --size 16x16 --date "2027-03-0${2:-1} 19:59" --time "$1" -o - >frame
	echo $(($(od -An -tu1 -j2 -N1 frame)))
}

red_on_screen() {
	ask screenshot screen.png
	convert screen.png -format "%[fx:round(255*p{${1:-0,0}}.r)]" info:
}

screen_red_is() {
	[[ $(red_on_screen) == "$1" ]]
}

rules_dim_and_fade() {
	write_show '[display]' 'brightness = 80%' 'dim = 10% Sat 20:00-21:00' 'dim = 30 %, 20:00-07:00'
	local levels
	levels="$(red_after 59) $(red_after 60) $(red_after 61.5) $(red_after 63) $(red_after 63 6)"
	[[ $levels == '204 204 140 77 26' ]] || fail "$levels"
}

wrong_levels_are_explained() {
	local line
	for line in 'dim = 30%' 'dim = 20:00-07:00' 'dim = 20:00-07:00 30%' 'dim = 0.3 20:00-07:00'; do
		write_show '[display]' "$line"
		refused 1 'a level and then a rule' "$vitrine" check show.ini
	done
	write_show '[display]' 'dim = 130% weekends'
	refused 1 '100' "$vitrine" check show.ini

	write_show
	start
	refused 1 'whole percentage' ask brightness 0.5
	refused 1 'whole percentage' ask brightness 101%
	refused 1 "'off'" ask screen of
	refused 2 "'alert'" ask message Fire --style alret
	status_is '.brightness == 100 and .screen_override == null and .message == false'
	stop
}

overrides_outlast_reloads_and_restarts() {
	write_show '[system]' 'clock = trust' '[display]' 'on = 2001-01-01' 'brightness = 80%'
	start
	status_is '.off_cause == "schedule"'
	ask screen on
	ask brightness 40%
	eventually screen_red_is 102
	eventually is_resting
	ask reload
	crash
	start
	status_is '.screen_override == "on" and .brightness_override == 40 and .dimmed_by == "software"'
	screen_red_is 102
	ask status | grep -q '^Brightness: *40%'

	ask brightness auto
	eventually screen_red_is 204
	ask screen auto
	status_is '.screen == "off" and .screen_override == null and .brightness_override == null'
	[[ ! -e state/overrides ]]
	stop
}

one_display_may_differ() {
	write_show '[display a]' '[display b]'
	start
	ask screen off
	ask screen auto --display b
	ask brightness 20 --display a
	write_show '[display a]' '[display b]' '[display c]'
	ask reload
	eventually status_is '[.displays[] | .off_cause, .brightness] ==
		["command", 20, null, 100, "command", 100]'
	ask screen auto
	status_is 'all(.displays[]; .screen == "on")'
	stop
}

an_alert_is_red_and_at_full_brightness() {
	write_show '[display]' 'brightness = 10%'
	start
	ask screen off
	ask message 'Leave now' --style alert
	eventually status_is '.message_style == "alert" and .screen == "on" and .brightness == 100'
	[[ $(red_on_screen 0,24) == 184 ]]
	eventually is_resting
	stop
	start
	eventually status_is '.message_style == "alert" and .brightness == 100'
	ask message 'All clear'
	eventually status_is '.message_style == "notice" and .brightness == 10'
	ask message --clear
	status_is '.screen == "off"'
	stop
}

run_cases rules_dim_and_fade wrong_levels_are_explained overrides_outlast_reloads_and_restarts \
	one_display_may_differ an_alert_is_red_and_at_full_brightness
