#!/bin/bash
# Drives the preview's window on an X server of its own.

# shellcheck source=tests/support/tap.sh
source "$VITRINE_SOURCE/tests/support/tap.sh"

preview=("$VITRINE_BUILD/vitrine" preview)
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
# X11 and Mesa keep memory of their own to the end.
export SDL_FRAMEBUFFER_ACCELERATION=0 ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

find_window() {
	window=$(xdotool search --name ' - Vitrine$' 2>/dev/null)
}

open_preview() {
	Xvfb -displayfd 3 -screen 0 400x300x24 -noreset -nolisten tcp 3>display 2>/dev/null &
	server=$!
	trap 'kill "$server" ${viewer:+"$viewer"} 2>/dev/null; wait' EXIT
	eventually test -s display
	DISPLAY=:$(<display)
	export DISPLAY
	"${preview[@]}" --size 320x240 "$@" show.ini 2>log &
	viewer=$!
	eventually find_window
	eventually xdotool windowfocus "$window"
	xdotool mousemove --window "$window" 100 120
}

titled() {
	[[ $(xdotool getwindowname "$window") == *"$1"* ]]
}

# Whether the window holds just what `vitrine render` draws for a slide of these lines.
shows() {
	printf '%s\n' '[slide wanted]' "$@" >wanted.ini
	"$VITRINE_BUILD/vitrine" render wanted.ini --size "${size:-320x240}" -o wanted.png &&
		import -silent -window "$window" seen.png &&
		compare -metric AE -fuzz 2% wanted.png seen.png null: 2>/dev/null
}

plays_steps_resizes_and_quits() {
	printf '%s\n' '[defaults]' 'duration = 1h' 'transition = cut' \
		'[slide one]' 'color = red' '[slide two]' 'color = blue' >show.ini
	open_preview
	eventually shows 'color = red'
	xdotool key Right
	eventually titled two
	eventually shows 'color = blue'
	xdotool key space
	eventually titled paused
	xdotool windowmove "$window" 0 0 windowsize "$window" 200 260
	size=200x260 eventually shows 'color = blue'
	xdotool key q
	wait "$viewer" || fail "status $?: $(<log)"
}

reloads_on_save_and_outlives_a_bad_file() {
	printf '%s\n' '[slide one]' 'color = red' >show.ini
	open_preview
	eventually shows 'color = red'
	echo 'colr = blue' >>show.ini
	eventually titled 'has errors'
	grep -q 'show.ini:3:' log
	shows 'color = red'
	printf '%s\n' '[slide one]' 'color = green' >new.ini
	mv new.ini show.ini
	eventually shows 'color = green'
}

steers_a_3d_slide() {
	local cube=('model = cube' 'spin = 0 0 0' 'fov = 80') turned
	printf '%s\n' '[slide other]' 'color = red' '[slide cube]' "${cube[@]}" 'camera = 0 0 4' >show.ini
	open_preview --slide cube
	eventually shows "${cube[@]}" 'camera = 0 0 4'

	# 100 pixels are 40 degrees, and a notch of the wheel is 12%.
	xdotool mousedown 1 mousemove --window "$window" 200 120 mouseup 1
	turned=("${cube[@]}" 'camera = -2.571150439 0 3.064177772')
	eventually shows "${turned[@]}"
	xdotool click 4
	turned+=('zoom = 1.12')
	eventually shows "${turned[@]}"

	xdotool key m
	eventually titled 'mapping affine'
	eventually shows "${turned[@]}" 'mapping = affine'
	xdotool key m Up Up s s
	eventually titled 'mapping triangles, tolerance 4, style wire'
	eventually shows "${turned[@]}" 'mapping = triangles' 'tolerance = 4' 'style = wire'
}

a_click_presses_a_button() {
	printf '%s\n' '[display]' 'sleep-after = 100ms' '[defaults]' 'duration = forever' \
		'[slide menu]' 'color = red' 'layers = go' '[slide page]' 'color = blue' \
		'[layer go]' 'tap = page' >show.ini
	open_preview
	eventually shows 'color = red'
	xdotool click 1
	eventually shows 'color = blue'
	xdotool key BackSpace
	eventually shows 'color = red'
}

says_why_it_cannot_start() {
	local status=0
	printf '%s\n' '[slide one]' 'color = red' >show.ini
	XDG_RUNTIME_DIR=$PWD "${preview[@]}" show.ini 2>log || status=$?
	((status == 1))
	grep -q 'cannot reach a desktop' log
	status=0
	"${preview[@]}" absent.ini 2>log || status=$?
	((status == 1))
	grep -q absent.ini log
}

run_cases plays_steps_resizes_and_quits reloads_on_save_and_outlives_a_bad_file steers_a_3d_slide \
	a_click_presses_a_button says_why_it_cannot_start
