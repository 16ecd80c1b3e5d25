#!/bin/bash
# A year of show in a hurry: 10,000 slide changes and 1,000 reloads, while files and addresses change
# under it, music plays, and somebody uses the web page.
# shellcheck disable=SC2119 # The server's arguments are optional.

# shellcheck source=tests/trials/trial.sh
. "$VITRINE_SOURCE/tests/trials/trial.sh"

haste=3000000 days=365 changes=10000 reloads=1000
# Each of these must play three times, after the memory has first been measured.
featured=(zones photos prices model rig lettering clip menu rooms dishes poster moving)
numbers=({1..400})
addresses=(menu.csv poster.png logo.png)

write_sources() {
	printf '%s\n' '[system]' 'clock = trust' 'log-slides = yes' '[music shop]' 'source = media/music' \
		'[data menu]' "source = $site/menu.csv" \
		'[slide menu]' 'table = data:menu' 'group = {Group}' '[slide moving]' 'effect = formula' \
		'let = k = t / 1000' 'u = x + k' 'v = y + noise(x, k)' 'layers = button' '[layer button]' \
		'color = red' 'opacity = 0s: 20%, 5min: 90%' 'repeat = bounce' 'angle = (t)' \
		'enter = pop' 'radius = 2px' 'area = top-left' 'tap = called' '[slide called]' 'color = gold' \
		'[slide dishes]' 'each = data:menu' "image = $site/{Photo}"
}

write_loaded_slides() {
	write_sources
	printf '%s\n' '[slide photos]' 'image = media/photos' '[slide prices]' 'text-file = media/prices.txt' \
		'[slide model]' 'model = media/a.obj' '[slide rig]' 'model = media/rig.gltf' \
		'[slide lettering]' 'solid-text = I' '[slide clip]' 'video = media/clip.mp4' 'duration = 4h' \
		'[slide rooms]' 'text = {rooms.title}' 'requires = rooms' '[data rooms]' 'source = media/rooms.ics' \
		'[slide poster]' "image = $site/poster.png" '[slide missing]' 'image = media/missing.png'
}

# write_edition NUMBER PLAIN_SLIDES [full]
# Each edition differs in its display. Only a full one needs loaders, and most of its slides are still
# plain, so that the year is soon over.
write_edition() {
	{
		printf '%s\n' '[display]' "mode = $((32 + $1 % 3 * 16))x24@1000" "rotate = $(($1 % 4 * 90))" \
			'dim = 30% 20:00-07:00'
		# The music stops in the off hours, and so would hardly begin if every edition had some.
		(($1 % 3)) || echo 'on = 01:00-23:00'
		(($1 % 7)) || printf '%s\n' '[display second]' 'mode = 16x16'
		printf '%s\n' '[defaults]' 'duration = 4h' 'transition = random' 'transition-time = 10min'
		printf '[slide plain%d]\ncolor = teal\nduration = 45min\n' "${numbers[@]:0:$2}"
		printf '%s\n' '[slide zones]' 'effect = plasma' 'layers = zone' '[layer zone]' \
			'playlist = zone' 'area = top' '[playlist zone]' 'slides = plain1, plain2' \
			'[slide sunday]' 'color = red' 'when = Sun'
		[[ ! ${3:-} ]] || write_loaded_slides
	} >edition.ini
}

# Files are dated back, since the daemon would otherwise spend real seconds waiting for them to settle.
change_sources() {
	echo "Tea $1" >new && touch -d yesterday new && mv new media/prices.txt
	cp -p media/photos/1.png new && mv new "media/photos/$(($1 % 5 + 3)).png"
	rm -f "media/photos/$((($1 + 2) % 5 + 3)).png"
	printf '%s\n' Dish,Price,Group,Photo "Tea,$1,Hot,logo.png" | serve menu.csv
	case $(($1 % 4)) in
	0) serve_reply poster.png '503 Busy' later ;;
	1) echo damaged | serve poster.png ;;
	*) { cat media/photos/1.png && echo "$1"; } | serve poster.png ;;
	esac
}

