# TABLES

*table* = _file_ | _address_ | data:_name_
	A source that shows rows as a board, such as a menu or a list of departures. It needs
	no other key. It also takes *encoding*, and the keys *rows*, *where*, *sort* and
	*limit* of *DATA*.

	The type is as large as fits. If it would have to be smaller than *min-size*, the rows
	go on further pages. Numbers are aligned to the right. A long cell wraps to three
	lines, and is then cut short with an ellipsis. A table in a language that reads from
	right to left is mirrored.

*columns* = _text_ | _text_ ...
	What each of up to 16 columns holds, with bars between them, as in
	_{Dish} | {Price} €_ or _{start:%H:%M} | {title}_. You may also just list the names of
	columns, as in _Dish, Price_. A cell stays empty if all its fields are empty.

	By default, a CSV or JSON table shows all its columns. If it has three or more, some
	names are special. A column _Section_ or _Category_ becomes the *group*, a column
	_Description_, _Note_ or _Notes_ becomes the *note*, and a column _Badge_ becomes the
	*badge*.

	By default, a calendar shows times, titles and places under each day. A news feed shows
	headlines and summaries, and a forecast shows symbols and temperatures.

*note* = _text_ | none
	A smaller line under each row, such as _{Description}_. It wraps to two lines.

*badge* = _text_ | none
	A label beside each row's name, such as _{Diet}_. It is left out where it is empty.

*group* = _text_ | none
	Gathers the rows under headings, such as _{Section}_. The groups come in the order of
	their first rows. A group that runs on to another page has its heading again there.

	In a CSV file, you need to fill in only the first row of each group, because an empty
	cell stands for the one above it. That does not work together with *where* or *sort*.

*heading* = yes | no | _title_ | _label_ | _label_ ...
	What stands above the rows on every page. _yes_ shows the names of the columns. You
	may instead give one title, or a label for each column with bars between them.
	Default: _yes_ for CSV and JSON without *columns*, and otherwise _no_.

*column-align* = left | center | right | auto ...
	How each column is aligned. Give one word for each. Default: _auto_.

*leaders* = yes | no
	Whether dots lead from each name to the next column, in place of lines between the
	rows. Default: _yes_ for a list of names and numbers.

*empty* = _text_
	What to show while there are no rows. Without this key, the slide is skipped, or the
	layer shows nothing.

*size* = _length_
	The largest size of the type. Default: _6.5%_ on a slide, and _5%_ in a layer.

*min-size* = _length_
	The smallest size of the type. Vitrine goes below it only if the columns, or a single
	row, would not fit otherwise, and *vitrine check* then warns. Default: _3.5%_.

*size-group* = _name_
	Give several layers the same name here, and their tables match. They all take the
	smallest of their type sizes, and the closest of their spacings.

*panes* = _number_
	How many lists stand side by side on a page, up to 4. The rows run on from each list
	into the next. Default: one, or more if that gives a wide area larger type or fewer
	pages.

*page-time* = _time_
	How long each page shows. Default: _10s_, or a little more on a longer slide, so that
	the last page ends when the slide does.

	A slide lasts until its table, and every table that has begun in its layers and zones,
	has shown all its pages, even if its *duration* is shorter. The exception is a layer
	that every slide has, in a show of two slides or more. That layer stays up and turns
	its pages by itself. In a zone, this holds for the first round of a playlist that is
	not shuffled.

*text-color* = _colour_
	The colour of the text. Default: white, or nearly black on a light *background*.

*accent-color* = _colour_
	The colour of prices, headings and badges. Default: amber, or rust beside dark text.

*vertical-align* = middle | top | bottom
	Where a table lies if it does not fill its area. Default: _middle_ on a slide, and
	_top_ in a layer.

*font*, *line-spacing* and *letter-spacing* work as they do for *TEXT*, except that the
default font is not bold. A table has no *backing*. To make one readable over a picture,
give its layer a *background* such as _#000000b0_.

## Weather symbols

If a column named _symbol_ holds one of MET Norway's codes, such as _partlycloudy_day_,
its field is drawn as a picture, at the size of the type. That works in a table and in
any text. For one large symbol, give a layer _text = {weather.symbol}_ and _size = 30%_.

*credit* = yes | no
	Whether a table or a text that shows MET Norway's data has a small line that says so.
	The licence of the data requires that line, so turn it off only if another layer of
	the slide shows it. Default: _yes_.
