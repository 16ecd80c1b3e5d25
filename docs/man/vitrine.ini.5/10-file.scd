vitrine.ini(5)

# NAME

vitrine.ini - the show that vitrine plays

# DESCRIPTION

One file, normally _/etc/vitrine/vitrine.ini_, says what the screen shows and
when. This is a whole show:

```
[slide welcome]
effect = tunnel
text = Welcome to the café

[slide offers]
image = /srv/vitrine/offers
```

Its slides play in turn, for ten seconds each. *vitrine check* finds the mistakes
in a file, *vitrine render* and *vitrine preview* show what it looks like, and
*vitrine reload* puts it on the screen. *vitrine list* prints every key.

[[ *[slide* _name_*]*
:[ something to show, for a time
|  *[layer* _name_*]*
:  something that lies over slides
|  *[playlist* _name_*]*
:  which slides play, and when
|  *[defaults]*
:  keys for every slide
|  *[data* _name_*]*
:  rows from a spreadsheet, a calendar, a feed or JSON
|  *[object* _name_*]*
:  a part of a 3D scene
|  *[music* _name_*]*
:  sound files that play beside the show
|  *[display]*, *[display* _name_*]*
:  a screen
|  *[system]*
:  the machine

# SYNTAX

The file is UTF-8. A section starts with its heading in brackets, and holds lines
of the form _key_ = _value_. Sections may come in any order.

These make no difference: a byte-order mark, the kind of line end, indentation,
blank lines, letter case in section words, keys, names and choices, an
underscore for a hyphen in a key, _colour_ for _color_, and quotes around a value.

A line that starts with ; or # is a comment. So is what follows a value after a
space and ; or after a # between spaces, unless that is inside quotes. *text*
alone keeps its whole line, quotes and all.

A section or a key may be given only once, except that *when*, *on* and *text*
may repeat. A file with any mistake is refused as a whole, and the show that is
playing goes on. A missing or broken media file is no such mistake: it fails
*vitrine check*, but otherwise only costs its slide.

## Values

_time_
	_500ms_, _10s_, _2min_, _1h_, _1min 30s_, or a bare number of seconds.

_length_
	_40px_, a bare number of pixels, or _5%_ of the picture as it is seen: of the whole
	wall if there is one, and of the zone inside a zone. Positions count from the top
	left.

_colour_
	_#rrggbb_, _#rrggbbaa_, or a basic name such as _red_, _navy_ or _clear_.

_switch_
	_yes_ or _no_, _true_ or _false_, _on_ or _off_, _1_ or _0_.

_number_, _vector_
	Decimals take a point. A vector is numbers separated by spaces.

_names_
	Names of sections, separated by commas.

_file_
	A path, relative to this file or, if this file is a symbolic link, to its target.
	The service must be able to read it; _/srv/vitrine_ is there for the purpose.
