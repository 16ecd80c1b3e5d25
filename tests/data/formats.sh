#!/bin/bash
# What `vitrine data` makes of CSV, JSON, feeds and forecasts, and how it chooses rows.
# shellcheck disable=SC2016 # The dollars are jq's.

# shellcheck source=tests/data/data.sh
. "$VITRINE_SOURCE/tests/data/data.sh"

pairs='to_entries | map("\(.key)=\(.value)") | join(" ")'

csv_is_the_same_however_it_was_saved() {
	local text
	for text in \
		'Dish,Price\nCafé,"3,50"\nBond,007\n' \
		'\xef\xbb\xbfDish;Price\r\nCafé;3,50\r\nBond;007\r\n' \
		'Dish\tPrice\rCafé\t3,50\rBond\t007' \
		'Our menu;;\n;;\nDish;Price;\n;;\nCafé;3,50;\n\nBond;007;\n;;\n' \
		'Tea, cake and more\nDish;Price\nCafé;3,50\nBond;007\n' \
		'sep=|\n Dish | Price \n"Café" | 3,50\nBond|"007"\n' \
		',Menu,\n,Dish,Price\n,Café,"3,50"\n,Bond,007\n'; do
		printf '%b' "$text" >menu.csv
		rows_are 'Dish=Café Price=3,50|Dish=Bond Price=007' "$pairs" menu.csv
	done
	printf 'Dish\tPrice\nCafé\t3,50\n' | tee plain | iconv -t utf-16 >menu.txt
	rows_are 'Dish=Café Price=3,50' "$pairs" menu.txt
	iconv -t windows-1252 plain >menu.txt
	rows_are 'Dish=Café Price=3,50' "$pairs" menu.txt 'encoding = windows-1252'
	refused 'encoding = windows-1252' menu.txt
}

cells_stay_as_typed() {
	printf 'A,A,\n"two\r\nlines","say ""hi""",12" pizza\n=1+1,<b>x</b>\n' >t.csv
	rows_are $'A=two\nlines A 2=say "hi" Column 3=12" pizza|A==1+1 A 2=<b>x</b> Column 3=' "$pairs" t.csv
	printf 'Menu;;Since Monday\nDish;Price;Note\nTea;2;Hot\n' >t.csv
	rows_are 'Dish=Tea Price=2 Note=Hot' "$pairs" t.csv
	printf 'Price\n3,50\n4,20\n' >t.csv
	rows_are '3,50|4,20' .Price t.csv
}

bad_files_are_refused_with_their_cause() {
	printf 'PK\3\4' >menu.csv
	refused 'save it as CSV' menu.csv
	printf 'A,B\n1,2\n3,"4\n' >menu.csv
	refused 'quote in row 3 is never closed' menu.csv
	printf 'Dish,Price\r\nTea,2\r\n\r\nCake,3,50\r\n' >menu.csv
	refused 'row 4 has more cells' menu.csv
	echo '<!DOCTYPE html><title>Sign in</title>' >menu.csv
	refused 'is a web page' menu.csv
	echo '{"error": 500}' >menu.csv
	refused 'is not a table' menu.csv
	: >menu.csv
	refused 'is empty' menu.csv
	refused 'no such file' none.csv
	echo '[{"a": 1}, {"a"' >t.json
	refused 'is not valid JSON' t.json
	echo '<rss><channel><item><title>a</title></item>' >t.xml
	refused 'not a well-formed feed' t.xml
}

the_limits_hold() {
	seq 0 100000 >t.csv
	rows_are 100000 '.["0"]' t.csv 'where = 0 > 99999'
	echo 100001 >>t.csv
	refused 'limit of 100000' t.csv
	seq -s, 257 >t.csv
	refused 'limit of 256' t.csv
	truncate -s 17M t.csv
	refused 'limit of 16 MiB' t.csv
	echo 1 >t.json
	refused 'limit of 100000' t.json 'rows = repeat(1)'
}

