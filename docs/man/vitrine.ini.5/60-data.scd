# DATA

A *[data* _NAME_*]* section reads a spreadsheet's CSV, JSON, a calendar, a news
feed or a weather forecast as rows of text under named columns. This needs the
package vitrine-data. *vitrine data* prints the rows.

```
[data menu]
source = menu.csv
where = Section = Coffee
sort = Price

[slide cheapest]
text = {menu.Dish} for only {menu.Price}
requires = menu
```

A file is followed, and a change repaints only what shows it. While a file is
malformed, its last good rows stay; once it is removed, there are none.

*source* = _path_
	A file or an address. With *max-age*, a file has no rows once it was last
	written that long ago.

*weather* = _latitude_ _longitude_
	In place of *source*: MET Norway's forecast for that place, such as
	*59.91 10.75*. South and west are negative.

*format* = *auto*|*csv*|*json*|*ics*|*rss*|*weather*
	*rss* includes Atom, and *weather* is a saved reply of MET Norway. *auto*,
	the default, goes by the extension, the content type, or else how the file
	starts. A file that is not UTF-8 needs *encoding*.

*rows* = _filter_
	For JSON: a *jq*(1) filter that gives an object for each row, or one array
	of them. The default is the whole document. The filter cannot read files or
	the environment, and its *now* is the show's time, to the minute.

*days* = _number_
	A calendar gives the events that have not ended and that start before
	midnight so many days on, and a forecast as many days. The default is 7.

*units* = *metric*|*imperial*
	Of a forecast: °C, mm and m/s, which is the default, or °F, inches and mph.

*where* = _column_ _comparison_ _value_
	Keeps only those rows. The comparisons are *=*, *!=*, *<*, *<=*, *>*, *>=*,
	*contains* and *lacks*. Case does not matter, and the value may be empty.
	Numbers, ISO dates and times of day are compared as such, and the value may
	be *now*, *today*, *tomorrow* or *yesterday*. The key may repeat. All must
	then hold, but of several *=* for one column, only one.

*sort* = _column_ [*descending*], ...
	Numbers and dates go by their value, and empty cells come last.

*limit* = _number_
	The most rows, after *where* and *sort*.

## Columns

CSV has the names in its header. The members of JSON objects within a row become
columns such as *stop.name*, and a row that is a plain value has the column
*value*. The others are:

- A calendar: *start*, *end*, *title*, *location* and *description*, in order of
  start. A private event has the title "Private", and no details.
- A feed: *title*, *summary*, *link*, *date* and *image*, in the feed's order.
- A forecast: *date*, *temperature*, *low*, *high*, *rain*, *wind*, *summary* and
  *symbol*. The first row is now, and then there is one for each day from today.

Their dates are local, as 2027-03-01T09:00:00, or 2027-03-01 for a whole day. The
*end* of whole days is the last of them.

## Data in text

In *text*, a text file, *solid-text*, *qr* and *image*, *{*_NAME_*.*_column_*}* is
that cell of the first row. *{*_NAME_*.\*.*_column_*}* is every row's, as lines;
several of those in one line repeat the line for each row. A line whose fields
are all empty is left out. A value is never taken for markup or for a field.

A date takes a format of *strftime*(3), as in *{rooms.start:%H:%M}*. This works
for ISO dates, and for seconds or milliseconds since 1970. A whole day leaves the
time out.

*each* = *data:*_NAME_
	In a slide: plays it once for each row, and skips it while there are none.
	*{*_column_*}* is that row's cell, in the slide and in the layers that it
	lists itself. A column comes before a built-in field of the same name.

	*image = {Photo}* names a file in the folder of the data's file, or an
	address. *image = photos/{Code}.jpg* names one in that folder of the show.
	A value cannot lead out of the folder. A row whose picture is missing plays
	without it.

*requires* = _NAME_, ...
	In a slide, layer or playlist: only while all of that data has rows. Such a
	playlist takes over as one with *when* does.

## Limits of data

A source may have 16 MiB, 100,000 rows, 256 columns and a million cells. A cell
is cut at 8 KiB. A filter may run for 5 seconds.

