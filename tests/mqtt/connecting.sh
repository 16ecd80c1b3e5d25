#!/bin/bash
# The bridge's settings, credentials and service, and its ways with a broker that fails.

# shellcheck source=tests/mqtt/broker.sh
. "$VITRINE_SOURCE/tests/mqtt/broker.sh"
# shellcheck source=tests/mqtt/guide.sh
. "$VITRINE_SOURCE/tests/mqtt/guide.sh"

# A configuration with those lines is refused in those words.
is_wrong() {
	printf '%s\n' '[mqtt]' "${@:2}" >mqtt.ini
	refused 1 "$1" "$vitrine_mqtt" --check mqtt.ini
}

bad_settings_are_refused_by_line() {
	local host='host = localhost'
	: >empty
	is_wrong "mqtt.ini:1: 'host' is missing"
	is_wrong "mqtt.ini:3: unknown key 'group'; did you mean 'groups'?" "$host" 'group = a'
	is_wrong "mqtt.ini:3: 'host' is repeated" "$host" "$host"
	is_wrong 'mqtt.ini:2: host: give only a name' 'host = localhost:1883'
	is_wrong 'mqtt.ini:2: host: give only a name' 'host = mqtts://localhost'
	is_wrong 'mqtt.ini:3: port:' "$host" 'port = 0'
	is_wrong "mqtt.ini:3: name: 'a/b' is not" "$host" 'name = a/b'
	is_wrong "mqtt.ini:3: groups: '+' is not" "$host" 'groups = a, +'
	is_wrong "mqtt.ini:3: prefix: '' is not" "$host" 'prefix = signs/'
	is_wrong "see 'password-file'" "$host" 'password = secret'
	is_wrong 'mqtt.ini:3: password-file: cannot read' "$host" 'password-file = missing'
	is_wrong "needs a 'username'" "$host" 'password-file = empty'
	is_wrong 'is empty' "$host" 'username = a' 'password-file = empty'
	is_wrong 'go together' "$host" 'key-file = empty'
	is_wrong "'tls = no'" "$host" 'tls = no' 'ca-file = empty'
	is_wrong 'neither a port nor TLS' "host = $PWD/broker" 'tls = yes'
	is_wrong 'mqtt.ini:3: this file has a single section' "$host" '[slide a]'
	refused 1 'cannot read missing.ini' "$vitrine_mqtt" missing.ini
	refused 2 Usage "$vitrine_mqtt" --password secret
}

a_lost_broker_never_touches_the_show() {
	start_all ''
	stop_listening
	stop_broker
	eventually logged 'lost the broker'
	ask next
	slide_is green

	# This one remembers nothing.
	start_broker
	listen
	eventually availability_is online
	[[ $(retained "$home/status" | jq -r .slide) == green ]]
	retained homeassistant/device/vitrine-lobby/config | jq -e .components
	obeyed next
	stop_all
}

a_frozen_broker_is_given_up() {
	write_show ''
	start
	start_broker
	listen
	kill -STOP "$broker"
	launch_bridge "host = $PWD/broker" 'keepalive = 5s'
	eventually logged 'cannot connect to the broker'
	kill -CONT "$broker"
	eventually logged 'connected to'
	eventually availability_is online
	stop_all
}

# In front of the real broker stands one that gives MQTT 5 the answer in the file `refusal`.
a_broker_may_know_only_the_older_protocol() {
	write_show ''
	start
	start_broker
	listen
	cat >older <<-'SH'
		hello=$(dd bs=1 count=10 status=none | base64)
		if echo "$hello" | base64 -d | grep -qaP 'MQTT\x05'; then exec cat refusal; fi
		{ echo "$hello" | base64 -d && cat; } | socat - UNIX-CONNECT:broker
	SH
	socat UNIX-LISTEN:front,fork 'EXEC:sh older' 2>/dev/null &
	local refusal
	for refusal in '\x20\x02\x00\x01' ''; do
		printf %b "$refusal" >refusal
		launch_bridge "host = $PWD/front"
		eventually availability_is online
		obeyed next
		stop_bridge
		eventually availability_is offline
	done
	[[ $(grep -c 'as vitrine-lobby (p2,' broker.log) == 2 ]]
	stop
}

