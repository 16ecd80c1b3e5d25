#!/bin/bash
# Tables, judged by where their ink lies. Words are green and figures red.
# shellcheck disable=SC2016

# shellcheck source=tests/cli/cli.sh
. "$VITRINE_SOURCE/tests/cli/cli.sh"

colors=('text-color = lime' 'accent-color = red' 'leaders = no')

frame() {
	"$vitrine" render show.ini --size 480x270 --date '2027-03-12 10:00' "$@" -o -
}

# bands CONDITION [RENDER_OPTION...]: `left right top bottom` of each run of rows where it holds.
bands() {
	frame "${@:2}" | od -An -v -tu1 -w1920 | awk '
		function close_band() { if (open) print l, h + 1, t, NR - 1; open = 0 }
		{ found = 0
		  for (x = 0; x < 480; x++) {
			r = $(4 * x + 3); g = $(4 * x + 2); b = $(4 * x + 1)
			if (!('"$1"')) continue
			if (!open++) { l = h = x; t = NR - 1 }
			found = 1; if (x < l) l = x; if (x > h) h = x
		  }
		  if (!found) close_band() }
		END { close_band() }'
}

# The greatest difference between the values of an expression, over the lines of standard input.
spread() {
	awk '{ v = '"$1"'; if (NR == 1 || v < low) low = v; if (NR == 1 || v > high) high = v }
		END { print NR ? high - low : "none" }'
}

# write_rows COUNT [FILE]
write_rows() {
	awk -v count="$1" 'BEGIN { print "Dish,Price"; for (i = 1; i <= count; i++) print "Hash " i "," i * 7 ".00" }' \
		>"${2-menu.csv}"
}

write_table() {
	write_show '[slide menu]' 'table = menu.csv' 'heading = no' "${colors[@]}" "$@"
}

figures_go_to_the_right_and_rows_are_even() {
	printf '%s\n' Dish,Price Tea,2.00 'Hot chocolate,"113,00"' 'Bun,CHF 40' Ham,0 >menu.csv
	write_table
	bands 'r > 127' >figures
	same "$(wc -l <figures)" 4
	(($(spread '$2' <figures) <= 1 && $(spread '$3 - 39.5 * NR' <figures | cut -d. -f1) <= 2))
	echo 'column-align = auto left' >>show.ini
	(($(bands 'r > 127' | spread '$1') <= 1))
}

names_head_the_columns_by_default() {
	write_rows 3
	write_table
	sed -i '/^heading/d' show.ini
	same "$(bands 'g > 100' | wc -l)" 4
	frame >named
	echo 'heading = Dish | Price' >>show.ini
	frame | cmp - named
}

a_long_cell_wraps_and_shrinks_nothing() {
	write_rows 3
	write_table
	local short
	short=$(bands 'r > 127' | awk 'NR == 1 { print $2 - $1 }')
	printf '%s,1.00\n' "$(printf 'Ham on hash %.0s' {1..200})" >>menu.csv
	(((short - $(bands 'r > 127' | awk 'NR == 1 { print $2 - $1 }')) ** 2 <= 1))
	same "$(bands 'g > 127' | wc -l)" 6
	(($(bands 'g > 127' | awk 'END { print $2 }') < $(bands 'r > 127' | awk 'END { print $1 }')))
}

notes_badges_and_groups_have_their_places() {
	printf '%s\n' Kind,Dish,About,Label Hot,Tea,Black, Cold,Ice,,New HOT,Ham,, >menu.csv
	write_table 'columns = Dish' 'note = About' 'badge = {Label}' 'group = Kind'
	# Each line from the top, as red or green: Hot, Tea, Black, Ham, Cold, and Ice with its badge.
	same "$({ bands 'r > 127' | sed 's/$/ r/'; bands 'g > 127' | sed 's/$/ g/'; } |
		sort -k4,4n -k5 | awk '{ printf "%s", $5 }')" rgggrgr
}

spaced_letters_are_not_cut_short() {
	printf '%s\n' Dish,Price Tea,8888.88 >menu.csv
	write_table 'letter-spacing = 20%'
	bands 'r > 127' >measured
	(($(awk '{ print $2 - $1; exit }' measured) > 82 && $(wc -l <measured) == 1))
}

a_caption_has_room_of_its_own() {
	write_rows 40
	write_table 'text = Lunch' 'backing = panel' 'backing-color = blue'
	(($(bands 'r > 127' | awk 'END { print $4 }') <= $(bands 'b > 127' | awk '{ print $3; exit }')))
}

