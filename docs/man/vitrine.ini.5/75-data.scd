# DATA

A *[data* _name_*]* section reads a CSV file, JSON, a calendar, a news feed or a weather
forecast. Each becomes rows of text under named columns, which *vitrine data* prints.
This needs the package *vitrine-data*.

```
[data menu]
source = menu.csv
where = Section = Coffee
sort = Price

[slide cheapest]
text = {menu.Dish} for only {menu.Price}
requires = menu
```

The file is watched. If it becomes malformed, its last good rows stay until it is
repaired or Vitrine restarts. The same goes for a CSV file that loses a column which *where*
or *sort* needs, except that a web address with *max-age* then has no rows. If the file is
deleted, there are no rows.

*source* = _file_ | _address_
	Where the rows come from. *max-age* also works for a file, which then has no rows
	once that time has passed since it was last written.

*weather* = _latitude_ _longitude_
	Use this in place of *source* for MET Norway's forecast, as in _59.91 10.75_. South
	and west are negative.

*format* = auto | csv | json | ics | rss | weather
	What the source holds. _auto_ goes by the extension, the server's content type, or
	else the start of the file. _rss_ includes Atom. A file that is not UTF-8 also needs
	*encoding*. Default: _auto_.

	_weather_ is a saved reply from MET Norway. If that was already out of date when the
	file was written, it counts as a sample, and always shows its first hour.

*rows* = _filter_
	For JSON, a *jq*(1) filter that gives one object for each row, or one array of such
	objects. The filter cannot read files or the environment. Its _now_ is the show's
	time, to the minute. Default: the whole document.

*days* = _number_
	How many days ahead a calendar or a forecast looks. A calendar gives the events that
	have not ended, and that start before midnight that many days from now. Default: _7_.

*units* = metric | imperial
	The units of a forecast. _metric_ is °C, mm and m/s, and _imperial_ is °F, inches and
	mph. Default: _metric_.

*where* = _column_ _comparison_ _value_
	Keeps only the rows that pass this test. The comparisons are *=*, *!=*, *<*, *<=*, *>*,
	*>=*, *contains* and *lacks*. Letter case does not matter, and the value may be empty.
	Numbers, times of day and dates such as _2027-03-01_ are compared by their value. The
	value may also be _now_, _today_, _tomorrow_ or _yesterday_.

	If you compare a column with a date or a time, a row whose cell is in another form, such
	as _01/03/2027_, is left out with a warning. If all the cells are like that, the file
	counts as malformed.

	If you repeat the key, a row must pass every test. The exception is several tests of
	one column with *=*, of which it need pass only one.

*sort* = _column_ [descending], ...
	Sorts the rows by these columns. Numbers and dates go by their value, and empty cells
	come last.

*limit* = _number_
	The most rows to keep, after *where* and *sort*.

## Columns

CSV
	The columns are named by the file's header row.

JSON
	Each member of a row is a column. The members of an object within a row get names
	such as _stop.name_. A row that is a plain value has the one column _value_.

A calendar
	_start_, _end_, _title_, _location_ and _description_. Events come in the order in
	which they start. A private event has the title "Private", and no details.

A news feed
	_title_, _summary_, _link_, _date_ and _image_. Items come in the feed's order.

A forecast
	_date_, _temperature_, _low_, _high_, _rain_, _wind_, _summary_ and _symbol_. The first
	row is the weather now. After it comes a row for each day, starting with today.

The dates in calendars, feeds and forecasts are in local time, in the form
_2027-03-01T09:00:00_, or _2027-03-01_ for a whole day. If an event takes whole days, its
_end_ is the last of them.

## Data in text

In *text*, *solid-text*, *qr*, *image* and a text file, a field such as _{menu.Dish}_ is
the column _Dish_ in the first row of *[data menu]*. _{menu.\*.Dish}_ is that column in
every row, and repeats its line of text once for each row. A line is left out if all its
fields are empty. A value is always shown as it is, even if it looks like markup or like
another field.

A date may be followed by a format of *strftime*(3), as in _{rooms.start:%H:%M}_. That
works for dates in the form above, and for seconds or milliseconds since 1970. For a
whole day, the time is left out.

*each* = data:_name_
	In a slide, this plays the slide once for each row, and skips it while there are no
	rows. A field such as _{Dish}_ is then that row's value, both in the slide and in the
	layers that the slide itself lists. If a column has the name of a built-in field, such
	as _date_, the column wins.

	With _image = {Photo}_, the value is a web address, or a file in the same folder as
	the data's file. With _image = photos/{Code}.jpg_, it names a file in the show's folder
	_photos_. A value can never lead out of that folder. A row whose picture is missing
	plays without it.

*requires* = _names_
	In a slide, a layer or a playlist, this lets it show only while all of these *[data]*
	sections have rows. Such a playlist takes over the screen as one with *when* does.

## Limits of data

A source may have up to 16 MiB, 100,000 rows, 256 columns and a million cells. A cell is
cut off at 8 KiB. A filter may run for 5 seconds.
