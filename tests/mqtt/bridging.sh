#!/bin/bash
# What passes between a real daemon and a real broker.

# shellcheck source=tests/mqtt/broker.sh
. "$VITRINE_SOURCE/tests/mqtt/broker.sh"

the_status_is_retained_and_follows_the_daemon() {
	start_all 'groups = east, ground-floor' 'interval = 1s'
	local steady='del(.groups, .clock, .fps, .frames, .missed_frames, .uptime_seconds,
		.temperature_celsius, .under_voltage, .displays)'
	[[ $(retained "$home/status" | jq "$steady") == "$(field "$steady")" ]]
	[[ $(retained "$home/availability") == online ]]
	last_is "$home/status" '.groups == ["east", "ground-floor"]'
	ask pause
	eventually last_is "$home/status" .paused
	eventually last_is "$home/status" ".uptime_seconds > $(field .uptime_seconds)"
	stop_all
}

has_slides() {
	[[ $(payloads "$home/slide" | jq -r .slide | xargs) == "$1" ]]
}

each_slide_start_is_published_once() {
	start_all
	ask next
	eventually has_slides green
	ask pause
	ask resume
	obeyed status
	ask next
	eventually has_slides 'green blue'
	ask show red
	eventually has_slides 'green blue red'
	last_is "$home/slide" ".number == $(field .slide_starts) and (.time | test(\"^20..-\"))"
	last_is "$home/slide" 'keys == ["display", "file", "number", "playlist", "slide", "time"]'
	stop_all
}

commands_reach_one_screen_a_group_or_all() {
	start_all 'groups = east'
	publish vitrine/screens/other/command pause
	publish vitrine/groups/west/command pause
	obeyed next
	slide_is green
	obeyed '{"command": "next", "id": "a/1"}' vitrine/groups/east/command
	[[ $result == '{"id":"a/1","command":"next","ok":true,"error":null}' ]]
	slide_is blue
	obeyed $' previous\n' vitrine/all/command
	status_is '.slide == "green" and .paused == false'
	stop_all
}

every_command_works() {
	start_all
	obeyed pause
	status_is .paused
	obeyed resume
	status_is '.paused == false'
	obeyed '{"command": "show", "slide": "blue"}'
	eventually slide_is blue
	obeyed '{"command": "message", "text": "Café <b>%s", "seconds": 3600}'
	eventually status_is .message
	obeyed clear-message
	status_is '.message == false'
	echo 'mistake' >>show.ini
	declined show.ini: reload
	eventually last_is "$home/status" '.config_error != null'
	write_show
	obeyed reload
	stop_all
}

asks_for_screenshot() {
	order "$1"
	[[ -s got.png ]]
}

# The command gets the same picture as `vitrine screenshot` with those options.
screenshot_arrives() {
	mosquitto_sub "${client_options[@]}" -t "$2" -C 1 -N >got.png &
	local receiver=$!
	eventually asks_for_screenshot "$1"
	wait "$receiver"
	ask screenshot screen.png "${@:3}"
	cmp got.png screen.png
}

a_screenshot_comes_on_request() {
	start_all
	screenshot_arrives screenshot "$home/screenshot"
	[[ $(convert got.png -format '%wx%h %[hex:p{5,5}]' info:) == '64x48 FF0000' ]]
	stop_all
}

bad_commands_are_declined_by_name() {
	start_all
	declined "did you mean 'next'" nxet
	declined "unknown command 'watch'" watch
	declined 'takes no "file"' '{"command": "screenshot", "file": "stolen.png"}'
	declined 'not JSON' '{"command": '
	declined show.ini '{"command": "show", "slide": "show.ini"}'
	declined '"text"' message
	declined 'shorter than 64 KiB' "$(printf '%070000d' 0)"
	obeyed next
	slide_is green
	stop_all
}

peak_kib() {
	awk '$1 == "VmHWM:" { print $2 }' "/proc/$bridge/status"
}

a_huge_message_costs_nothing() {
	start_all
	stop_listening
	local before
	before=$(peak_kib)
	head -c 100000000 /dev/zero >huge
	mosquitto_pub "${client_options[@]}" -q 1 -t "$home/command" -f huge --retain
	publish "$home/command" next
	eventually slide_is green
	(($(peak_kib) - before < 20000)) || fail "from $before to $(peak_kib) KiB"
	[[ $(grep -c 'connected to' log) == 1 ]]
	stop_all
}