# A bridge with those lines is turned away, and logs those words.
is_turned_away() {
	: >log
	launch_bridge "port = $port" "${@:2}"
	eventually logged 'cannot connect to the broker'
	logged "$1"
	stop_bridge
}

gets_in() {
	launch_bridge "port = $port" "$@"
	eventually availability_is online
	obeyed next
	stop_bridge
	eventually availability_is offline
}

passwords_and_the_guides_access_list_work() {
	write_show ''
	start
	local password='a "long" ; one # '
	touch passwords
	mosquitto_passwd -b passwords lobby "$password"
	mosquitto_passwd -b passwords office boss
	guide_block conf >acl
	start_broker_on_port 'password_file passwords' 'acl_file acl'
	client_options=(-h 127.0.0.1 -p "$port" -u office -P boss)
	listen
	echo wrong >password
	is_turned_away 'not authorised' 'host = 127.0.0.1' 'username = lobby' 'password-file = password'
	printf '%s\r\n' "$password" >password
	gets_in 'host = 127.0.0.1' 'username = lobby' 'password-file = password'
	retained homeassistant/device/vitrine-lobby/config | jq -e .components
	stop
}

# Makes NAME.crt and NAME.key, given further options for openssl.
certify() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -noenc -subj "/CN=$1" \
		-keyout "$1.key" -out "$1.crt" "${@:2}" 2>/dev/null
}

tls_checks_both_ends() {
	write_show ''
	start
	certify ca
	certify stranger
	certify server -CA ca.crt -CAkey ca.key -addext subjectAltName=IP:127.0.0.1
	certify lobby -CA ca.crt -CAkey ca.key
	start_broker_on_port 'cafile ca.crt' 'certfile server.crt' 'keyfile server.key' \
		'require_certificate true' 'use_identity_as_username true'
	listen
	local own=('certificate-file = lobby.crt' 'key-file = lobby.key')
	is_turned_away 'verify failed' 'host = 127.0.0.1' 'ca-file = stranger.crt' "${own[@]}"
	is_turned_away 'verify failed' 'host = 127.0.0.1' "${own[@]}"
	is_turned_away 'host name verification' 'host = localhost' 'ca-file = ca.crt' "${own[@]}"
	is_turned_away 127.0.0.1 'host = 127.0.0.1' 'ca-file = ca.crt'
	is_turned_away 127.0.0.1 'host = 127.0.0.1'
	gets_in 'host = 127.0.0.1' 'ca-file = ca.crt' "${own[@]}"
	stop
}

the_unit_is_sandboxed() {
	local report
	report=$(systemd-analyze security --offline=true --threshold=20 \
		"$VITRINE_BUILD/systemd/vitrine-mqtt.service") || fail "$report"
}

the_manual_covers_every_key_command_and_topic() {
	local source=$VITRINE_SOURCE/src/mqtt word count=0
	while read -r word; do
		grep -qF "*$word*" "$VITRINE_SOURCE/docs/man/vitrine-mqtt.8.scd" || fail "nothing on $word"
		count=$((count + 1))
	done < <(grep -ohP '^\t\{"\K[a-z-]+|^#define TOPIC_\w+ "/\K\w+' "$source"/{settings.c,topics.h} |
		grep -vx command
		grep -ozP '\] = \{"\K[a-z-]+(?=[^[]*(EVERYWHERE|OVER_MQTT))' "$source/../daemon/command_table.c" |
			tr '\0' '\n')
	((count >= 30))
}

run_cases bad_settings_are_refused_by_line a_lost_broker_never_touches_the_show \
	a_frozen_broker_is_given_up a_broker_may_know_only_the_older_protocol \
	passwords_and_the_guides_access_list_work tls_checks_both_ends \
	the_unit_is_sandboxed the_manual_covers_every_key_command_and_topic
