#!/bin/bash
# Data from addresses, and the pictures that it links to.
# shellcheck disable=SC2119 # The server's arguments are optional.

# shellcheck source=tests/fetch/server.sh
. "$VITRINE_SOURCE/tests/fetch/server.sh"

rows() {
	"$vitrine" data show.ini it --json | jq -c .
}

data_is_read_by_its_content_type() {
	start_server
	serve_reply stop '200 OK' '{"buses": [{"line": 7}]}' 'Content-Type: application/json'
	echo 'X-Key: hunter2' >key
	write_show '[data it]' "source = $site/stop" 'rows = .buses[]' 'header-file = key'
	[[ $(rows) == '[{"line":"7"}]' ]]
	[[ $(grep -c hunter2 requests) == 1 ]]
	printf 'HTTP/1.1 200 OK\r\nContent-Type: text/csv; charset=windows-1252\r\n\r\nDish\nCaf\xe9\n' |
		serve menu.raw
	write_show '[data it]' "source = $site/menu?key=hunter2"
	[[ $(rows) == '[{"Dish":"Café"}]' ]]
	stop_server
	refused 1 'cannot connect' "$vitrine" data show.ini it
	has_no hunter2 refusal
}

# A green slide while there are rows, and otherwise a blue one. Arguments are keys of the data.
start_with_buses() {
	start_server
	echo '{"buses": [{"line": 7}, {"line": 9}]}' | serve stop.json
	printf '%s\n' '[slide blue]' 'color = #0000ff' 'duration = 1h' 'layers = green' '[layer green]' \
		'color = #00ff00' 'requires = it' '[data it]' "source = $site/stop.json?key=hunter2" \
		'rows = .buses[]' 'refresh = 1s' "$@" >show.ini
	start
	eventually status_is '.data[0] | .rows == 2 and .error == null and .age_seconds >= 0'
	eventually screen_is 00FF00
}

good_rows_outlast_a_malformed_reply_and_a_restart() {
	start_with_buses
	echo '{"buses": [{"line": 8}]}' | serve stop.json
	eventually status_is '.data[0].rows == 1'
	echo '{"buses": [{"li' | serve stop.json
	eventually status_is '.data[0].error != null'
	status_is '.data[0].rows == 1'
	stop
	stop_server
	start
	eventually status_is '.data[0] | .rows == 1 and (.error // "" | contains("cannot connect"))'
	eventually screen_is 00FF00
	ask status --json >report
	stop
	has_no hunter2 log report
}

malformed_replies_do_not_keep_rows_young() {
	start_with_buses 'max-age = 3s'
	cp www/stop.json good
	echo '{"buses": [{"li' | serve stop.json
	eventually screen_is 0000FF
	eventually status_is '.data[0] | .rows == 0 and (.error | contains("max-age"))'
	serve stop.json <good
	eventually screen_is 00FF00
	eventually status_is '.data[0] | .rows == 2 and .error == null'
	stop
}

# A slide of one second for each of those pictures.
write_feed() {
	printf '%s\n' Picture "$@" | serve feed.csv
	printf '%s\n' '[data it]' "source = $site/feed.csv" '[slide each]' 'each = data:it' \
		'image = {Picture}' 'background = #0000ff' 'duration = 1s' 'transition = cut' >show.ini
}

shows_at() {
	"$vitrine" render show.ini --size 64x48 --time "$1" -o frame.png
	[[ $(color_of frame.png) == "$2" ]] || fail "at $1: $(color_of frame.png)"
}

rows_link_to_pictures_but_not_to_files() {
	start_server
	picture_of red | serve red.png
	picture_of lime | serve lime.png
	picture_of white >private.png
	write_feed "$site/red.png" lime.png "file://$PWD/private.png" "$PWD/private.png" private.png
	shows_at 0.5s FF0000
	shows_at 1.5s 00FF00
	local second
	for second in 2 3 4; do
		shows_at $second.5s 0000FF
	done

	write_feed lime
	sed -i "s|^image = .*|image = $site/{Picture}.png|" show.ini
	shows_at 0.5s 00FF00
	: >requests
	start
	eventually screen_is 00FF00
	status_is '.addresses | length == 1'
	stop
	has_no Picture requests
}

linked_pictures_outlast_a_restart() {
	start_server
	picture_of red | serve red.png
	write_feed red.png
	start
	eventually screen_is FF0000
	stop
	stop_server
	start
	eventually screen_is FF0000
	stop
}

the_data_of_a_stick_fetches_nothing() {
	start_server
	picture_of red | serve red.png
	mkdir -p usb/stick
	write_feed "$site/red.png"
	cp www/feed.csv usb/stick
	sed 's/^source = .*/source = feed.csv/' show.ini >usb/stick/vitrine.ini
	write_show '[system]' 'usb = yes'
	start
	eventually slide_is each
	eventually screen_is 0000FF
	stop
	grep -q 'no addresses' log
	[[ ! -s requests ]]
}

# Twelve hours of fog at 7 degrees, from the present hour.
forecast() {
	jq -cn '{properties: {meta: {units: {air_temperature: "celsius"}}, timeseries: [range(12) | {
		time: ((now / 3600 | floor) * 3600 + . * 3600 | todate),
		data: {instant: {details: {air_temperature: 7.2}}, next_1_hours: {summary: {symbol_code: "fog"}}}}]}}'
}

the_weather_is_asked_for_as_its_terms_want() {
	start_server
	export VITRINE_FETCH_SOCKET=$PWD/relay
	"$VITRINE_BUILD/tests/fetch/fetch-relay" "$VITRINE_FETCH_SOCKET" "$site" >relayed &
	eventually test -S relay
	serve_reply compact '200 OK' "$(forecast)" 'Content-Type: application/json' \
		"Expires: $(LC_ALL=C date -ud '+30 minutes' '+%a, %d %b %Y %T GMT')"
	echo 'A,B' | serve other.csv
	local text='text = {it.summary} at {it.temperature}'
	printf '%s\n' '[system]' 'clock = trust' '[data it]' 'weather = 59.913868 -10.75' 'refresh = 1s' \
		'contact = me@example.org' '[slide sky]' "$text" 'credit = no' 'requires = it' \
		'[data other]' "source = $site/other.csv" 'refresh = 1s' >show.ini
	printf '[slide typed]\ntext = Fog at 7\n' >typed.ini
	start
	eventually screen_equals_render typed.ini
	await_fetch other.csv
	stop
	start
	eventually screen_equals_render typed.ini
	await_fetch other.csv
	stop
	# Once, whatever `refresh` says, and though the daemon has restarted.
	[[ $(grep -v other.csv relayed) == 'https://api.met.no/weatherapi/locationforecast/2.0/compact?lat=59.9139&lon=-10.7500' ]]
	grep -q '^GET /compact?.*|User-Agent: Vitrine/.*; me@example.org)|' requests
}

run_cases data_is_read_by_its_content_type good_rows_outlast_a_malformed_reply_and_a_restart \
	malformed_replies_do_not_keep_rows_young rows_link_to_pictures_but_not_to_files \
	linked_pictures_outlast_a_restart the_data_of_a_stick_fetches_nothing \
	the_weather_is_asked_for_as_its_terms_want
