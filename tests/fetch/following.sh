#!/bin/bash
# Addresses in a daemon that plays on.
# shellcheck disable=SC2119 # The server's arguments are optional.

# shellcheck source=tests/fetch/server.sh
. "$VITRINE_SOURCE/tests/fetch/server.sh"

# A blue slide under a red picture from the server. Arguments are further keys of that layer.
start_with_layer() {
	start_server
	picture_of red | serve it.png
	printf '%s\n' '[slide blue]' 'color = #0000ff' 'duration = 1h' 'layers = it' '[layer it]' \
		"image = $site/it.png?key=hunter2" 'refresh = 1s' "$@" >show.ini
	start
	eventually screen_is FF0000
}

error_says() {
	status_is "(.addresses[0].error // \"\") | contains(\"$1\")"
}

is_saved() {
	local file
	for file in state/cache/*.[01]; do
		! cmp -s "$file" "$1" || [[ ! -e ${file%.?} ]] || return 0
	done
	return 1
}

a_change_shows_and_no_change_is_not_sent() {
	start_with_layer
	await_fetch it.png
	grep -q If-None-Match requests
	status_is '.addresses | length == 1 and .[0].error == null and .[0].age_seconds >= 0'
	picture_of lime | serve it.png
	eventually screen_is 00FF00
	stop
}

the_last_good_copy_outlasts_bad_replies_and_a_power_cut() {
	start_with_layer
	cp www/it.png good.png
	convert -size 64x48 gradient:lime-white png:- | head -c 60 | serve it.png
	eventually status_is '.addresses[0].error != null'
	screen_is FF0000
	serve_reply it.png '200 OK' '<html>Log in</html>'
	eventually error_says 'a web page'
	screen_is FF0000
	stop_server
	eventually error_says 'cannot connect'
	ask reload
	screen_is FF0000
	eventually is_saved good.png
	crash

	start
	eventually screen_is FF0000
	{
		ask status
		ask status --json
		ask doctor || true
	} >reports
	grep -q '^Address: .*cannot connect' reports
	grep -q '1 of 1 addresses are failing' reports
	grep -q 'cannot connect' log
	has_no hunter2 log reports state/cache
	picture_of lime | serve it.png
	start_server
	eventually screen_is 00FF00
	eventually status_is '.addresses[0].error == null and .skipped == []'
	stop
}

a_copy_past_its_max_age_is_hidden() {
	start_with_layer 'max-age = 3s'
	echo 'no picture' | serve it.png
	eventually screen_is 0000FF
	error_says max-age
	picture_of red | serve it.png
	eventually screen_is FF0000
	serve_reply it.png '500 Oops' ''
	eventually screen_is 0000FF
	stop
	start
	eventually error_says max-age
	screen_is 0000FF
	stop
}

a_slide_waits_for_its_first_copy() {
	start_server
	printf '%s\n' '[slide it]' "image = $site/it.png" '[slide blue]' 'color = #0000ff' \
		'[defaults]' 'duration = 300ms' 'transition = cut' >show.ini
	start
	eventually status_is '.skipped[0].cause // "" | contains("404")'
	picture_of red | serve it.png
	eventually slide_is it
	stop
}

a_feed_that_always_changes_spares_the_card() {
	start_server
	serve count.sh <<-'EOF'
		printf 'HTTP/1.1 200 OK\r\n\r\n'
		wc -l <requests
	EOF
	printf '%s\n' '[slide it]' "text-file = $site/count" 'refresh = 1s' >show.ini
	start
	eventually compgen -G 'state/cache/????????????????'
	stat -c '%n %i %y' state/cache/* >before
	eventually has_been_asked count $(($(asked count) + 4))
	stat -c '%n %i %y' state/cache/* | diff before -
	local first
	first=$(cat state/cache/*.[01])
	stop
	(($(cat state/cache/*.[01]) > first))
}

the_daemon_has_no_network_and_its_fetcher_is_replaced() {
	start_with_layer
	local fetcher
	fetcher=$(pgrep -P "$daemon" -x vitrine-fetch)
	has_no libcurl "/proc/$daemon/maps"
	kill -KILL "$fetcher"
	picture_of lime | serve it.png
	eventually screen_is 00FF00
	fetcher=$(pgrep -P "$daemon" -x vitrine-fetch)
	crash
	eventually has_ended "$fetcher"
}

has_ended() {
	[[ $(ps -o state= -p "$1") != [RSD] ]]
}

a_silent_server_holds_up_nothing() {
	start_server
	echo 'read -r' | serve silent.sh
	picture_of red | serve it.png
	printf '%s\n' '[slide silent]' "image = $site/silent" '[slide it]' "image = $site/it.png" >show.ini
	start
	eventually screen_is FF0000
	stop
}

a_stick_cannot_fetch() {
	start_server
	mkdir -p usb/stick
	printf '%s\n' '[slide it]' "image = $site/it.png" >usb/stick/vitrine.ini
	write_show '[system]' 'usb = yes'
	start
	eventually status_is '.usb_error // "" | contains("no addresses")'
	[[ ! -s requests ]]
	stop
}

an_address_in_defaults_is_fetched_once() {
	start_server
	picture_of red | serve it.png
	picture_of red | serve clock.png
	printf '%s\n' '[defaults]' "texture = $site/it.png" '[slide a]' 'effect = rotozoom' \
		'layers = clock' '[layer clock]' "image = $site/clock.png" 'refresh = 1s' >show.ini
	start
	eventually has_been_asked it.png 1
	await_fetch clock.png
	[[ $(asked it.png) == 1 ]] || fail "asked $(asked it.png) times"
	status_is '.addresses | length == 2'
	stop
}

run_cases a_change_shows_and_no_change_is_not_sent \
	the_last_good_copy_outlasts_bad_replies_and_a_power_cut a_copy_past_its_max_age_is_hidden \
	a_slide_waits_for_its_first_copy a_feed_that_always_changes_spares_the_card \
	the_daemon_has_no_network_and_its_fetcher_is_replaced a_silent_server_holds_up_nothing \
	a_stick_cannot_fetch \
	an_address_in_defaults_is_fetched_once
