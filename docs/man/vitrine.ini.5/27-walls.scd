# WALLS

A wall is several screens that each show their own part of one large canvas. These
keys belong in *[display]*.

*host* = _name_
	Only the machine with this host name uses the section, so one show file can serve
	many machines. A machine for which there is no section shows the whole canvas.

*wall* = _columns_x_rows_
	How many screens the wall has across and down, up to 16 each way. Count them as a
	viewer sees them. After any *rotate*, they must all have the same size in pixels.
	Default: _1x1_.

*tile* = _column_ _row_
	Which of those screens this is. The top left one is _1 1_. Default: _1 1_.

*bezel* = _length_ [_length_]
	The whole gap from the last pixel of one screen to the first pixel of the next. With
	two lengths, the first is between columns and the second between rows. Whatever
	falls in a gap is not shown. Default: _0_.

This key belongs in *[system]*.

*sync* = off | clock
	With _clock_, the place in the show depends only on the time. Machines that have the
	same files and the same time therefore show the same frame, and a machine that starts
	late joins in the middle of the show. Default: _off_.

	When a rule brings another playlist, that starts at once with its first slide,
	whatever its *start* says. If a file is broken, the slide before it stays on for as
	long as the file would have played. After a pause, or a slide that a command asked
	for, the machine falls back in step. Until the time is trusted, the show plays as it
	does with _off_.
