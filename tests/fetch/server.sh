# shellcheck shell=bash
# Sourced by the scripts that fetch. Each case has servers of its own, on the loopback address.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

unset VITRINE_FETCH_SOCKET SSL_CERT_FILE
export TZ=UTC

server_has_started() {
	grep -qs 'listening on' server.log
}

# Sets $site. A server that has been stopped comes back on its port. Arguments ask for TLS.
# shellcheck disable=SC2120 # They are optional.
start_server() {
	trap stop_helpers EXIT
	mkdir -p www
	touch requests
	rm -f server.log
	local kind=TCP4
	(($# == 0)) || kind=OPENSSL
	socat -d -d -lf server.log "$kind-LISTEN:${port:-0},bind=127.0.0.1,reuseaddr,fork,backlog=32${1:+,$1}" \
		"EXEC:$VITRINE_SOURCE/tests/fetch/answer" 2>/dev/null &
	server=$!
	eventually server_has_started
	port=$(grep -m 1 -oP 'listening on .*:\K\d+' server.log)
	# shellcheck disable=SC2034
	site=http${1:+s}://127.0.0.1:$port
}

stop_server() {
	kill "$server"
	wait "$server" || true
}

# Standard input becomes www/NAME in one step, in place of any other answer.
serve() {
	cat >www/.draft
	mv www/.draft "www/$1"
	[[ $1 == *.raw || $1 == *.sh ]] || rm -f "www/$1.raw" "www/$1.sh"
}

# serve_reply NAME STATUS BODY [HEADER...]
serve_reply() {
	{
		printf '%s\r\n' "HTTP/1.1 $2" "${@:4}" "Content-Length: ${#3}" ''
		printf %s "$3"
	} | serve "$1.raw"
}

picture_of() {
	convert -size 64x48 "xc:$1" png:-
}

asked() {
	grep -c "^GET /$1[? ]" requests || true
}

has_been_asked() {
	(($(asked "$1") >= $2))
}

# Waits until a request that began after now has been answered in full.
await_fetch() {
	eventually has_been_asked "$1" $(($(asked "$1") + 2))
}

color_of() {
	convert "$1" -format '%[hex:p{32,24}]' info: | cut -c 1-6
}

screen_is() {
	ask screenshot screen.png 2>/dev/null && [[ $(color_of screen.png) == "$1" ]]
}

# has_no PATTERN PATH...
has_no() {
	ls -d -- "${@:2}" >/dev/null
	if grep -r -- "$@"; then fail "found $1"; fi
}
