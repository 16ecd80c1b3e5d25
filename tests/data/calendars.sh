#!/bin/bash
# Calendars. The sign is in Berlin, whose clocks go forward on 28 March 2027; New York's do on the 14th.

# shellcheck source=tests/data/data.sh
. "$VITRINE_SOURCE/tests/data/data.sh"

# Each argument is an event, with `|` between its lines.
write_calendar() {
	{
		printf 'BEGIN:VCALENDAR|VERSION:2.0|%s' "${preamble:-}"
		printf 'BEGIN:VEVENT|%s|END:VEVENT|' "$@"
		printf 'END:VCALENDAR|'
	} | sed 's/|/\r\n/g' >t.ics
}

starts_are() {
	rows_are "$1" '.start[5:16]' t.ics "days = ${2:-40}"
}

a_series_keeps_the_time_of_its_own_zone() {
	local name
	for name in America/New_York 'Eastern Standard Time' '"(UTC-05:00) Eastern Time (US & Canada)"' \
		/mozilla.org/20050126_1/America/New_York; do
		write_calendar "DTSTART;TZID=$name:20100104T090000|RRULE:FREQ=WEEKLY;INTERVAL=1;UNTIL=20270329T130000Z"
		starts_are '03-01T15:00|03-08T15:00|03-15T14:00|03-22T14:00|03-29T15:00'
	done
	write_calendar 'DTSTART;TZID=GMT+0530:20270302T090000' 'DTSTART;TZID=UTC-3:20270302T090000'
	starts_are '03-02T04:30|03-02T13:00'
	preamble='BEGIN:VTIMEZONE|TZID:Customized Time Zone|BEGIN:STANDARD|DTSTART:16010101T020000|'
	preamble+='TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD|'
	preamble+='BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|'
	preamble+='RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE|'
	write_calendar 'DTSTART;TZID=Customized Time Zone:20270308T090000|RRULE:FREQ=WEEKLY;COUNT=2'
	starts_are '03-08T15:00|03-15T14:00'
}

times_that_the_clocks_skip_or_repeat() {
	write_calendar 'DTSTART;TZID=Europe/Berlin:20270328T023000' 'DTSTART;TZID=Europe/Berlin:20271031T023000'
	zone=UTC
	starts_are '03-28T01:30|10-31T00:30' 300
}

rules_of_every_kind() {
	write_calendar 'DTSTART:20200131T100000|RRULE:FREQ=MONTHLY'
	starts_are '03-31T10:00|05-31T10:00' 100
	write_calendar 'DTSTART:20200131T100000|RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1'
	starts_are '03-31T10:00|04-30T10:00|05-31T10:00' 100
	write_calendar 'DTSTART:20260106T100000|RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SU;WKST=MO'
	starts_are '03-02T10:00|03-07T10:00|03-16T10:00' 17
	write_calendar 'DTSTART:19900101T003000|RRULE:FREQ=HOURLY;INTERVAL=8'
	starts_are '03-01T08:30|03-01T16:30' 1
	write_calendar 'DTSTART;VALUE=DATE:19600302|RRULE:FREQ=YEARLY|RDATE;VALUE=DATE:20270305,20270302' \
		'DTSTART:20200101T100000|RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30'
	starts_are '03-02|03-05'
	write_calendar 'DTSTART:20270301T100000|RRULE:FREQ=DAILY;COUNT=3|EXRULE:FREQ=WEEKLY;BYDAY=TU' \
		'DTSTART:20270305T100000|RRULE:FREQ=OFTEN'
	starts_are '03-01T10:00|03-03T10:00|03-05T10:00' 2>said
	said 'its rule is invalid: FREQ=OFTEN'
	write_calendar 'DTSTART:20200101T100000|RRULE:FREQ=SECONDLY'
	refused 'limit' t.ics
}

occurrences_are_moved_and_cancelled() {
	write_calendar 'UID:a|RECURRENCE-ID:20270302T090000Z|DTSTART:20270302T150000Z|SEQUENCE:2' \
		'UID:a|DTSTART;TZID=Europe/Berlin:20270301T100000|RRULE:FREQ=DAILY;COUNT=8|EXDATE:20270303T090000Z|EXDATE;VALUE=DATE:20270304' \
		'UID:a|RECURRENCE-ID:20270302T090000Z|DTSTART:20270302T120000Z|SEQUENCE:1' \
		'UID:a|RECURRENCE-ID;TZID=Europe/Berlin:20270305T100000|STATUS:CANCELLED' \
		'UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270307T090000Z|DTSTART:20270307T100000Z' \
		'UID:b|DTSTART:20270301T120000|RRULE:FREQ=DAILY|STATUS:CANCELLED'
	starts_are '03-01T10:00|03-02T16:00|03-06T10:00|03-07T11:00|03-08T11:00'
}

whole_days_are_the_same_in_any_zone() {
	write_calendar 'DTSTART;VALUE=DATE:20270227|DTEND;VALUE=DATE:20270302' 'DTSTART;VALUE=DATE:20270228' \
		'DTSTART;VALUE=DATE:20270307' 'DTSTART;VALUE=DATE:20270308'
	for zone in Pacific/Auckland America/Los_Angeles; do
		rows_are '2027-02-27 2027-03-01|2027-03-07 2027-03-07' '"\(.start) \(.end)"' t.ics
	done
}

private_events_show_no_details() {
	local details='SUMMARY:Dentist|LOCATION:Town|DESCRIPTION:Molar'
	write_calendar "UID:a|DTSTART:20270301T100000|RRULE:FREQ=DAILY;COUNT=2|CLASS:PRIVATE|$details" \
		"UID:a|RECURRENCE-ID:20270302T100000|DTSTART:20270302T110000|$details" \
		"DTSTART:20270303T100000|CLASS:CONFIDENTIAL|$details" "DTSTART:20270304T100000|CLASS:PUBLIC|$details"
	rows_are 'Private|Private|Private|DentistTownMolar' '.title + .location + .description' t.ics
}

events_are_chosen_by_the_clock() {
	write_calendar 'SUMMARY:over|DTSTART:20270301T070000|DTEND:20270301T080000' \
		'SUMMARY:on|DTSTART:20270301T080000|DURATION:PT1H' 'SUMMARY:soon|DTSTART:20270301T080100' \
		'SUMMARY:Caf\xc3| \xa9\, late|DTSTART:20270302T230000'
	printf '%b' "$(<t.ics)" >unescaped && mv unescaped t.ics
	rows_are 'on' .title t.ics 'where = start <= now'
	rows_are 'soon' .title t.ics 'where = start > now' 'where = start = today'
	rows_are 'Café, late' .title t.ics 'where = start = tomorrow'
	truncate -s -16 t.ics
	refused 'cut off' t.ics
}

the_corpus_gives_its_events() {
	need_corpus
	local folder=$VITRINE_CORPUS/calendars name events
	while IFS=$'\t' read -r name date events; do
		rows_are "$events" '"\(.start) \(.title)"' "$folder/$name" 'days = 200'
	done < <(jq -r 'to_entries[] | [.key, .value.date, (.value.events | map(join(" ")) | join("|"))] | @tsv' \
		"$folder/expected.json")
}

run_cases a_series_keeps_the_time_of_its_own_zone times_that_the_clocks_skip_or_repeat \
	rules_of_every_kind occurrences_are_moved_and_cancelled whole_days_are_the_same_in_any_zone \
	private_events_show_no_details events_are_chosen_by_the_clock the_corpus_gives_its_events
