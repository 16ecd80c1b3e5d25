#!/bin/bash
# One daemon with several displays.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

playlists=('[playlist warm]' 'slides = red, green' '[playlist cold]' 'slides = blue, green')
left=('[display left]' 'mode = 64x48' 'playlists = warm')
right=('[display right]' 'mode = 40x30@50' 'playlists = cold' 'rotate = 90')

# Without --size, each headless display takes its mode.
start_several() {
	launch --output headless
	eventually status_is 'all(.displays[]; .slide != null or .screen == "off")'
}

# Whether the displays' values of a field, in order, are these words.
all_are() {
	[[ $(field "[.displays[].$1 | tostring] | join(\" \")" 2>/dev/null) == "$2" ]]
}

display_equals_render() {
	ask screenshot --display "$1" screen.png &&
		"$vitrine" render show.ini --display "$1" --size "$2" -o render.png &&
		cmp -s screen.png render.png
}

each_has_its_own_mode_turn_and_playlists() {
	write_show "${left[@]}" "${right[@]}" "${playlists[@]}" '[layer mark]' 'color = white' \
		'area = top-left'
	sed -i 's/^transition = cut$/&\nlayers = mark/' show.ini
	start_several
	all_are name 'left right'
	all_are slide 'red blue'
	status_is '[.displays[].display.refresh_hz] == [60, 50]'
	eventually display_equals_render left 64x48
	eventually display_equals_render right 40x30
	status_is '.name == "left" and .slide == "red"'
	[[ $(ask status --json --display RIGHT | jq -r .slide) == blue ]]
	[[ $(ask status | sed -n 's/^Slide: *//p' | xargs) == 'red blue' ]]
	[[ $(ask status --display right | sed -n 's/^Slide: *//p') == blue ]]
	ask status --prometheus | grep -qxF 'vitrine_display_refresh_hertz{display="right"} 50'
	stop
}

commands_reach_all_or_one() {
	write_show "${left[@]}" "${right[@]}" "${playlists[@]}" '[system]' 'log-slides = yes'
	start_several
	ask next
	eventually all_are slide 'green green'
	eventually grep -q 'playing green on right' log
	ask previous --display right
	eventually all_are slide 'green blue'
	ask pause --display left
	all_are paused 'true false'
	ask message --display right hello
	eventually all_are message 'false true'
	ask message --clear
	eventually all_are message 'false false'
	refused 1 "did you mean 'right'" ask next --display rihgt
	stop
}

each_keeps_its_own_hours_and_rate() {
	printf '%s\n' '[system]' 'clock = trust' '[display slow]' 'mode = 32x24@24' '[display closed]' \
		'mode = 32x24' 'on = 2001-01-01' '[display fast]' 'mode = 32x24' '[slide a]' \
		'effect = plasma' >show.ini
	start_several
	all_are screen 'on off on'
	eventually status_is '.displays[0].frames > 24 and .displays[2].frames > 60'
	status_is '.displays[0].frames <= (.uptime_seconds + 1) * 24 and .displays[1].frames == 0'
	stop
}

mirrors_shuffle_alike() {
	write_show '[display a]' '[display b]' '[playlist all]' 'order = shuffle' \
		'slides = red, green, blue'
	start
	local i
	for i in {1..6}; do
		eventually status_is "all(.displays[]; .slide_starts == $i)"
		status_is '.displays[0].slide == .displays[1].slide'
		ask next
	done
	stop
}

has_screen_threads() {
	(($(grep -slx screen "/proc/$daemon/task"/*/comm | wc -l) == $1))
}

reloads_add_rename_and_remove_displays() {
	write_show "${left[@]}" "${playlists[@]}"
	start_several
	ask next
	eventually slide_is green
	local i
	for i in 1 2 3; do
		write_show "${right[@]}" "${left[@]}" "${playlists[@]}"
		ask reload
		eventually all_are slide 'blue green'
		write_show "${left[@]}" "${playlists[@]}"
		ask reload
		all_are slide green
	done
	sed -i 's/display left/display only/' show.ini
	ask reload
	all_are name only
	slide_is green
	eventually has_screen_threads 1
	stop
}

a_changed_file_reaches_every_display() {
	printf '[slide a]\ncolor = %s\n' red >red.ini
	printf '[slide a]\ncolor = %s\n' blue >blue.ini
	"$vitrine" render red.ini --size 8x6 -o picture.png
	touch -d yesterday picture.png
	printf '%s\n' '[display a]' '[display b]' '[slide a]' 'image = picture.png' >show.ini
	start
	eventually display_equals_render b 64x48
	"$vitrine" render blue.ini --size 8x6 -o picture.png
	eventually display_equals_render a 64x48
	eventually display_equals_render b 64x48
	stop
}

too_many_displays_are_named_as_a_limit() {
	write_show '[display d'{1..17}']'
	start
	status_is '.displays | length == 16'
	grep -q 'can have 16 displays' log
	stop
}

run_cases each_has_its_own_mode_turn_and_playlists commands_reach_all_or_one \
	each_keeps_its_own_hours_and_rate mirrors_shuffle_alike \
	reloads_add_rename_and_remove_displays a_changed_file_reaches_every_display \
	too_many_displays_are_named_as_a_limit
