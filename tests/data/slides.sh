#!/bin/bash
# Slides that use data look just like those that have the same words typed in.

# shellcheck source=tests/data/data.sh
. "$VITRINE_SOURCE/tests/data/data.sh"

top=('[defaults]' 'transition = cut' '[data d]' 'source = data/t.csv')

write_rows() {
	chmod a+rx .
	mkdir -p data
	printf '%s\n' "$@" >data/t.csv
}

# looks_like TIME LINE...: show.ini at that time, and a show whose one slide has those lines.
looks_like() {
	printf '%s\n' '[slide typed]' "${@:2}" >typed.ini
	exits 0 render typed.ini --size 160x90 --date "$date" -o typed.png
	exits 0 render show.ini --size 160x90 --date "$date" --time "$1" -o shown.png
	cmp -s typed.png shown.png || fail "at $1, not like: ${*:2}"
}

fields_take_the_first_row_or_all() {
	write_rows 'Dish,Unit price,At' 'Tea,2,2027-03-01T09:30:00+01:00' 'Cake,3,2027-03-02' 'Pie,,1803891600'
	write_show "${top[@]}" '[slide s]' 'text = {D.dish} {d.Unit price}' 'text = {d.*.At:%d. %H:%M}'
	looks_like 0 'text = Tea 2' 'text = 01. 08:30' 'text = 02.' 'text = 01. 09:00'
	write_show "${top[@]}" '[slide s]' 'text = {d.*.Dish}: {d.*.Unit price}'
	looks_like 0 'text = Tea: 2' 'text = Cake: 3' 'text = Pie:'
	write_show "${top[@]}" 'where = Dish = none' '[slide s]' 'text = Menu' 'text = Today: {d.Dish}'
	looks_like 0 'text = Menu'
}

data_stays_text() {
	write_rows 'A,B' '{time} {d.B} <b>%n,time'
	write_show "${top[@]}" '[slide s]' 'text = {d.A}' 'text = { {d.B}}'
	looks_like 0 'text = {{time} {{d.B} <b>%n' 'text = {{ time}'
}

each_plays_a_slide_for_each_row() {
	write_rows 'Name,Link,date,Photo' 'One,a.test,then,red.png' 'Two,b.test,later,blue.png'
	convert -size 8x8 xc:red data/red.png
	convert -size 8x8 xc:blue data/blue.png
	local area='area = 0 0 40% 60%'
	write_show "${top[@]}" '[slide s]' 'each = data:d' 'image = {Photo}' 'text = {name} {date}' \
		'layers = code' '[layer code]' 'qr = http://{Link}' "$area"
	looks_like 5s 'image = data/red.png' 'text = One then' 'layers = c' '[layer c]' 'qr = http://a.test' "$area"
	looks_like 1h15s 'image = data/blue.png' 'text = Two later' 'layers = c' '[layer c]' 'qr = http://b.test' "$area"
	exits 0 check show.ini
	same "$(<said)" ''
}

a_picture_never_lies_outside_the_folder() {
	write_rows 'Photo' ../red.png "$PWD/red.png" link.png '..\red.png' missing.png '*.png' "file://$PWD/red.png"
	convert -size 8x8 xc:red red.png
	ln -s ../red.png data/link.png
	write_show "${top[@]}" '[slide s]' 'each = d' 'image = {Photo}' 'background = green'
	local time
	for time in 0 10 20 30 40 50 60; do
		looks_like "${time}s" 'color = green'
	done
	exits 0 check show.ini
	said "'../red.png' leads out of"
	said 'missing.png: no such file'
}

what_requires_rows_waits_for_them() {
	local show=("${top[@]}" '[slide a]' 'color = red' 'requires = d' '[slide b]' 'color = blue' 'layers = l'
		'[layer l]' 'color = green' 'requires = d')
	write_rows A
	write_show "${show[@]}"
	looks_like 0 'color = blue'
	write_rows A 1
	looks_like 0 'color = red'
	looks_like 10s 'color = green'
	write_show "${show[@]}" '[playlist usual]' 'slides = a' '[playlist alert]' 'slides = b' 'requires = d'
	looks_like 0 'color = green'
	exits 0 check show.ini
	same "$(<said)" ''
}

a_calendar_moves_on_with_the_clock() {
	printf '%s\n' BEGIN:VCALENDAR BEGIN:VEVENT DTSTART:20270301T080000 DURATION:PT1H RRULE:FREQ=DAILY \
		END:VEVENT END:VCALENDAR >t.ics
	write_show '[data d]' 'source = t.ics' '[slide s]' 'text = {d.start}'
	looks_like 3599s 'text = Mon, Mar 1 08:00'
	looks_like 1h 'text = Tue, Mar 2 08:00'
	looks_like 720h 'text = Wed, Mar 31 08:00'
}

check_names_the_line() {
	write_rows Dish Tea
	write_show "${top[@]}" '[slide s]' 'text = {d.Dsh}'
	exits 0 check show.ini
	said "show.ini:5: warning: data d: unknown column 'Dsh'; did you mean 'Dish'?"
	rm data/t.csv
	exits 1 check show.ini
	said 'show.ini:4: '
	write_show '[data d]' '[slide s]' 'color = red' 'each = data:e'
	exits 1 check show.ini
	said "show.ini:1: the data needs a 'source'"
	said "show.ini:4: each: unknown data 'e'"
}

the_plan_follows_the_rows() {
	printf '%s\n' BEGIN:VCALENDAR BEGIN:VEVENT DTSTART:20270301T080000 DURATION:PT1H \
		'RRULE:FREQ=DAILY;COUNT=2' END:VEVENT END:VCALENDAR >t.ics
	write_rows A 1
	write_show "${top[@]}" 'max-age = 1min' '[data talks]' 'source = t.ics' 'where = start <= now' \
		'[data lost]' 'source = lost.csv' '[slide a]' 'color = red' 'requires = d' \
		'[slide b]' 'color = red' 'requires = lost' '[slide c]' 'color = red' \
		'[playlist live]' 'slides = c' 'requires = talks'
	exits 0 plan show.ini --from 2027-03-01 --to 2027-03-03 >planned
	diff planned - <<-EOF
		Mon 2027-03-01 00:00-08:00  a
		Mon 2027-03-01 08:00-09:00  live: c
		Mon 2027-03-01 09:00-24:00  a
		Tue 2027-03-02 00:00-08:00  a
		Tue 2027-03-02 08:00-09:00  live: c
		Tue 2027-03-02 09:00-24:00  a
		Wed 2027-03-03 00:00-24:00  a
	EOF
	same "$(grep -c 'show.ini:9: .*lost.csv: no such file' said)" 1
}

run_cases fields_take_the_first_row_or_all data_stays_text each_plays_a_slide_for_each_row \
	a_picture_never_lies_outside_the_folder what_requires_rows_waits_for_them \
	a_calendar_moves_on_with_the_clock check_names_the_line \
	the_plan_follows_the_rows