# Saves the edition as the page does. Drawing takes a process, and so is done less often.
use_the_page() {
	request 'GET status' 'GET screenshot' 'GET show' 'GET media/photos' 'PUT media/new.png media/logo.png' \
		'POST check edition.ini' 'PUT show edition.ini' 'GET versions' 'POST command tap.json'
	((++visits % 10 != 1)) || request 'GET thumbnail/new.png' 'POST preview?size=32x24 plain.ini'
	request 'DELETE media/new.png'
}

# play_editions FIRST COUNT: every fifth reload is of a bad file, and ten in a hundred are full.
play_editions() {
	local edition kind
	for ((edition = $1; edition < $1 + $2; edition++)); do
		((edition % 100 < 10)) && kind=full || kind=
		write_edition "$edition" 20 "$kind"
		if ((edition % 5 == 0)); then
			echo '[slide' >>show.ini
			refused 1 show.ini ask reload
		elif ((edition % 50 == 1)); then
			change_sources $((edition / 50))
			use_the_page
		else
			mv edition.ini show.ini
			ask reload
		fi
	done
}

# A reload now and then puts off the saving of the last good show.
play_until() {
	local round=0 deadline=$((SECONDS + 600))
	write_edition 1 400 full
	until ((round > 0)) && "$@"; do
		((SECONDS < deadline)) || fail "never happened: $*; day $(day): $(grep -oP 'playing \K[a-z]+' plays | sort | uniq -c)"
		((round++ % 10)) || use_the_page
		change_sources "$round"
		sleep 0.5
	done
}

have_played() {
	local slide
	for slide in "${featured[@]}"; do
		(($(tail -n "+$first_play" plays | grep -cE "playing $slide(:| |\$)" || true) >= $1)) || return
	done
}

# Of sound that is not silence.
seconds_of_music() {
	echo $(($(tr -d '\0' <"$sound" | wc -c) / (4 * 48000)))
}

day() {
	grep '^TRIAL: day' plays | tail -n 1 | cut -d ' ' -f 3
}

# In kB, as of the next day. Unlike resident memory, this does not depend on where the holes are.
allocated() {
	local today
	today=$(day)
	eventually grep -q "^TRIAL: day $((today + 2)) " plays
	grep '^TRIAL: day' plays | tail -n 1 | cut -d ' ' -f 5
}

allocates_no_more() {
	(($(allocated) <= $1))
}

the_year_is_over() {
	(($(day) >= days)) && status_is ".slide_starts >= $changes" &&
		have_played 3 && has_been_asked menu.csv 30 && has_been_asked poster.png 30 &&
		(($(seconds_of_music) >= 8))
}