a_burst_of_commands_keeps_its_order() {
	start_all
	seq -f '{"command": "next", "id": "%g"}' 100 |
		mosquitto_pub "${client_options[@]}" -q 1 -t "$home/command" -l
	eventually has_results 100
	payloads "$home/result" | jq -e -s '[.[] | select(.ok).id | tonumber] as $done |
		$done == ($done | sort) and ($done | length) >= 32 and
		all(.ok or .error == "32 commands are already waiting")'
	stop_all
}

old_commands_are_not_replayed() {
	start_all 'groups = east'
	stop_bridge
	eventually availability_is offline
	publish "$home/command" pause
	local topic
	for topic in "$home" vitrine/groups/east vitrine/all; do
		publish "$topic/command" pause --retain
	done
	start_bridge 'groups = east'
	publish vitrine/all/command '' --retain
	obeyed next
	status_is '.paused == false'
	[[ $(payloads "$home/result" | wc -l) == 1 && $(grep -c 'ignoring the old command' log) == 3 ]]
	stop_all
}

the_last_will_says_offline() {
	start_all
	kill -KILL "$bridge"
	eventually availability_is offline
	[[ $(retained "$home/availability") == offline ]]
	stop
}

the_daemon_may_come_and_go() {
	write_show
	start_broker
	listen
	launch_bridge "host = $PWD/broker"
	eventually availability_is offline
	declined 'the daemon is not running' next
	start
	eventually availability_is online
	crash
	eventually availability_is offline
	start
	eventually availability_is online
	obeyed next
	stop_all
}

# Does as Home Assistant would: an entity's option is sent, with the user's input for the template.
operate() {
	local entity
	entity=$(payloads "$device" | tail -n 1 | jq ".components[\"$1\"]")
	obeyed "$(jq -r --arg value "${3:-}" \
		".$2"' | sub("{{ value \\| to_json }}"; $value | tojson)' <<<"$entity")" \
		"$(jq -r .command_topic <<<"$entity")"
}

# The rules of Home Assistant's documentation on device discovery, and on each platform used.
is_valid_device() {
	[[ $device =~ ^homeassistant/device/[a-zA-Z0-9_-]+/config$ ]]
	retained "$device" | jq -e --arg home "$home" '
		{select: ["command_topic", "options"], sensor: ["state_topic"], switch: ["command_topic"],
			binary_sensor: ["state_topic"], button: ["command_topic"], notify: ["command_topic"],
			image: ["image_topic"], number: ["command_topic"]} as $required |
		.device.identifiers[0] and .device.name and .origin.name and
		.availability_topic == $home + "/availability" and
		([.components[].unique_id | strings] | unique | length) == (.components | length) and
		all(.components[]; $required[.platform] - keys == [])'
}

home_assistant_can_use_what_it_discovers() {
	local device=homeassistant/device/vitrine-lobby/config member members
	start_all
	is_valid_device
	members=$(payloads "$device" | grep -oP '\b(it|value_json)\.\K\w+' | sort -u)
	[[ -n $members ]]
	for member in $members; do
		status_is "has(\"$member\")" || fail "a template reads $member"
	done
	operate next payload_press
	slide_is green
	operate slide command_template red
	eventually slide_is red
	operate power payload_off
	status_is '.screen_override == "off"'
	operate power-auto payload_press
	status_is '.screen_override == null'
	operate brightness command_template 35
	status_is '.brightness_override == 35'
	operate brightness-auto payload_press
	status_is '.brightness_override == null'
	operate paused payload_on
	status_is .paused
	operate paused payload_off
	operate message command_template 'Say "hello"'
	eventually status_is .message
	for member in clear-message previous reload take-screenshot; do
		operate "$member" payload_press
	done

	(($(payloads "$device" | wc -l) == 1))
	write_show '[slide new]' 'color = white'
	ask reload
	eventually last_is "$device" '.components.slide.options == ["new", "red", "green", "blue"]'
	stop_all
}

topics_follow_the_settings() {
	home=shops/york/screens/lobby
	start_all 'prefix = shops/york' 'discovery = no'
	obeyed next shops/york/all/command
	stop_bridge
	eventually availability_is offline
	start_bridge 'prefix = shops/york' 'discovery-prefix = ha'
	[[ $(grep -o '^0 [^ ]*/config' heard) == '0 ha/device/shops-york-lobby/config' ]]
	stop_all
}

run_cases the_status_is_retained_and_follows_the_daemon each_slide_start_is_published_once \
	commands_reach_one_screen_a_group_or_all every_command_works a_screenshot_comes_on_request \
	bad_commands_are_declined_by_name a_huge_message_costs_nothing a_burst_of_commands_keeps_its_order \
	old_commands_are_not_replayed the_last_will_says_offline the_daemon_may_come_and_go \
	home_assistant_can_use_what_it_discovers topics_follow_the_settings
