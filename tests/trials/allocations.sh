#!/bin/bash
# Each request for memory, a thread or a descriptor fails in turn. Under ASan, so does any leak.

# shellcheck source=tests/trials/media.sh
. "$VITRINE_SOURCE/tests/trials/media.sh"

export ASAN_OPTIONS=exitcode=99

render() {
	timeout 60 "$vitrine" render show.ini --size 32x24 --threads 2 --date 2027-03-01 --time 0.15 -o -
}

# The picture of a show with these lines is either right, or comes with a complaint.
each_may_fail() {
	local doomed=0 status
	printf '%s\n' '[defaults]' 'duration = 100ms' 'transition-time = 100ms' "$@" >show.ini
	render >expected
	while ((++doomed)); do
		status=0
		TRIAL_FAIL=$doomed render >frame 2>said || status=$?
		grep -q '^TRIAL' said || break
		((status <= 2)) || fail "request $doomed of $*: exit status $status: $(<said)"
		cmp -s frame expected || grep -qv '^TRIAL' said ||
			fail "request $doomed of $*: a wrong picture, and no word of it"
	done
	((doomed > 10))
}

in_effects() {
	each_may_fail '[slide a]' 'effect = tunnel' 'texture = checker' 'tint = red, gold' \
		'[slide b]' 'effect = plasma' 'transition = swirl' 'resolution = 16x12' 'soften = yes'
	each_may_fail '[slide a]' 'effect = wave' 'texture = layer:b' 'colors = 256' \
		'[layer b]' 'color = teal'
}

in_3d() {
	write_media
	each_may_fail '[slide a]' 'objects = b, c' 'mapping = triangles' '[object b]' 'model = a.obj' \
		'[object c]' 'model = pyramid' 'style = hidden-line' 'parent = b'
}

in_pictures_and_zones() {
	write_media
	each_may_fail '[slide a]' 'image = photos' 'fill = blur' 'motion = pan' 'layers = zone' \
		'[layer zone]' 'playlist = list' 'area = top-left' '[playlist list]' 'slides = b' \
		'when = Mon' '[slide b]' 'color = red'
}

in_text() {
	write_media
	each_may_fail '[slide a]' 'text-file = prices.txt' 'layers = b' '[layer b]' 'text = {time}' \
		'scroll = 200px'
}

in_video() {
	need_video
	write_media
	each_may_fail '[slide a]' 'video = clip.mp4' 'fill = blur'
}

has_answered_or_ended() {
	ask status >/dev/null 2>&1 || ! kill -0 "$daemon" 2>/dev/null
}

is_mended() {
	{ ask reload && ask show red && ask screenshot screen.png; } 2>/dev/null &&
		cmp -s screen.png render.png
}

# A daemon that cannot start is started again by systemd. One that has started must get over it.
in_the_daemon() {
	local doomed=0 status
	write_show
	"$vitrine" render show.ini --size 64x48 -o render.png
	while ((++doomed)); do
		echo "request $doomed" >log
		TRIAL_FAIL=$doomed launch --output headless --size 64x48
		eventually has_answered_or_ended
		! ask status >/dev/null 2>&1 || eventually is_mended
		kill "$daemon" 2>/dev/null || true
		wait "$daemon" && status=0 || status=$?
		((status <= 2)) || fail "exit status $status"
		grep -q '^TRIAL' log || break
	done
	((doomed > 20))
}

run_cases in_effects in_3d in_pictures_and_zones in_text in_video in_the_daemon
