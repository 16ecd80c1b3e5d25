#!/bin/bash
# What a running daemon shows, and reports, while its data changes.

# shellcheck source=tests/daemon/daemon.sh
. "$VITRINE_SOURCE/tests/daemon/daemon.sh"

shows_text() {
	printf '[slide typed]\ntext = %s\n' "$1" >typed.ini
	screen_equals_render typed.ini
}

the_last_good_rows_outlast_a_malformed_file() {
	echo '[{"a": "Tea"}]' >t.json
	write_show '[data d]' 'source = t.json' '[slide menu]' 'text = {d.a}' 'requires = d' \
		'[playlist with]' 'slides = menu, green' 'requires = d'
	start
	eventually slide_is menu
	shows_text Tea
	local starts
	starts=$(field .slide_starts)
	status_is '.data | map(.age_seconds |= type) == [{name: "d", rows: 1, age_seconds: "number", error: null}]'
	echo '[{"a": "Pie"}, {"a": "Jam"}]' >t.json
	eventually shows_text Pie
	status_is ".slide_starts == $starts"

	echo '[{"a": "Bu' >t.json
	eventually status_is '.data[0] | .rows == 2 and (.error | contains("not valid JSON"))'
	ask next
	eventually slide_is green
	ask reload
	ask show menu
	eventually slide_is menu
	shows_text Pie
	echo '[{"a": "Bun"}]' >t.json
	eventually shows_text Bun
	eventually status_is '.data[0].error == null and .skipped == []'

	echo '[]' >t.json
	eventually slide_is red
	status_is "any(.waiting[]; . == {slide: \"menu\", cause: \"its data 'd' has no rows\"})"
	stop
}

the_last_good_rows_outlast_a_lost_column() {
	printf 'Dish,Kind,Note\nTea,hot,a\nIce,cold,b\n' >t.csv
	write_show '[data d]' 'source = t.csv' 'where = Kind = hot' '[slide menu]' 'text = {d.Dish}'
	start
	eventually shows_text Tea
	printf 'Dish,Kind\nSoup,hot\n' >t.csv
	eventually shows_text Soup
	local name
	for name in Sort Type; do
		printf 'Dish,%s\nPie,hot\nJam,hot\n' $name >t.csv
		eventually status_is ".data[0].error // \"\" | test(\"where: .*'Kind'.*$name\")"
		status_is '.data[0].rows == 1'
		shows_text Soup
	done
	printf 'Dish,Kind\nBun,hot\n' >t.csv
	eventually shows_text Bun
	eventually status_is '.data[0].error == null'
	stop
}

a_table_outlasts_a_column_that_its_section_loses() {
	local show=('[data d]' 'source = t.csv' 'sort = Dish' 'max-age = 1h' '[slide menu]'
		'table = data:d' 'where = Kind = hot' 'columns = Dish' '[system]' 'clock = trust')
	printf 'Dish,Kind\nTea,hot\nIce,cold\nBun,hot\n' | tee t.csv >good.csv
	printf '%s\n' "${show[@]}" | tee show.ini | sed s/t.csv/good.csv/ >good.ini
	start
	eventually screen_equals_render good.ini
	printf 'Dish,Type\nPie,hot\n' >t.csv
	eventually grep -q "keeps its last good rows: where: unknown column 'Kind'" log
	screen_equals_render good.ini
	# They age by their own time, however new the file is.
	cp good.csv t.csv
	touch -d '-3596 seconds' t.csv
	eventually status_is '.data[0].age_seconds > 3000'
	printf 'Dish,Type\nPie,hot\n' >t.csv
	eventually status_is '.data[0].rows == 1 and .source == "standby"'
	stop
}

a_table_turns_its_pages_and_follows_its_file() {
	seq -f 'Dish,%g' 8 | cat <(echo Name,Price) - >t.csv
	printf '%s\n' '[slide menu]' 'table = t.csv' 'page-time = 2s' 'panes = 1' >table.ini
	cp table.ini show.ini
	start
	eventually screen_equals_render table.ini --time 3
	eventually screen_equals_render table.ini --time 1
	printf 'Name,Price\nTea,2\n' >t.csv
	eventually screen_equals_render table.ini
	eventually is_resting
	stop
}

rows_past_their_age_leave_the_screen_at_once() {
	printf 'a\n5 min\n' >t.csv
	printf '%s\n' '[system]' 'clock = trust' '[data d]' 'source = t.csv' 'max-age = 1h' \
		'[slide buses]' 'each = data:d' 'text = {a}' >show.ini
	start
	eventually slide_is buses
	touch -d '-3598 seconds' t.csv
	eventually status_is '.source == "standby" and .data[0].rows == 0'
	status_is '.waiting[0].cause | contains("max-age")'
	touch t.csv
	eventually slide_is buses
	stop
}

an_event_gives_way_when_it_ends() {
	printf 'BEGIN:VEVENT\nSUMMARY:%s\nDTSTART:%s\nDTEND:%s\nEND:VEVENT\n' \
		One 20200101T000000Z "$(date -ud '+2 seconds' +%Y%m%dT%H%M%SZ)" Two 20200102T000000Z 20370101T000000Z |
		cat <(echo BEGIN:VCALENDAR) - <(echo END:VCALENDAR) >t.ics
	write_show '[system]' 'clock = trust' '[data d]' 'source = t.ics' '[slide room]' 'text = {d.title}'
	start
	eventually status_is '.data[0].rows == 1'
	eventually shows_text Two
	eventually is_resting
	stop
}

a_slide_for_each_row_leaves_no_bookmark() {
	printf '%s\n' Dish Tea Pie >t.csv
	write_show '[data d]' 'source = t.csv' '[slide rows]' 'each = d' 'text = {Dish}'
	start
	eventually slide_is rows
	stop
	[[ ! -e state/bookmarks ]]
}

the_status_stays_true_while_the_screen_is_off() {
	printf '%s\n' Dish Tea Pie >t.csv
	write_show '[system]' 'clock = trust' 'standby = sorry' '[display]' 'on = 2001-01-01' \
		'[data d]' 'source = t.csv' '[slide menu]' 'text = {d.Dish}' 'requires = d' \
		'[slide sorry]' 'color = black'
	start
	eventually status_is '.off_cause == "schedule" and .data[0].rows == 2 and .waiting == []'
	echo Dish >t.csv
	eventually status_is '.data[0].rows == 0 and [.waiting[].slide] == ["menu"]'
	stop
}

calling_shows_the_second_page() {
	slide_is menu || ask show menu
	screen_equals_render table.ini --time 3
}

a_called_table_shows_all_its_pages_under_clock_sync() {
	seq -f 'Dish,%g' 8 | cat <(echo Name,Price) - >t.csv
	printf '%s\n' '[slide menu]' 'table = t.csv' 'page-time = 2s' 'panes = 1' 'duration = 0.5s' >table.ini
	write_show '[system]' 'sync = clock' 'clock = trust' "$(<table.ini)" 'key = 1'
	start
	eventually calling_shows_the_second_page
	stop
}

run_cases a_table_turns_its_pages_and_follows_its_file \
	the_last_good_rows_outlast_a_malformed_file rows_past_their_age_leave_the_screen_at_once \
	the_last_good_rows_outlast_a_lost_column a_table_outlasts_a_column_that_its_section_loses \
	an_event_gives_way_when_it_ends \
	a_slide_for_each_row_leaves_no_bookmark \
	the_status_stays_true_while_the_screen_is_off \
	a_called_table_shows_all_its_pages_under_clock_sync
