# shellcheck shell=bash
# Sourced by the scripts that test the bridge. Each case has a broker of its own, on a Unix socket in
# its folder; only TLS needs a port, which is then on the loopback address.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

PATH=$PATH:/usr/sbin
# Mosquitto's clients read options from here.
export XDG_CONFIG_HOME=/nonexistent
vitrine_mqtt=$VITRINE_BUILD/vitrine-mqtt
home=vitrine/screens/lobby
client_options=(--unix broker)

broker_has_started() {
	grep -q ' running$' broker.log || ! kill -0 "$broker" 2>/dev/null
}

# Any arguments are further lines of its configuration. Fails if it cannot listen.
start_broker() {
	trap stop_helpers EXIT
	printf '%s\n' "user $(id -un)" 'log_dest file broker.log' 'per_listener_settings true' \
		"listener 0 $PWD/broker" 'allow_anonymous true' "$@" >broker.conf
	: >broker.log
	mosquitto -c broker.conf 2>>log &
	broker=$!
	eventually broker_has_started
	grep -q ' running$' broker.log
}

stop_broker() {
	kill "$broker"
	wait "$broker" || true
}

# Adds a listener on a free $port, with those lines.
start_broker_on_port() {
	local attempt
	for attempt in {1..20}; do
		port=$((20000 + (RANDOM + attempt) % 10000))
		! start_broker "listener $port 127.0.0.1" "$@" || return 0
	done
	fail "no broker: $(<broker.log)"
}

# The arguments are the lines of its configuration.
launch_bridge() {
	trap stop_helpers EXIT
	printf '%s\n' '[mqtt]' 'name = lobby' "$@" >mqtt.ini
	"$vitrine_mqtt" --socket socket mqtt.ini 2>>log &
	bridge=$!
}

start_bridge() {
	launch_bridge "host = $PWD/broker" "$@"
	eventually availability_is online
}

# Fails unless it exits cleanly, which under a sanitizer also means without findings.
stop_bridge() {
	kill -TERM "$bridge"
	wait "$bridge"
}

publish() {
	mosquitto_pub "${client_options[@]}" -q 1 -t "$1" -m "$2" "${@:3}"
}

is_listening() {
	publish vitrine/test/ping ping
	grep -q '^0 vitrine/test/ping' heard
}

# Keeps every message in the file `heard`: the retain flag, the topic and the payload.
listen() {
	: >heard
	mosquitto_sub "${client_options[@]}" -t '#' -T "$home/screenshot/#" -F '%r %t %p' >>heard &
	listener=$!
	eventually is_listening
}

stop_listening() {
	kill "$listener"
	wait "$listener" || true
}

payloads() {
	sed -n "s|^[01] $1 ||p" heard
}

last_is() {
	[[ $(payloads "$1" | tail -n 1 | jq "$2") == true ]]
}

availability_is() {
	[[ $(payloads "$home/availability" | tail -n 1) == "$1" ]]
}

retained() {
	mosquitto_sub "${client_options[@]}" -t "$1" --retained-only -C 1 -W 30
}

logged() {
	grep -qF -- "$1" log
}

has_results() {
	(($(payloads "$home/result" | wc -l) >= $1))
}

# Publishes a command, by default to this screen alone, and waits for its $result.
order() {
	local before
	before=$(payloads "$home/result" | wc -l)
	publish "${2:-$home/command}" "$1"
	eventually has_results $((before + 1))
	result=$(payloads "$home/result" | tail -n 1)
}

obeyed() {
	order "$@"
	[[ $(jq '.ok and .error == null' <<<"$result") == true ]] || fail "$1: $result"
}

declined() {
	order "$2"
	[[ $(jq -r 'select(.ok == false).error' <<<"$result") == *"$1"* ]] || fail "$2: $result"
}

# A daemon, a broker, a listener, and a bridge with those further lines.
start_all() {
	write_show ''
	start
	start_broker
	listen
	start_bridge "$@"
}

stop_all() {
	stop_bridge
	stop
}
