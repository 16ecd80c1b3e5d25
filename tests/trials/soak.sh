#!/bin/bash
# A month of show in a hurry: 10,000 slide changes and 1,000 reloads, with files changing under it.

# shellcheck source=tests/trials/media.sh
. "$VITRINE_SOURCE/tests/trials/media.sh"

haste=100000 days=30 changes=10000 reloads=1000

# Each edition differs in its display. Most slides are cheap, so that the month is soon over.
write_edition() {
	{
		printf '%s\n' '[system]' 'clock = trust' '[display]' "mode = $((32 + $1 % 3 * 16))x24@1000" \
			"rotate = $(($1 % 4 * 90))" 'on = 00:20-23:40' '[defaults]' 'duration = 2min' \
			'transition = random' 'transition-time = 1min'
		(($1 % 7)) || printf '%s\n' '[display second]' 'mode = 16x16'
		printf '[slide plain%d]\ncolor = teal\n' {1..150}
		printf '%s\n' '[slide plasma]' 'effect = plasma' 'layers = zone' '[layer zone]' \
			'playlist = zone' 'area = top' '[playlist zone]' 'slides = plain1, plain2' \
			'[slide photos]' 'image = photos' '[slide prices]' 'text-file = prices.txt' \
			'[slide model]' 'model = a.obj' '[slide clip]' 'video = clip.mp4' 'duration = 2min' \
			'[slide missing]' 'image = missing.png' '[slide sunday]' 'model = cube' 'when = Sun'
	} >next.ini
	mv next.ini show.ini
}

# Dated back, since the daemon would otherwise spend real seconds waiting for them to settle.
change_files() {
	echo "Tea $1" >new && touch -d yesterday new && mv new prices.txt
	cp -p photos/1.png new && mv new "photos/$(($1 % 5 + 3)).png"
	rm -f "photos/$((($1 + 2) % 5 + 3)).png"
}

# play_editions FIRST COUNT: every fifth reload is of a bad file.
play_editions() {
	local edition
	for ((edition = $1; edition < $1 + $2; edition++)); do
		if ((edition % 5)); then
			write_edition "$edition"
			ask reload
		else
			echo '[slide' >>show.ini
			refused 1 show.ini ask reload
		fi
		((edition % 20)) || change_files $((edition / 20))
	done
}

holdings() {
	local descriptors=("/proc/$daemon/fd"/*) threads=("/proc/$daemon/task"/*)
	echo "${#descriptors[@]} descriptors, ${#threads[@]} threads," \
		"$(pgrep --count --parent "$daemon" || true) children," \
		"$(grep -c memfd "/proc/$daemon/maps" || true) blobs"
}

holds() {
	[[ $(holdings) == "$1" ]]
}

kilobytes() {
	awk '$1 == "RssAnon:" { print $2 }' "/proc/$daemon/status"
}

# Every file but those that the trial itself writes.
on_disk() {
	find . -type f ! -path './photos/*' ! -name log ! -name refusal ! -name show.ini \
		! -name prices.txt -printf '%p %i %s %C@\n' | sort
}

# A reload now and then puts off the saving of the last good show, which is the one write there is.
play_until() {
	local round=0
	write_edition 1
	until status_is "$1"; do
		((round % 10)) || ask reload
		((round++ < 1000)) || fail "never happened: $1"
		change_files "$round"
		sleep 0.5
	done
}

write_rest() {
	write_show '[display]' 'mode = 32x24@1000' '[slide rest]' 'color = black' '[playlist rest]' \
		'slides = rest'
}

come_to_rest() {
	write_rest
	ask reload
	eventually holds "$at_rest"
}

a_month_leaves_no_trace() {
	local at_rest memory written lines
	need_video
	write_media
	write_rest
	mkfifo journal
	cat journal >log &
	HOME=$PWD TMPDIR=$PWD TRIAL_HASTE=$haste "$vitrine" run show.ini --output headless \
		--socket socket --state-dir state --threads 2 2>journal &
	daemon=$!
	trap 'tail log; rm log; stop_helpers' EXIT
	eventually slide_is rest
	# The first loader leaves one descriptor, which all later ones share.
	ask message hello
	eventually status_is .message
	ask message --clear
	eventually has_no_loaders
	sleep 1
	at_rest=$(holdings) written=$(on_disk)

	play_editions 0 $((reloads / 5))
	play_until '.slide_starts > 1000'
	come_to_rest
	memory=$(kilobytes)

	play_editions $((reloads / 5)) $((reloads * 4 / 5))
	lines=$(wc -l <log)
	play_until ".slide_starts >= $changes and .uptime_seconds * $haste >= $days * 86400"
	come_to_rest

	echo "# $(field .slide_starts) slides in $(($(field '.uptime_seconds | floor') * haste / 86400))" \
		"days; $at_rest; $memory kB, then $(kilobytes); $(wc -l <log) lines" >&"$figures"
	[[ $(on_disk) == "$written" ]]
	((lines < 2 * reloads && $(wc -l <log) < lines + (changes / 50)))
	# A sanitizer keeps what is freed, and finds any leak by itself at the exit.
	[[ $(ldd "$vitrine") == *libgcc_s* ]] || (($(kilobytes) < memory + 1024))
	stop
}

exec {figures}>&1
run_cases a_month_leaves_no_trace