rows_are_chosen_and_sorted() {
	printf '%s\n' 'Dish;Section;Price;At' 'Tea;Hot;2,10;9:05' 'Éclair;Cake;12,00;7:30' \
		'Zopf;cake;€ 1.200,50;' 'apple pie;Cake;3;10:00' 'Water;Cold;;8:00' >t.csv
	rows_are 'Éclair|Zopf|apple pie' .Dish t.csv 'where = SECTION = cake'
	rows_are 'Tea|Water' .Dish t.csv 'where = Section = Hot' 'where = Section = Cold'
	rows_are 'apple pie' .Dish t.csv 'where = Section != Hot' 'where = Price < 10'
	rows_are 'Éclair' .Dish t.csv 'where = Dish contains éCL'
	rows_are 'Water' .Dish t.csv 'where = Price ='
	rows_are 'apple pie|Éclair|Tea|Water|Zopf' .Dish t.csv 'sort = dish'
	rows_are 'Zopf|Éclair|apple pie|Tea|Water' .Dish t.csv 'sort = Price descending'
	rows_are 'Zopf|Éclair' .Dish t.csv 'sort = Section, -Price' 'limit = 2'
	rows_are 'Water|Tea|apple pie' .Dish t.csv 'where = At >= now' 'sort = At'
	refused "did you mean 'Price'" t.csv 'sort = Prise'
	printf '%s\n' N 1.2E+03 5 2.5e-01 12E3 >t.csv
	rows_are '2.5e-01|5|1.2E+03|12E3' .N t.csv 'sort = N'
}

dates_in_another_form_are_named() {
	local form
	for form in 02/03/2027 2.3.27 '2 Mar 2027' 46448; do
		printf 'Dish,Until\nTea,\nPie,%s\n' "$form" >t.csv
		refused "'$form' in the column Until is not a date" t.csv 'where = Until >= today'
	done
	printf 'Jam,2027-03-02\n' >>t.csv
	rows_are Jam .Dish t.csv 'where = Until >= today' 2>warning
	grep -q "'46448' in the column Until" warning
}

json_goes_through_its_filter() {
	echo '{"list": [{"n": 1.5, "stop": {"name": "A"}, "via": ["x", "y"]}, {"n": null, "on": true}]}' >t.json
	local all='n=1.5 stop.name=A via=x, y on=|n= stop.name= via= on=true'
	rows_are "$all" "$pairs" t.json 'rows = .list[]'
	rows_are "$all" "$pairs" t.json 'rows = .list'
	rows_are 'x|y' .value t.json 'rows = .list[0].via[]'
	rows_are '' . t.json 'rows = .list[] | select(.n == 9)'
	rows_are "$(TZ=$zone date -d "$date" +%s)" .value t.json 'rows = now'
	rows_are '1.5|' .n t.json 'rows = .list' 'where = cancelled != true'
	rows_are '|' .value t.json 'rows = nan, infinite'
	refused 'Cannot iterate over null' t.json 'rows = .other[]'
	refused 'syntax error' t.json 'rows = .list['
}

a_filter_reaches_neither_files_nor_the_environment() {
	echo '"hush"' | tee t.json >secret.json
	echo 'def secret: "hush";' | tee .jq >secret.jq
	export HOME=$PWD SECRET=hush
	rows_are '0|0|0' .value t.json 'rows = env, $ENV | length), (env | length'
	refused 'secret/0 is not defined' t.json 'rows = secret'
	refused 'syntax error' t.json "rows = include \"secret\" {search: \"$PWD\"}; secret"
	refused 'syntax error' t.json 'rows = import "secret" as $s; $s'
	refused 'cannot read files' t.json 'rows = "secret" | modulemeta'
}

