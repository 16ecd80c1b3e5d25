# shellcheck shell=bash
# Sourced by the trials.

# shellcheck source=tests/fetch/server.sh
. "$VITRINE_SOURCE/tests/fetch/server.sh"
# shellcheck source=tests/support/samples.sh
. "$VITRINE_SOURCE/tests/support/samples.sh"

vitrine=$VITRINE_BUILD/tests/trials/vitrine-on-trial
declare -A parts=(
	[data]=$VITRINE_BUILD/src/loaders/data/vitrine-load-data
	[fetch]=$VITRINE_BUILD/src/fetch/vitrine-fetch
	[video]=$VITRINE_BUILD/src/loaders/video/vitrine-load-video
	[web]=$VITRINE_BUILD/tests/trials/vitrine-web-on-trial
)

need_parts() {
	local part
	for part; do
		[[ -x ${parts[$part]} ]] || skip "built without $part"
	done
}

has_sanitizer() {
	grep -qE '__[at]san_init' "$vitrine"
}

has_no_loaders() {
	! pgrep --parent "$daemon" vitrine-load >/dev/null
}

# Serves show.ini and the folder `media`, and sets $web. Once it listens, web_has_started sets $api.
launch_web() {
	trap stop_helpers EXIT
	if [[ ! -e bin ]]; then
		# It draws with the command that lies beside it.
		install -D "${parts[web]}" bin/vitrine-web
		ln -s "$VITRINE_BUILD/vitrine" bin
		mkdir -p media
		TRIAL_TRIED='' bin/vitrine-web --state-dir web-state --set-password <<<open-sesame
	fi
	: >web-log
	bin/vitrine-web --listen 127.0.0.1:0 --config show.ini --media media --socket socket \
		--state-dir web-state --eager-previews 2>>web-log &
	web=$!
}

web_has_started() {
	api=$(grep -oP 'listening on \K.*[^/]' web-log)/api
}

# Each argument is a request that must succeed: 'METHOD PATH [FILE]'. One curl makes them all.
request() {
	local each method path file options=()
	for each; do
		read -r method path file <<<"$each"
		options+=(--next --silent --show-error --fail-with-body --noproxy '*' --user :open-sesame --output answer
			--request "$method" ${file:+--data-binary "@$file"} "$api/$path")
	done
	curl --fail-early "${options[@]:1}" || { cat answer && false; }
}
