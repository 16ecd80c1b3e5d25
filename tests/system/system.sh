#!/bin/bash
# `vitrine doctor` beside a real daemon, and the limit on compilers.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

# The status depends on the machine that runs the test, but must agree with the report.
examine() {
	local status=0
	ask doctor --json "$@" >report || status=$?
	[[ $status == $(jq 'any(.checks[]; .result == "failed") | if . then 1 else 0 end' report) ]]
}

finds() {
	jq -r --arg name "$1" '.checks[] | select(.name == $name) | .result + " " + .detail' report >found
	grep -q -- "$2" found || fail "$1: $(<found)"
}

the_doctor_works_beside_a_daemon() {
	write_show
	start
	local frames name
	eventually status_is '.frames > 0'
	frames=$(field .frames)
	examine
	jq -e 'all(.checks[]; keys == ["detail", "name", "result"] and (.detail | endswith(".")) and
		(.result | IN("ok", "warning", "failed", "absent")))' report
	for name in board system memory temperature power permissions clock cec 'decoder H.264' \
		'decoder HEVC' sound input; do
		finds "$name" .
	done
	finds service '^ok'
	finds configuration '^ok .*show.ini is valid, with 3 slides'
	[[ -n ${VITRINE_UNCONFINED:-} ]] || finds confinement '^ok'
	status_is ".slide == \"red\" and .frames == $frames"

	{ ask doctor || true; } >text
	diff <(grep -oP '^\w+' text) <(jq -r '.checks[].result' report)
	stop
}

the_doctor_quotes_no_secret() {
	write_show '[slide wifi]' 'qr = WIFI:P:hunter2;;' '[slide private]' 'image = hunter2.png'
	start
	eventually status_is '.slide != null'
	sed -i '2a duration = hunter2' show.ini
	ask reload 2>&1 | grep -q hunter2
	examine
	finds configuration '^failed .* on line 3\.'
	finds service '^warning .* refused the show file'
	if grep hunter2 report; then false; fi
	stop
}

the_doctor_needs_no_daemon() {
	examine missing.ini
	finds service '^warning .*not running'
	finds configuration '^failed Cannot read missing.ini'
	VITRINE_UNCONFINED=1 examine missing.ini
	finds confinement '^warning'
}

jobs_with() {
	printf 'MemTotal: 99999999 kB\nMemAvailable: %d kB\n' $(($1 * 1024)) >meminfo
	OMP_NUM_THREADS=4 "$VITRINE_SOURCE/tools/jobs" meminfo
}

compilers_fit_in_memory() {
	[[ $(jobs_with 90) == 1 && $(jobs_with 300) == 1 && $(jobs_with 750) == 3 && $(jobs_with 8000) == 4 ]]
}

the_doctor_follows_the_audio_key() {
	[[ -e $VITRINE_BUILD/src/loaders/video/vitrine-load-video ]] || skip 'video is not built'
	write_show '[system]' 'audio = plughw:CARD=DAC'
	examine show.ini
	finds sound '^ok .* plughw:CARD=DAC\.'
}

run_cases the_doctor_works_beside_a_daemon the_doctor_quotes_no_secret the_doctor_needs_no_daemon \
	compilers_fit_in_memory \
	the_doctor_follows_the_audio_key
