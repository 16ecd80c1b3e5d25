# shellcheck shell=bash
# Sourced by the scripts that test a running daemon. Each case has one, in its own folder.

# shellcheck source=tests/support/tap.sh
. "$VITRINE_SOURCE/tests/support/tap.sh"

vitrine=$VITRINE_BUILD/vitrine
# The tests may themselves be run by a service.
unset JOURNAL_STREAM NOTIFY_SOCKET RUNTIME_DIRECTORY STATE_DIRECTORY WATCHDOG_PID WATCHDOG_USEC

# Its files are red, green and blue slides that never end by themselves, after any further lines.
# shellcheck disable=SC2120 # The lines are optional.
write_show() {
	{
		printf '%s\n' "$@"
		printf '[defaults]\nduration = 1h\ntransition = cut\n'
		printf '[slide %s]\ncolor = #%s\n' red ff0000 green 00ff00 blue 0000ff
	} >show.ini
}

stop_helpers() {
	local pid
	for pid in $(jobs -p); do kill -KILL "$pid" 2>/dev/null || true; done
	[[ ! -e log ]] || cat log
}

launch() {
	trap stop_helpers EXIT
	"$vitrine" run show.ini --socket socket --state-dir state --usb-dir usb --threads 2 "$@" \
		2>>log &
	daemon=$!
}

start() {
	launch --output headless --size 64x48
	eventually status_is '.slide != null or .screen == "off"'
}

# Fails unless the daemon exits cleanly, which under a sanitizer also means without findings.
stop() {
	kill -TERM "$daemon"
	wait "$daemon"
}

crash() {
	kill -KILL "$daemon"
	wait "$daemon" 2>/dev/null || true
}

ask() {
	"$vitrine" "$1" --socket socket "${@:2}"
}

field() {
	ask status --json | jq -r "$1"
}

status_is() {
	[[ $(field "$1" 2>/dev/null) == true ]]
}

slide_is() {
	status_is ".slide == \"$1\""
}

# Runs a command that must exit with that status, and say those words.
refused() {
	local expected=$1 words=$2 status=0
	shift 2
	"$@" 2>refusal || status=$?
	((status == expected)) || fail "exit status $status: $*"
	grep -qF -- "$words" refusal || fail "said: $(<refusal)"
}

# Whether the screen shows what `vitrine render` draws, given its arguments.
screen_equals_render() {
	ask screenshot screen.png &&
		"$vitrine" render --size 64x48 -o render.png "$@" &&
		cmp -s screen.png render.png
}

# Whether the daemon presents no frame in half a second.
is_resting() {
	local frames
	frames=$(field .frames)
	sleep 0.5
	status_is ".frames == $frames"
}

is_animating() {
	eventually status_is ".frames > $(field .frames) + 5"
}