a_table_in_hebrew_is_mirrored() {
	printf '%s\n' 'מנה,מחיר' 'חומוס,24' 'סלט ירקות,38' >menu.csv
	write_table
	(($(bands 'r > 127' | awk 'END { print $2 }') < 240))
	bands 'g > 127' >words
	(($(spread '$2' <words) <= 2 && $(awk 'END { print $1 }' words) > 240))
}

# How many rows each of so many pages has, in one pane. The marks of pages lie below 249.
rows_of_pages() {
	local page
	for ((page = 0; page < $1; page++)); do
		bands 'r > 127 && NR < 249' --time $((2 * page + 1)) | wc -l
	done
}

forty_rows_turn_pages_and_lose_none() {
	write_rows 40
	write_table 'page-time = 2s' 'panes = 1'
	same "$(rows_of_pages 3 | awk '{ sum += $1 } END { print sum }')" 40
	frame --time 1 >first
	frame --time 6000001 | cmp - first
	! frame --time 3 | cmp -s - first || fail 'the page has not turned'
}

# Whether the slide that follows is on, in each second.
is_next_on() {
	frame --time 0.5 --fps 1 --frames "$1" "${@:2}" | od -An -v -tu1 -w518400 | awk '{ printf "%d", ($1 > 127) }'
}

a_slide_lasts_for_its_pages() {
	write_rows 40
	local table=('table = menu.csv' 'page-time = 2s' 'panes = 1') start sync
	for sync in off clock; do
		start=('[system]' "sync = $sync" '[defaults]' 'transition = cut' 'duration = 2s' '[slide a]')
		write_show "${start[@]}" "${table[@]}" '[slide b]' 'color = blue'
		same "$(is_next_on 9)" 000000110
		write_show "${start[@]}" 'layers = t' '[slide b]' 'color = blue' '[layer t]' "${table[@]}"
		same "$(is_next_on 9)" 000000110
		write_show "${start[@]}" 'layers = z' '[slide b]' 'color = blue' '[layer z]' 'playlist = p' \
			'[playlist p]' 'slides = t' '[slide t]' "${table[@]}"
		same "$(is_next_on 9)" 000000110
		# In a zone, a table that begins late ends late, and one that is never reached adds no time.
		sed -i 's/^slides = t$/slides = first, t\n[slide first]\ncolor = black\nduration = 1s/' show.ini
		same "$(is_next_on 10)" 0000000110
		sed -i 's/^duration = 1s$/duration = 3s/' show.ini
		same "$(is_next_on 9)" 001100110
		start=("${start[@]:0:5}" 'layers = t' '[layer t]' "${table[@]}" 'area = 1% 0 99% 100%' '[slide a]')
		# A table that stays through every slide turns its pages by itself.
		write_show "${start[@]}" 'color = black' '[slide b]' 'color = blue'
		same "$(is_next_on 9)" 001100110
		write_show "${start[@]}" 'color = black' '[slide b]' 'color = blue' 'layers = none'
		same "$(is_next_on 9)" 000000110
	done
	# A machine that starts in the middle of a round knows where the others are.
	same "$(is_next_on 4 --date '2027-03-12 10:00:05')" 0110
}

the_last_page_stays_while_its_slide_goes_out() {
	write_rows 40
	write_show '[slide a]' 'duration = 1s' 'layers = t' '[slide b]' 'color = black' \
		'transition = fade' 'transition-time = 9s' '[layer t]' 'table = menu.csv' 'page-time = 2s' \
		'panes = 1' "${colors[@]}"
	same "$(bands 'r > 60' --time 6.9 | cut -d' ' -f1 | wc -l)" "$(bands 'r > 60' --time 5 | wc -l)"
	(($(bands 'r > 60 && NR > 40' --time 6.9 | awk 'NR == 1 { print $1 }') ==
		$(bands 'r > 60 && NR > 40' --time 5 | awk 'NR == 1 { print $1 }')))
}

ten_thousand_rows_end_with_the_last() {
	awk 'BEGIN { print "Dish,Price"; for (i = 1; i < 10000; i++) print "Hash " i ",1"; print "End,88888" }' \
		>menu.csv
	write_table 'page-time = 2s' 'panes = 1' 'size = 20px' 'min-size = 20px' 'padding = 0 0 90px'
	same "$(rows_of_pages 1)" 5
	(($(bands 'r > 127' --time 3999 | awk 'END { print $2 - $1 }') > 50))
}

