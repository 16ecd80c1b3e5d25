#!/bin/bash
# The daemon as systemd and its clients see it.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# Stands in for systemd's side of sd_notify.
supervise() {
	socat -u UNIX-RECV:notify CREATE:notices &
	eventually test -S notify
	export NOTIFY_SOCKET=$PWD/notify WATCHDOG_USEC=400000
}

count_pings() {
	grep -o WATCHDOG=1 notices | wc -l
}

has_pings() {
	(($(count_pings) >= $1))
}

# Five pings span more than the watchdog's whole interval.
keeps_pinging() {
	eventually has_pings $(($(count_pings) + 5))
}

# The silence is measured by the pings of a second daemon, so a busy machine cannot fake it.
# The answer to a request shows that the event loop, which sends them, was running.
has_stopped_pinging() {
	local pings
	pings=$(count_pings)
	(cd witness && keeps_pinging && keeps_pinging)
	ask status >/dev/null
	(($(count_pings) == pings))
}

a_still_is_healthy() {
	write_show
	supervise
	start
	eventually grep -q READY=1 notices
	keeps_pinging
	status_is '.frames == 1'
	stop
	eventually grep -q STOPPING=1 notices
}

a_pause_is_healthy() {
	printf '[slide a]\neffect = plasma\n' >show.ini
	supervise
	start
	ask pause
	keeps_pinging
	stop
}

an_absent_display_is_healthy() {
	write_show '[display]' 'connector = None-1'
	supervise
	launch --output kms
	eventually grep -qs READY=1 notices
	eventually status_is '.screen == "absent" and .display_error != null and .slide == "red"'
	keeps_pinging
	refused 1 'there is no picture' ask screenshot screen.png
	stop
}

an_overdue_frame_starves_the_watchdog() {
	mkdir witness
	cd witness
	write_show
	supervise
	start
	local thread witness=$daemon
	cd ..
	printf '[slide a]\neffect = plasma\n' >show.ini
	supervise
	start
	keeps_pinging
	thread=$(dirname "$(grep -lx screen "/proc/$daemon/task"/*/comm)")
	"$VITRINE_BUILD/tests/daemon/freeze" "${thread##*/}" >frozen &
	eventually test -s frozen
	[[ $(<frozen) == frozen ]] || skip 'this user may not trace the daemon'
	eventually has_stopped_pinging
	kill $!
	keeps_pinging
	stop
	daemon=$witness stop
}

the_socket_is_for_owner_and_group() {
	write_show
	umask 0
	start
	[[ $(stat -c %a socket) == 660 ]]
	refused 1 'another daemon' "$vitrine" run show.ini --output headless --socket socket \
		--state-dir other
	slide_is red
	stop
	echo precious >socket
	refused 1 'not a socket' "$vitrine" run show.ini --output headless --socket socket \
		--state-dir other
	[[ $(<socket) == precious ]]
}

a_deleted_socket_returns() {
	write_show
	mkdir run
	launch --output headless --size 64x48 --socket run/control
	eventually ask status --socket run/control 2>/dev/null >/dev/null
	rm run/control
	eventually ask status --socket run/control 2>/dev/null >/dev/null
	rm -r run
	eventually ask next --socket run/control 2>/dev/null
	[[ $(stat -c %a run/control) == 660 ]]
	stop
	[[ ! -e run/control ]]
}

say() {
	socat -t 30 - UNIX-CONNECT:socket 2>/dev/null || true
}

bad_requests_get_answers() {
	write_show
	start
	echo 'GET / HTTP/1.1' | say | grep -q 'not a JSON object'
	echo '{}' | say | grep -q 'no string'
	echo '{"command": "dance"}' | say | grep -q "unknown command 'dance'"
	echo '{"command": "show", "slide": 3}' | say | grep -q 'no string'
	echo '{"command": "message", "text": "a", "seconds": -1}' | say | grep -q 'above 0'
	head -c 65536 /dev/zero | say | grep -q 'too long'
	{ printf '{"command":' && sleep 0.1 && printf '"status"}'; } | say | grep -q '"slide":"red"'
	stop
}

# With a deadline that lies this many milliseconds ahead.
say_in_time() {
	echo "{\"command\": \"$1\", \"deadline\": $(("$(monotonic_ms)" + $2))000000}" | say
}