feeds_become_plain_text() {
	echo hush >secret
	cat >t.xml <<-XML
		<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY s SYSTEM "file://$PWD/secret">]>
		<rss xmlns:m="http://search.yahoo.com/mrss/"><channel><link>http://news.test/a/</link>
		<item><m:title>no</m:title><title>Q&A: 1 &lt; 2&nbsp;&s;</title><link>one</link>
		<description><![CDATA[<p>It&rsquo;s <b>so</b></p><script>x</script><p>1 < 2<img src="/i.png"></p>]]></description>
		<pubDate>Mon, 1 Mar 2027 02:00:00 EST</pubDate></item>
		<item><title>&lt;i&gt;Two&lt;/i&gt; &amp;amp; more</title><enclosure url="a.mp3" type="audio/mpeg"/>
		<m:content url="s.jpg" width="90"/><m:content url="l.jpg" width="900"/></item>
		</channel></rss>
	XML
	rows_are $'Q&A: 1 < 2\xc2\xa0&s;|Two & more' .title t.xml
	rows_are "It’s so 1 < 2|" .summary t.xml
	rows_are 'http://news.test/a/one 2027-03-01T08:00:00| ' '"\(.link) \(.date)"' t.xml
	rows_are 'http://news.test/i.png|http://news.test/a/l.jpg' .image t.xml
	cat >t.xml <<-XML
		<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>The &lt;b&gt; tag</title>
		<link rel="edit" href="no"/><link href="http://news.test/1"/><updated>2027-07-01T10:00:00.5-02:00</updated>
		<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">a<br/>b</div></content></entry></feed>
	XML
	rows_are 'title=The <b> tag summary=a b link=http://news.test/1 date=2027-07-01T14:00:00 image=' "$pairs" t.xml
}

the_corpus_of_feeds_gives_its_titles() {
	need_corpus
	local feeds=$VITRINE_CORPUS/feeds name
	for name in $(jq -r 'keys[]' "$feeds/expected.json"); do
		rows_are "$(jq -r --arg n "$name" '.[$n] | join("|")' "$feeds/expected.json")" .title "$feeds/$name"
	done
}

a_forecast_gives_now_and_each_day() {
	jq -n '{properties: {meta: {units: {air_temperature: "celsius"}}, timeseries: [range(8) | {
		time: (1803859200 + . * 21600 | todate),
		data: {instant: {details: {air_temperature: (. - 1.4), wind_speed: 2.6}},
			next_6_hours: {details: {precipitation_amount: 0.6}, summary: {symbol_code:
				(if . == 5 then "lightssnowshowersandthunder_day" else "partlycloudy_day" end)}}}}]}}' >t.json
	touch -d 2027-03-01 t.json
	zone=UTC
	rows_are '2027-03-01T06:00:00 0 -1 2 0.6 3|2027-03-01 2 -1 2 2.4 3|2027-03-02 6 3 6 1.9 3' \
		'[.date, .temperature, .low, .high, .rain, .wind] | join(" ")' t.json
	rows_are 'Partly cloudy|Partly cloudy|Light snow showers and thunder' .summary t.json
	rows_are '31|35' .temperature t.json 'units = imperial' 'days = 1'
	date=2027-03-02
	rows_are '2027-03-02T00:00:00|2027-03-02' .date t.json
	date=2027-04-01
	rows_are '' .date t.json
	touch -d 2027-03-20 t.json
	rows_are '2027-03-01T00:00:00|2027-03-01|2027-03-02' .date t.json
}

the_saved_forecast_agrees_with_jq() {
	need_corpus
	local reply=$VITRINE_CORPUS/weather/met-norway.json
	zone=UTC date='2026-02-06 21:30'
	rows_are "$(jq -r '[.properties.timeseries[] | select(.time | startswith("2026-02-08")).data] |
		map(.instant.details.air_temperature) as $t | "\($t | min | round) \($t | max | round)"' "$reply")" \
		'"\(.low) \(.high)"' "$reply" 'where = date = 2026-02-08'
	rows_are '-6 snow 0.5' '"\(.temperature) \(.symbol) \(.rain)"' "$reply" 'limit = 1'
}

old_files_have_no_rows() {
	printf 'A\n1\n' >t.csv
	touch -d '2027-03-01 06:56' t.csv
	rows_are 1 .A t.csv 'max-age = 5min'
	rows_are '' .A t.csv 'max-age = 3min'
}

run_cases csv_is_the_same_however_it_was_saved cells_stay_as_typed \
	bad_files_are_refused_with_their_cause the_limits_hold rows_are_chosen_and_sorted \
	dates_in_another_form_are_named \
	json_goes_through_its_filter a_filter_reaches_neither_files_nor_the_environment \
	feeds_become_plain_text the_corpus_of_feeds_gives_its_titles a_forecast_gives_now_and_each_day \
	the_saved_forecast_agrees_with_jq old_files_have_no_rows
