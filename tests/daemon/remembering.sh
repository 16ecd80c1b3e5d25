#!/bin/bash
# What outlasts a restart: messages, and the place in a folder.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

covered() {
	status_is "[.displays[].message] == $1"
}

start_covered() {
	launch --output headless --size 64x48
	eventually covered "$1"
}

a_message_outlasts_crashes_and_restarts_until_it_is_cleared() {
	write_show
	start
	ask message 'Closed {today}'
	eventually covered '[true]'
	ask screenshot before.png
	local end
	for end in crash stop; do
		"$end"
		start_covered '[true]'
		ask screenshot after.png
		cmp before.png after.png
	done
	ask message --clear
	crash
	start
	screen_equals_render show.ini
	[[ ! -e state/messages ]]
	stop
}

it_ends_on_time_all_the_same() {
	write_show
	start
	ask message soon --for 1h
	crash
	start_covered '[true]'
	stop
	# As if the hour had passed, and then as if all but a moment of it had.
	jq '.[0].until_ns = 1' state/messages >ended
	jq '.[0].duration_ns = 300000000' state/messages >ending
	mv ended state/messages
	start
	screen_equals_render show.ini
	stop
	mv ending state/messages
	start
	eventually test ! -e state/messages
	eventually covered '[false]'
	stop
}

it_covers_new_displays_but_not_those_cleared_of_it() {
	write_show '[display a]' '[display b]'
	start
	ask message 'Fire drill'
	ask message --clear --display b
	write_show '[display a]' '[display b]' '[display c]'
	ask reload
	eventually covered '[true, false, true]'
	crash
	start_covered '[true, false, true]'
	ask message --clear
	ask message 'Next, please' --display b
	crash
	start_covered '[false, true, false]'
	stop
}

a_damaged_state_file_is_passed_over() {
	write_show
	mkdir state
	local text
	for text in 'no json' '{}' '[1, null, {"text": 3}, {"display": "", "duration_ns": "x"}]'; do
		echo "$text" | tee state/messages >state/bookmarks
		start
		screen_equals_render show.ini
		stop
	done
}

a_folder_goes_on_from_where_it_was() {
	mkdir photos
	convert -size 4x4 xc:white png:- | tee photos/{1..9}.png >/dev/null
	local order seen file
	for order in listed shuffle; do
		write_show '[slide photos]' 'image = photos' "order = $order"
		rm -rf state
		seen=
		for _ in 1 2 3 4; do
			start
			file=$(field .file)
			[[ $seen != *"$file"* ]] || fail "$file again, after $seen"
			seen+=" $file"
			ask next
			eventually status_is ".file != \"$file\""
			stop
		done
	done
}

run_cases a_message_outlasts_crashes_and_restarts_until_it_is_cleared it_ends_on_time_all_the_same \
	it_covers_new_displays_but_not_those_cleared_of_it a_damaged_state_file_is_passed_over \
	a_folder_goes_on_from_where_it_was