monotonic_ms() {
	"$VITRINE_BUILD/tests/daemon/monotonic-ms"
}

a_command_that_failed_is_not_carried_out_later() {
	write_show
	start
	# The daemon is held up until its client has stopped listening.
	kill -STOP "$daemon"
	say_in_time next 0 >answer &
	kill -CONT "$daemon"
	wait $!
	grep -q '"error"' answer
	ask pause
	slide_is red

	# A pipe stalls the reading of the configuration.
	mv show.ini good.ini
	mkfifo show.ini
	say_in_time reload 1000 | grep -q 'goes on unchanged'
	printf '[slide late]\ncolor = white\n' >show.ini
	echo '[slide' >bad.ini
	mv bad.ini show.ini
	refused 1 'show.ini:1' ask reload
	status_is '.slides == ["red", "green", "blue"]'
	stop
}

the_commands_client_sends_its_deadline() {
	socat -u UNIX-LISTEN:socket CREATE:request &
	eventually test -S socket
	local before
	before=$(monotonic_ms)
	ask next 2>/dev/null &
	eventually test -s request
	kill $! 2>/dev/null || true
	[[ $(jq ".deadline / 1e6 | . >= $before + 20000 and . <= $(monotonic_ms) + 20001" request) == true ]]
}

has_heard() {
	[[ $(tail -n 1 heard | jq "$1" 2>/dev/null) == true ]]
}

a_watcher_hears_of_changes() {
	write_show
	start
	echo '{"command": "watch"}' | socat -t 600 - UNIX-CONNECT:socket >heard &
	local watcher=$!
	eventually has_heard '.slide == "red" and .slides == ["red", "green", "blue"]'
	ask next
	eventually has_heard '.slide == "green" and .slide_starts == 2'
	ask message hello
	eventually has_heard .message
	ask message hello --for 100ms
	eventually has_heard '.message | not'
	echo '[slide' >show.ini
	kill -HUP "$daemon"
	eventually has_heard '.config_error != null'
	stop
	wait "$watcher"
}

unruly_clients_hold_nothing_up() {
	printf '[slide a]\neffect = plasma\n' >show.ini
	start
	local i
	for i in {1..40}; do socat -u UNIX-CONNECT:socket /dev/null 2>/dev/null & done
	yes | socat -u - UNIX-CONNECT:socket 2>/dev/null || true
	for i in screenshot reload status watch; do
		echo "{\"command\": \"$i\"}" | socat -u -t 0 - UNIX-CONNECT:socket
	done
	is_animating
	ask screenshot screen.png
	stop
}

count_sleeps() {
	awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$daemon/status"
}

has_slept() {
	(($(count_sleeps) >= $1))
}

a_client_waits_out_a_lack_of_descriptors() {
	write_show
	start
	eventually is_resting
	prlimit --pid "$daemon" --nofile=3:
	echo '{"command": "status"}' | socat -d -d -t 600 - UNIX-CONNECT:socket >heard 2>progress &
	eventually grep -qs 'successfully connected' progress
	eventually has_slept $(($(count_sleeps) + 5))
	[[ ! -s heard ]]
	prlimit --pid "$daemon" --nofile="$(ulimit -n):"
	eventually grep -q '"slide":"red"' heard
	stop
}

the_unit_is_sandboxed() {
	local report
	report=$(systemd-analyze security --offline=true --threshold=20 \
		"$VITRINE_BUILD/systemd/vitrine.service") || fail "$report"
}

the_manual_covers_every_status_field() {
	local page=$VITRINE_SOURCE/docs/man/vitrine.1.scd name names
	write_show
	start
	names=$(field '(., .display, .clock, .displays[]) | keys[]')
	[[ -n $names ]]
	for name in $names; do
		grep -qF "*$name*" "$page" || fail "nothing on the status field $name"
	done
	stop
}

run_cases a_still_is_healthy a_pause_is_healthy an_absent_display_is_healthy \
	an_overdue_frame_starves_the_watchdog the_socket_is_for_owner_and_group \
	a_deleted_socket_returns a_command_that_failed_is_not_carried_out_later \
	the_commands_client_sends_its_deadline bad_requests_get_answers \
	a_watcher_hears_of_changes unruly_clients_hold_nothing_up \
	a_client_waits_out_a_lack_of_descriptors the_unit_is_sandboxed \
	the_manual_covers_every_status_field
