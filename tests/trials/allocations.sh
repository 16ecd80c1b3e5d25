#!/bin/bash
# Each request for memory, a thread or a descriptor fails in turn. Under ASan, so does any leak.
# Requests are told apart by the calls that led to them, so no case repeats what another has tried.
# shellcheck disable=SC2119 # The server's arguments are optional.

# shellcheck source=tests/trials/trial.sh
. "$VITRINE_SOURCE/tests/trials/trial.sh"

export ASAN_OPTIONS=exitcode=99
tried=$(mktemp -d)
trap 'rm -rf "$tried"' EXIT

# until_all_have_failed COMMAND...: it leaves what the program said in `log`.
until_all_have_failed() {
	local count=0
	while :; do
		: >log
		"$@"
		grep -q '^TRIAL' log || break
		count=$((count + 1))
	done
	echo "# $count requests have failed in ${FUNCNAME[-3]}" >&"$figures"
	((count > 0))
}

render() {
	timeout 60 "$vitrine" render show.ini --size 32x24 --threads 2 --date 2027-03-01 --time 0.15 -o -
}

draws_right_or_complains() {
	local status=0
	TRIAL_TRIED=$tried render >frame 2>log || status=$?
	((status <= 2)) || fail "exit status $status: $(<log)"
	cmp -s frame expected || grep -qv '^TRIAL' log || fail "a wrong picture, and no word of it: $(<log)"
}

# The arguments are the lines of a show.
each_may_fail() {
	printf '%s\n' '[defaults]' 'duration = 100ms' 'transition-time = 100ms' "$@" >show.ini
	render >expected 2>log
	[[ ! -s log ]] || fail "$(<log)"
	until_all_have_failed draws_right_or_complains
}

in_effects() {
	each_may_fail '[slide a]' 'effect = tunnel' 'texture = checker' 'tint = red, gold' \
		'[slide b]' 'effect = plasma' 'transition = swirl' 'resolution = 16x12' 'soften = yes'
	each_may_fail '[slide a]' 'effect = wave' 'texture = layer:b' 'colors = 256' \
		'[layer b]' 'color = teal'
}

in_3d() {
	write_samples
	each_may_fail '[slide a]' 'objects = b, c' 'mapping = triangles' '[object b]' 'model = a.obj' \
		'[object c]' 'model = pyramid' 'style = hidden-line' 'parent = b'
}

in_pictures_and_zones() {
	write_samples
	each_may_fail '[slide a]' 'image = photos' 'fill = blur' 'motion = pan' 'layers = zone' \
		'[layer zone]' 'playlist = list' 'area = top-left' '[playlist list]' 'slides = b' \
		'when = Mon' '[slide b]' 'color = red'
}

in_text() {
	write_samples
	each_may_fail '[slide a]' 'text-file = prices.txt' 'layers = b' '[layer b]' 'text = {time}' \
		'scroll = 200px'
}

in_video() {
	need_parts video
	write_samples
	each_may_fail '[slide a]' 'video = clip.mp4' 'fill = blur'
}

in_motion() {
	each_may_fail '[slide a]' 'effect = formula' 'let = k = t / 2' 'u = x + k' 'v = noise(x, y)' \
		'layers = b' '[layer b]' 'effect = feedback' 'warp = formula' 'u = x * 0.9' 'v = y' 'enter = wipe' \
		'angle = 0s: 0, 1s: (90 * t)' 'radius = 3px' 'border = 1px' 'area = top'
	each_may_fail '[slide a]' 'background = red, blue' 'objects = b' '[object b]' 'model = cube' \
		'copies = 3' 'position = (i) (t) 0'
}

in_materials_and_animation() {
	write_samples
	each_may_fail '[slide a]' 'model = rig.gltf' 'environment = sky.hdr' 'floor = mirror'
	each_may_fail '[slide a]' 'effect = plasma' 'layers = b' '[layer b]' 'model = cube' 'metal = 100%' \
		'environment = backdrop' 'floor = shadow'
}

in_solid_text() {
	each_may_fail '[slide a]' 'solid-text = o' 'style = flat'
}

in_tables_and_calendars() {
	need_parts data
	write_samples
	each_may_fail '[slide a]' 'table = menu.csv' 'columns = {Dish} | {Price}' 'group = {Group}' \
		'where = Price > 2' 'sort = Dish' 'heading = {rooms.title} {rooms.start:%H}' \
		'[data rooms]' 'source = rooms.ics'
}

in_addresses_and_their_rows() {
	need_parts data fetch
	write_samples
	start_server
	cp menu.csv logo.png www
	each_may_fail '[slide a]' 'each = data:menu' 'image = {Photo}' '[data menu]' \
		"source = $site/menu.csv" 'limit = 1'
}

# has_ended_or PID COMMAND...
has_ended_or() {
	"${@:2}" >/dev/null 2>&1 || ! kill -0 "$1" 2>/dev/null
}

ends_cleanly() {
	local status=0
	kill "$1" 2>/dev/null || true
	wait "$1" || status=$?
	((status <= 2)) || fail "exit status $status"
}

# A service that cannot start is started again by systemd. One that has started must get over it.
daemon_gets_over_it() {
	rm -rf state
	TRIAL_TRIED=$tried launch --output headless --size 64x48
	eventually has_ended_or "$daemon" ask status
	! ask status >/dev/null 2>&1 || eventually "$1"
	ends_cleanly "$daemon"
}

shows_red() {
	{ ask reload && ask show red && ask screenshot screen.png; } 2>/dev/null &&
		cmp -s screen.png render.png
}

in_the_daemon() {
	write_show
	"$vitrine" render show.ini --size 64x48 -o render.png
	until_all_have_failed daemon_gets_over_it shows_red
}

follows_a_tap() {
	{ ask reload && ask show red && ask brightness 50% && ask tap 5% 5%; } 2>/dev/null && slide_is green
}

in_buttons() {
	write_show '[layer go]' 'color = white' 'tap = green' 'area = 0 0 50% 50%'
	sed -i '/^.slide red/a layers = go' show.ini
	until_all_have_failed daemon_gets_over_it follows_a_tap
}

plays_music() {
	status_is '.music.file and .music.error == null' || { ask reload 2>/dev/null && false; }
}

in_music() {
	need_parts video
	write_samples
	write_show '[music shop]' 'source = music'
	until_all_have_failed daemon_gets_over_it plays_music
}

# Only one request fails, so the second try must succeed.
web_gets_over_it() {
	write_show
	TRIAL_TRIED=$tried launch_web
	eventually has_ended_or "$web" web_has_started
	! web_has_started || request "$@" || request "$@"
	ends_cleanly "$web"
	cp web-log log
}

in_the_web_service() {
	need_parts web
	write_samples
	write_show '; edited'
	cp show.ini edit.ini
	start
	until_all_have_failed web_gets_over_it 'GET site' 'GET status' 'GET screenshot' 'GET show' \
		'POST check edit.ini' 'PUT media/a/b.png logo.png' 'GET media/a' 'GET media/a/b.png' 'DELETE media/a'
	until_all_have_failed web_gets_over_it 'PUT show edit.ini' 'GET versions'
	until_all_have_failed web_gets_over_it 'POST preview?size=16x16 edit.ini'
	until_all_have_failed web_gets_over_it 'GET effect/plasma'
	stop
}

exec {figures}>&1
run_cases in_effects in_3d in_pictures_and_zones in_text in_video in_motion \
	in_materials_and_animation in_solid_text in_tables_and_calendars in_addresses_and_their_rows \
	in_the_daemon in_buttons in_music in_the_web_service