neighbours_share_a_size() {
	write_rows 2 few.csv
	write_rows 12 many.csv
	write_show '[slide a]' 'layers = few, many' '[layer few]' 'table = few.csv' 'area = 0 0 50% 100%' \
		'size = 30px' "${colors[@]}" '[layer many]' 'table = many.csv' 'area = 50% 0 50% 100%' \
		'size = 30px' "${colors[@]}"
	[[ $(bands 'g > 127 && x < 240' | cut -d' ' -f3,4) != $(bands 'g > 127 && x > 240' | head -3 | cut -d' ' -f3,4) ]]
	sed -i '/^table/a size-group = both' show.ini
	same "$(bands 'g > 127 && x < 240' | cut -d' ' -f3,4)" "$(bands 'g > 127 && x > 240' | head -3 | cut -d' ' -f3,4)"
}

no_rows_skip_the_slide_or_say_so() {
	write_rows 0
	write_table '[slide b]' 'color = blue'
	same "$(is_next_on 1)" 1
	write_table 'empty = Sold out' '[slide b]' 'color = blue'
	same "$(bands 'g > 127' | wc -l)" 1
}

cells_are_never_markup_or_fields() {
	printf '%s\n' Dish,Other '<b>x</b>,y' '{Other},y' x,y >menu.csv
	write_table 'columns = {Dish}'
	bands 'g > 127' | awk '{ width[NR] = $2 - $1 } END { exit width[1] < 5 * width[3] || width[2] < 4 * width[3] }'
}

every_kind_of_weather_has_its_own_symbol() {
	local codes=({clearsky,fair,partlycloudy}_{day,night} cloudy fog lightssleetshowersandthunder_day
		{light,,heavy}{rain,sleet,snow} {rain,snow}{showers_day,showers_night,andthunder})
	printf '%s\n' symbol "${codes[@]}" >weather.csv
	write_show '[data w]' 'source = weather.csv' '[slide a]' 'each = data:w' 'text = {symbol}' \
		'size = 90%' 'duration = 1s' 'transition = cut'
	"$vitrine" render show.ini --size 64x64 --fps 1 --frames ${#codes[@]} -o - | split -b 16384 - frame-
	same "$(md5sum frame-* | cut -c1-32 | sort -u | wc -l)" ${#codes[@]}
	# The sun is yellow, which its name in white letters would not be.
	[[ $(bands 'r > 200 && b < 100') ]]
}

the_forecast_is_credited() {
	local source
	for source in 'table = data:w' 'text = {w.temperature}'; do
		write_show '[data w]' "source = $VITRINE_SOURCE/etc/examples/lobby/forecast.json" '[slide a]' \
			"$source" 'text-color = lime'
		local lines
		lines=$(bands 'g > 40 && r == 0' | wc -l)
		echo 'credit = no' >>show.ini
		same "$(bands 'g > 40 && r == 0' | wc -l)" $((lines - 1))
	done
}

mistakes_are_named() {
	write_rows 2
	local line
	for line in 'columns = {Dish} | {Prize}:Prize' 'note = About:About' 'column-align = middle:middle' \
		"columns = $(printf 'Dish|%.0s' {1..16})Dish:more than 16" 'panes = 9:out of range'; do
		write_table "${line%:*}"
		exits 1 check show.ini
		said "${line##*:}"
	done
}

a_member_that_no_row_has_leaves_its_cells_empty() {
	echo '[{"line": "Tram", "minutes": 4}]' >stop.json
	write_show '[slide a]' 'table = stop.json' 'columns = {line} | {minutes}'
	frame >plain
	echo 'badge = {delay}' >>show.ini
	frame 2>said | cmp - plain
	said delay
}

the_examples_work_on_any_day_either_way_up() {
	local show
	for show in "$VITRINE_SOURCE"/etc/examples/{menu-board,lobby,meeting-room}.ini; do
		exits 0 render "$show" --size 640x360 --date '2026-02-01 23:30' -o wide.png
		same "$(<said)" ''
		exits 0 render "$show" --size 360x640 --date '2035-07-14 10:00' -o tall.png
		same "$(<said)" ''
	done
}

run_cases figures_go_to_the_right_and_rows_are_even names_head_the_columns_by_default \
	a_long_cell_wraps_and_shrinks_nothing notes_badges_and_groups_have_their_places \
	spaced_letters_are_not_cut_short a_caption_has_room_of_its_own \
	a_table_in_hebrew_is_mirrored forty_rows_turn_pages_and_lose_none a_slide_lasts_for_its_pages \
	the_last_page_stays_while_its_slide_goes_out ten_thousand_rows_end_with_the_last \
	neighbours_share_a_size no_rows_skip_the_slide_or_say_so cells_are_never_markup_or_fields \
	every_kind_of_weather_has_its_own_symbol the_forecast_is_credited mistakes_are_named \
	a_member_that_no_row_has_leaves_its_cells_empty the_examples_work_on_any_day_either_way_up
