# WALLS

A wall is several screens that each show their part of one large picture. These
keys stand in *[display]*.

*host* = _name_
	The section applies only on the machine with that host name, so that one file
	serves many. A machine on which no section applies shows the whole picture.

*wall* = _columns_x_rows_
	How many screens the wall has, up to 16 each way, counted as they hang. All must
	have the same size once they are turned. Default: _1x1_.

*tile* = _column_ _row_
	Which one this is, from _1 1_ at the top left. Default: _1 1_.

*bezel* = _length_ [_length_]
	The whole gap from one screen's picture to the next; with two lengths, between
	columns and between rows. What falls in a gap is not shown. Default: _0_.

This one stands in *[system]*.

*sync* = off | clock
	With _clock_, the place in the show depends only on the time, so machines that have
	the same files and the same time show the same frame. A machine joins the show
	midway. When the rules change what plays, the playlist starts at its top, whatever
	its *start*. A broken file keeps its time, and the slide before it stays on. After
	a pause, or a slide that a command brought, the machine falls back in step. Until
	the clock is trusted the show runs free. Default: _off_.
