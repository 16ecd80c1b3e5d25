#!/bin/bash
# Who vitrine-web answers: passwords, other sites, other names, and TLS.

# shellcheck source=tests/web/web.sh
. "$VITRINE_SOURCE/tests/web/web.sh"

nothing_is_served_until_there_is_a_password() {
	prepare
	launch_web
	local path
	for path in / /main.js /api/show /api/media/; do
		plainly 503 GET $path -u anyone:
	done
	plainly 503 POST /api/login -d '{"password": ""}'
	refused 1 'at least 8 characters' set_password <<<' '
	refused 1 'at least 8 characters' set_password <<<' ééééééé '
	set_password <<<12345678
	set_password <<<"$password"
	plainly 200 GET /
	api 200 GET show
	grep -q '^.argon2id' web-state/password
	[[ $(stat -c %a web-state/password) == 600 ]]
	if grep -r "$password" web-state; then false; fi
	stop_web
}

every_request_needs_the_password() {
	start_web
	local method path count=0
	while read -r method path; do
		plainly 401 "$method" "$path"
		count=$((count + 1))
	done < <(grep -v is_public "$VITRINE_SOURCE/src/web/server.c" | grep -oP '\{"[A-Z]+", "/api/[^"]*' | tr -d '{",')
	((count > 15))
	header WWW-Authenticate | grep -q '^Basic'
	plainly 401 GET /api/show -u 'anyone:correct'
	plainly 401 GET /api/show -H 'Authorization: Basic !!!'
	plainly 200 GET /api/show -u ":$password"
	stop_web
}

a_login_lasts_until_it_ends_or_the_password_changes() {
	start_web
	local login=(200 POST /api/login -d "{\"password\": \"$password\"}" -c jar)
	plainly "${login[@]}"
	header Set-Cookie | grep -q 'HttpOnly; SameSite=Strict'
	plainly 200 GET /api/show -b jar
	plainly 200 DELETE /api/login -b jar
	plainly 401 GET /api/show -b jar
	plainly "${login[@]}"
	set_password <<<'another one'
	plainly 401 GET /api/show -b jar
	api 401 GET show
	stop_web
}

is_admitted() {
	curl -sf -o /dev/null -u "anyone:$password" "$url/api/show"
}

guessing_is_slowed_down() {
	start_web
	api 200 GET show
	# Sent at once, so that the wait cannot run out between them, however busy the machine is.
	curl -s --parallel --parallel-immediate -u anyone:guess -o '/dev/null' -w '\n%{http_code}\n' \
		"$url/api/show?[1-12]" | grep -x '[0-9]*' | sort >statuses
	(($(grep -c 429 statuses) >= 4 && $(grep -c 401 statuses) >= 5))
	patience=90 eventually is_admitted
	stop_web
}

other_sites_and_names_are_refused() {
	start_web --host sign.example
	local foreign port=${url##*:}
	for foreign in 'Origin: http://other.example' 'Origin: null' "Origin: ${url}0" \
		'Sec-Fetch-Site: cross-site' 'Sec-Fetch-Site: same-site' 'Referer: http://other.example/' \
		"Host: other.example:$port" "Host: 127.0.0.1.other.example" "Host: $HOSTNAME.example"; do
		api 403 PUT media/a.txt -d hello -H "$foreign"
	done
	api 403 PUT media/a.txt -d hello -H 'Host: other.example' -H 'Origin: http://other.example'
	plainly 403 POST /api/login -d "{\"password\": \"$password\"}" -H 'Origin: http://other.example'
	[[ ! -e media/a.txt ]]
	api 201 PUT media/a.txt -d hello -H "Origin: $url" -H 'Sec-Fetch-Site: same-origin'
	for own in localhost "[::1]:$port" "${HOSTNAME%%.*}.local" SIGN.example; do
		api 200 GET show -H "Host: $own"
	done
	plainly 200 GET / -H 'Sec-Fetch-Site: cross-site'
	header Content-Security-Policy | grep -q "default-src 'none'; script-src 'self'"
	stop_web
}

off_loopback_it_speaks_tls_with_a_lasting_certificate() {
	start_web --listen 0.0.0.0:0
	local port
	port=$(grep -oP '\d+$' <<<"$url")
	url=http://127.0.0.1:$port
	api 000 GET show
	cp web-state/certificate.pem first.pem
	[[ $(stat -c %a web-state/certificate.pem) == 600 ]]
	stop_web

	launch_web --listen "0.0.0.0:$port"
	url=https://${HOSTNAME%%.*}.local:$port
	local trusting=(--cacert first.pem --resolve "${url#*//}:127.0.0.1")
	api 200 GET show "${trusting[@]}"
	plainly 200 POST /api/login -d "{\"password\": \"$password\"}" "${trusting[@]}"
	header Set-Cookie | grep -q Secure
	stop_web
}

a_certificate_can_be_given() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=sign \
		-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out chain.pem
	start_web --certificate chain.pem --key key.pem
	api 200 GET show --cacert chain.pem
	[[ $url == https:* && ! -e web-state/certificate.pem ]]
	stop_web
	local usual=(--listen 127.0.0.1:0 --config etc/show.ini --state-dir web-state)
	refused 1 'a pair' "$web" "${usual[@]}" --media media --certificate chain.pem
	refused 1 'holds secrets' "$web" "${usual[@]}" --media .
}

take_password() {
	STATE_DIRECTORY=web-state "$VITRINE_SOURCE/systemd/take-password" "$web" nowhere boot
}

a_file_on_the_card_sets_the_password_and_is_erased() {
	start_web
	mkdir boot
	take_password
	local form name=vitrine-password.txt
	for form in 'utf-8 %s' 'utf-8 \xef\xbb\xbf%s \r\n\r\n' 'utf-16le \xef\xbb\xbf%s\r\n' \
		'utf-16be \xef\xbb\xbf%s'; do
		password="café no. $RANDOM"
		# shellcheck disable=SC2059
		printf "${form#* }" "$password" | iconv -f utf-8 -t "${form%% *}" >boot/$name
		take_password
		[[ ! -e boot/$name ]]
		api 200 GET show
		name='vitrine-password.txt.txt'
	done
	printf 'caf\xe9\r\n' >boot/$name
	refused 1 'save it as UTF-8' take_password
	printf 'first\nsecond\n' >boot/$name
	refused 1 'one line' take_password
	[[ -e boot/$name ]]
	api 200 GET show
	stop_web
}

run_cases nothing_is_served_until_there_is_a_password every_request_needs_the_password \
	a_login_lasts_until_it_ends_or_the_password_changes guessing_is_slowed_down \
	other_sites_and_names_are_refused off_loopback_it_speaks_tls_with_a_lasting_certificate \
	a_certificate_can_be_given a_file_on_the_card_sets_the_password_and_is_erased
