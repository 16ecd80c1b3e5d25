#!/bin/bash
# What the daemon writes while it plays, with a minute made 10 ms and an hour 0.6 s.

# shellcheck source=tests/trials/trial.sh
. "$VITRINE_SOURCE/tests/trials/trial.sh"

export TRIAL_TIMERS=6000

start_folder() {
	write_samples
	printf '[slide photos]\nimage = photos\nduration = %s\n' "$1" >show.ini
	start
}

a_long_round_is_saved_every_hour() {
	start_folder 31min
	eventually grep -qs '1\.png' state/bookmarks
	ask next
	eventually grep -q '2\.jpg' state/bookmarks
	crash
	start
	status_is '.file | endswith("2.jpg")'
	stop
}

a_short_round_only_at_the_exit() {
	start_folder 29min
	eventually status_is '.uptime_seconds >= 2'
	[[ -e state/last-good && ! -e state/bookmarks ]]
	stop
	grep -q '1\.png' state/bookmarks
}

a_show_becomes_the_last_good_one_when_it_first_plays() {
	printf '[slide menu]\nimage = menu.png\n' >show.ini
	launch --output headless --size 64x48
	eventually status_is '.source == "standby" and .uptime_seconds >= 1'
	[[ ! -e state/last-good ]]
	convert -size 4x4 xc:white menu.png
	eventually grep -qs menu state/last-good
	stop
}

run_cases a_long_round_is_saved_every_hour a_short_round_only_at_the_exit \
	a_show_becomes_the_last_good_one_when_it_first_plays
