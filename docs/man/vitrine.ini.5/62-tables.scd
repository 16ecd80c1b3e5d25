# TABLES

*table* = _file_ | _address_ | data:_name_
	A source that sets rows as a board. It needs no other key, and takes *encoding*,
	*rows*, *where*, *sort* and *limit* as under *DATA*.

	Figures go to the right, and a table whose rows read from right to left is mirrored.
	A long cell wraps to three lines and then ends in an ellipsis. The type is as large
	as fits; below *min-size* the rows go on further pages.

*columns* = _text_ | _text_ ...
	What each of up to 16 columns holds, as in _{Dish} | {Price} €_ or
	_{start:%H:%M} | {title}_. A name alone, as in _Dish, Price_, is that column. A cell
	whose fields are all empty stays empty.

	By default a CSV or JSON table shows all its columns. If it has three or more, one
	named _Section_ or _Category_ is the *group*, _Description_, _Note_ or _Notes_ the
	*note*, and _Badge_ the *badge*. A calendar shows times, titles and places under each
	day, a feed its headlines and summaries, and the weather its symbols and
	temperatures.

*note* = _text_ | none
	A smaller line under each row, such as _{Description}_. It wraps to two lines.

*badge* = _text_ | none
	A label beside each row's name, in the rows where it is not empty.

*group* = _text_ | none
	Gathers the rows under headings, in the order in which each first comes. In a CSV
	file without *where* or *sort*, an empty cell stands for the one above it. A group
	that runs on to another page has its heading again.

*heading* = yes | no | _label_ | _label_ ... | _title_
	What stands over the rows of every page: the names of the columns, nothing, a label
	for each column with bars between, or one title. Default: _yes_ for CSV and JSON
	without *columns*; otherwise _no_.

*column-align* = left | center | right | auto ...
	One word for each column. Default: _auto_.

*leaders* = yes | no
	Dots that lead from words to the next column, in place of rules between the rows.
	Default: _yes_ for a list of names and figures.

*empty* = _text_
	What shows while there are no rows. Without it a slide is skipped, and a layer shows
	nothing.

*size* = _length_
	The largest size of the type. Default: _6.5%_ on a slide, _5%_ in a layer.

*min-size* = _length_
	The smallest. Type is smaller still only where the columns, or a single row, would
	not fit otherwise; *vitrine check* warns of that. Default: _3.5%_.

*size-group* = _name_
	Layers whose tables have the same name here share the smallest of their sizes, and
	the closest of their spacings.

*panes* = _number_
	How many lists stand side by side on a page, up to 4; the rows run on from each into
	the next. Default: one, or more where a wide area would otherwise need small type or
	more pages.

*page-time* = _time_
	How long each page shows. A slide lasts until its table, and those of its own layers,
	have shown every page, even if its *duration* is shorter. Default: _10s_, or on a
	longer slide a little more, so that the last page ends with it.

*text-color* = _colour_
	Default: white, or nearly black on a light *background*.

*accent-color* = _colour_
	Of prices, headings and badges. Default: amber, or rust beside dark text.

*vertical-align* = middle | top | bottom
	Where a short table lies. Default: _middle_ on a slide, _top_ in a layer.

*font*, *line-spacing* and *letter-spacing* are as for *TEXT*, but the default font is not
bold. A table has no *backing*: over a picture, give it a *background* such as _#000000b0_.

## Weather symbols

The field of a column named _symbol_ is drawn as a picture, at the size of the type, if it
holds one of MET Norway's codes, such as _partlycloudy_day_. That works in a table and in
any text: a layer with _text = {weather.symbol}_ and _size = 30%_ is one large symbol.

*credit* = yes | no
	A table or a text that shows MET Norway's data has a small line that says so, as the
	licence of the data requires. Turn it off only where another layer of the slide shows
	it. Default: _yes_.