# Prints a process's descriptors, threads, children and shared blobs, and its own memory in kB.
holdings() {
	local descriptors=("/proc/$1/fd"/*) threads=("/proc/$1/task"/*)
	echo "${#descriptors[@]} ${#threads[@]} $(pgrep --count --parent "$1" || true)" \
		"$(grep -c memfd "/proc/$1/maps" || true) $(awk '$1 == "RssAnon:" { print $2 }' "/proc/$1/status")"
}

# holds_no_more PID 'HOLDINGS' 'LEEWAY'
holds_no_more() {
	local now before leeway i
	read -ra now <<<"$(holdings "$1")"
	read -ra before <<<"$2"
	read -ra leeway <<<"$3"
	# A sanitizer keeps what is freed, and finds any leak by itself at the exit.
	! has_sanitizer || unset 'now[4]'
	for i in "${!now[@]}"; do
		((now[i] <= before[i] + leeway[i])) || { echo "holds ${now[*]}, after $2" >excess && return 1; }
	done
}

# The music keeps the last show that had any, so that must be the same one each time.
come_to_rest() {
	hold_slide moving
	write_show '[display]' 'mode = 32x24@1000' '[slide rest]' 'color = black' '[playlist rest]' \
		'slides = rest'
	ask reload
	eventually has_no_loaders
	eventually is_resting
	eventually holds_no_more "$daemon" '999 7 0 0 999999'
}

# The daemon may write nothing but the copies of addresses, which it does at first and then hourly.
on_disk() {
	find home -type f ! -path 'home/state/cache/*' -printf '%p %i %s %C@\n' | sort
}

hold_slide() {
	{ printf '%s\n' '[display]' 'mode = 64x48@1000' '[playlist only]' "slides = $1" && write_sources; } >show.ini
	ask reload
	eventually slide_is "$1"
}

has_moved() {
	ask screenshot later.png && ! cmp -s screen.png later.png
}

# What is on the screen after a year is what a fresh start would draw.
check_the_picture() {
	printf '%s\n' Dish,Price,Group 'New Year punch,9,Hot' Water,0,Cold | serve menu.csv
	hold_slide menu
	eventually screen_equals_render show.ini
	hold_slide moving
	ask screenshot screen.png
	eventually has_moved
}

explain_crash() {
	local places
	read -ra places < <(grep -oP '^TRIAL: a crash, called from \K.*' plays) || return 0
	echo 'The daemon crashed in:'
	addr2line --exe "$vitrine" --functions --inlines --pretty-print "${places[@]}"
}

start_services() {
	mkdir home media
	cd media && write_samples && cd ..
	echo '{"command": "tap", "x": "5%", "y": "5%"}' >tap.json
	printf '[slide a]\ncolor = red\n' | tee plain.ini >show.ini
	start_server
	serve logo.png <media/logo.png
	change_sources 2

	export VITRINE_FETCH_SOCKET=$PWD/fetch-socket
	systemd-socket-activate --datagram --listen "$VITRINE_FETCH_SOCKET" "${parts[fetch]}" 2>/dev/null &
	fetcher=$!
	eventually test -S fetch-socket
	launch_web
	eventually web_has_started

	# A loader can write only to a file in /dev/shm.
	sound=$(mktemp /dev/shm/vitrine-XXXXXX-sound.raw)
	trap 'rm -f "$sound"; tail log web-log excess || true; explain_crash; rm -f log; stop_helpers' EXIT
	echo "pcm.default { type file; slave.pcm { type null }; file \"$sound\"; truncate false }" \
		>"$ALSA_CONFIG_PATH"
	mkfifo journal
	: >plays
	sed -n --unbuffered -e '/^vitrine: playing\|^TRIAL/{p;d}' -e 'w log' journal >>plays &
	HOME=$PWD/home TMPDIR=$PWD/home TRIAL_HASTE=$haste "$vitrine" run show.ini --output headless \
		--socket socket --state-dir home/state --threads 2 2>journal &
	daemon=$!
	eventually slide_is a
}

a_year_leaves_no_trace() {
	local -A before
	local service written lines heap first_play=1 visits=0
	need_parts data fetch video web
	start_services
	written=$(on_disk)

	play_editions 0 $((reloads / 5))
	play_until have_played 1
	come_to_rest
	for service in daemon fetcher web; do
		before[$service]=$(holdings "${!service}")
	done
	heap=$(allocated)
	truncate --size 0 requests
	first_play=$(wc -l <plays)

	play_editions $((reloads / 5)) $((reloads * 4 / 5))
	lines=$(wc -l <log)
	play_until the_year_is_over
	check_the_picture
	come_to_rest

	# An address may be left with a second copy, which no loader has accepted.
	eventually holds_no_more "$daemon" "${before[daemon]}" "${#addresses[@]} 0 0 0 2048"
	has_sanitizer || eventually allocates_no_more $((heap + 128))
	eventually holds_no_more "$fetcher" "${before[fetcher]}" '0 0 0 0 64'
	eventually holds_no_more "$web" "${before[web]}" '0 0 0 0 256'
	{
		echo "# $(field .slide_starts) slides in $(day) days;" \
			"$(wc -l <requests) fetches, $visits visits, $(seconds_of_music) s of music," \
			"$(wc -l <log) lines"
		echo "# allocated: $heap, then $(allocated)"
		for service in daemon fetcher web; do
			echo "# $service: ${before[$service]}, then $(holdings "${!service}")"
		done
	} >&"$figures"
	[[ $(on_disk) == "$written" ]]
	has_no cancelled log
	(($(find home/state/cache -type f | wc -l) == 2 * ${#addresses[@]}))
	((lines < 2 * reloads && $(wc -l <log) < lines + changes / 50))
	# At the exit, it saves its place among the rows.
	hold_slide dishes
	stop
	kill "$web"
	wait "$web"
}

exec {figures}>&1
run_cases a_year_leaves_no_trace
