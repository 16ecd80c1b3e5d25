# shellcheck shell=bash
# Sourced by the scripts that test vitrine-web beside a real daemon. The show is etc/show.ini, the
# media folder is media, and secret.txt and secret.png lie outside it.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

web=$VITRINE_BUILD/vitrine-web
password='correct horse'
export no_proxy='*'

prepare() {
	mkdir etc media
	write_show
	mv show.ini etc/
	ln -s etc/show.ini show.ini
	echo 'top secret' >secret.txt
	convert -size 64x48 xc:'#ff00ff' secret.png
	convert -size 64x48 xc:'#ffff00' yellow.png
}

set_password() {
	"$web" --state-dir web-state --set-password
}

# Sets $url and $server.
launch_web() {
	trap stop_helpers EXIT
	: >web-log
	"$web" --listen 127.0.0.1:0 --config etc/show.ini --media media --socket socket \
		--state-dir web-state "$@" 2>>web-log &
	server=$!
	eventually grep -q 'listening on' web-log
	url=$(grep -oP 'listening on \K.*' web-log)
}

# Beside other tests, a preview that gave way to them would never be drawn.
# shellcheck disable=SC2120 # The options are optional.
start_web() {
	prepare
	set_password <<<"$password"
	launch_web --eager-previews "$@"
}

start_both() {
	start_web
	start
}

# Fails unless it exits cleanly, which under a sanitizer also means without findings.
stop_web() {
	kill -TERM "$server"
	wait "$server" || fail "$(<web-log)"
}

# plainly STATUS METHOD PATH [CURL_OPTION...] leaves the reply in `body` and `headers`.
plainly() {
	local status
	status=$(curl -s --path-as-is -o body -D headers -w '%{http_code}' -X "$2" "${@:4}" "$url$3") || true
	[[ $status == "$1" ]] || fail "$2 $3 gave $status, not $1: $(head -c 500 body)"
}

# The same with the password.
api() {
	plainly "$1" "$2" "/api/$3" -u "anyone:$password" "${@:4}"
}

header() {
	tr -d '\r' <headers | grep -ioP "^$1: \K.*"
}

body_is() {
	jq -e "$@" body >/dev/null || fail "the reply is $(head -c 500 body)"
}

# put_show STATUS LINE...
put_show() {
	printf '%s\n' "${@:2}" >sent.ini
	api "$1" PUT show --data-binary @sent.ini
}

# colour_at FILE X Y, with each channel rounded to 0 or 1: yellow is 110.
colour_at() {
	convert "$1" -format "%[fx:round(p{$2,$3}.r)]%[fx:round(p{$2,$3}.g)]%[fx:round(p{$2,$3}.b)]" info:
}

screen_is() {
	ask screenshot screen.png && [[ $(colour_at screen.png 32 24) == "$1" ]]
}
