#!/bin/bash
# Loaders that are killed, stopped, starved or replaced, under a daemon that must play on.
# shellcheck disable=SC2119 # The server's arguments are optional.

# shellcheck source=tests/trials/trial.sh
. "$VITRINE_SOURCE/tests/trials/trial.sh"

# One slide needs no loader, and each of the others needs one in its own way.
write_mixed_show() {
	need_parts data fetch video
	write_samples
	start_server
	cp menu.csv www
	printf '%s\n' '[defaults]' 'duration = 100ms' 'transition-time = 50ms' '[slide safe]' \
		'effect = plasma' '[slide photos]' 'image = photos' '[slide moving]' 'image = moving.gif' \
		'[slide prices]' 'text-file = prices.txt' '[slide ticker]' 'text = {time}' 'scroll = 900px' \
		'[slide model]' 'model = a.obj' '[slide clip]' 'video = clip.mp4' \
		'[slide rig]' 'model = rig.gltf' 'environment = sky.hdr' '[slide lettering]' 'solid-text = I' \
		'[slide menu]' "table = $site/menu.csv" 'page-time = 1s' '[slide rooms]' 'text = {rooms.title}' \
		'[data rooms]' 'source = rooms.ics' '[music shop]' 'source = music' >show.ini
}

plays_on() {
	eventually status_is ".frames > $(field .frames) + 20 and .source == \"config\""
}

# Runs a command on the fetcher and every loader that is at work, at 150 seeded moments.
harass() {
	local round loader hits=0
	RANDOM=7
	write_mixed_show
	start
	eventually has_been_asked menu.csv 1
	for ((round = 0; round < 150 || hits == 0; round++)); do
		sleep "0.0$((RANDOM % 5))"
		for loader in $(pgrep --parent "$daemon"); do
			! "$@" "$loader" 2>/dev/null || hits=$((hits + 1))
		done
		# It makes the daemon try every file again at once.
		((round % 15)) || ask reload
	done
	plays_on
}

recovers() {
	ask reload
	eventually status_is ".slide_starts > $(field .slide_starts) + 10 and .skipped == []"
	eventually status_is '.music.file and .music.error == null and all(.data[]; .rows > 0)'
	eventually slide_is clip
	eventually slide_is menu
	write_show
	ask reload
	eventually has_no_loaders
	stop
}

killed() {
	harass kill -KILL
	recovers
}

stopped() {
	harass kill -STOP
	recovers
}

starved_of_memory() {
	! has_sanitizer || skip 'a sanitizer needs the memory'
	harass prlimit --data=1000000 --pid
	recovers
}

# A copy of the daemon finds these beside it, as if they were those of its build.
replace_loaders() {
	local name
	for name in data model picture text video; do
		install -D "$VITRINE_BUILD/tests/trials/impostor" "src/loaders/$name/vitrine-load-$name"
	done
	install -D "${parts[fetch]}" src/fetch/vitrine-fetch
	cp "$vitrine" copy
	vitrine=./copy
	export IMPOSTOR=$1
}

answering_with_nonsense() {
	write_mixed_show
	for number in {3..60}; do cp -p photos/1.png "photos/$number.png"; done
	replace_loaders nonsense
	start
	eventually status_is 'any(.skipped[]; .section == "slide clip" or .file != null and (.file | test("clip")))'
	plays_on
	stop
}

of_a_newer_version() {
	write_mixed_show
	replace_loaders newer
	start
	eventually status_is '[.skipped[] | select(.cause | contains("another version"))] | length >= 9'
	status_is 'all(.skipped[]; .file == null)'
	plays_on
	stop
}

run_cases killed stopped starved_of_memory answering_with_nonsense of_a_newer_version
