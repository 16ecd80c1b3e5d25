vitrine.ini(5)

# NAME

vitrine.ini - the show file, which says what a sign plays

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
in a show file, *vitrine render* and *vitrine preview* show what it looks like, and
*vitrine reload* puts it on the screen. *vitrine list* prints every key.

A show file is made of these sections:

[[ *[slide* _name_*]*
:[ Something that fills the screen for a time
|  *[layer* _name_*]*
:  Something that lies over slides
|  *[playlist* _name_*]*
:  A list of slides, and when they play
|  *[defaults]*
:  Keys for every slide
|  *[data* _name_*]*
:  Rows from a spreadsheet, a calendar, a feed or JSON
|  *[object* _name_*]*
:  A part of a 3D scene
|  *[music* _name_*]*
:  Sound files that play beside the show
|  *[display]*, *[display* _name_*]*
:  The settings of a screen
|  *[system]*
:  The settings of the machine

## Words used in this page

Source
	What a slide or a layer shows, such as a picture, a text or an effect.

Caption
	A slide's *text*, when the slide has another source too.

Zone
	A layer that plays a playlist of its own.

Canvas
	The area in which a slide and its layers are laid out. It is the screen, the way
	up that a viewer sees it. On a video wall it is the whole wall, and for a slide
	that plays in a zone it is that zone.

Round
	One pass through all the slides of a playlist, or all the files of a folder.

Rule
	A set of days and times, such as _Mon-Fri 9am-5pm_. A rule _applies_ at those
	times. See *RULES*.

Field
	A name in braces within a text, such as _{time}_, that is replaced by a value.

Watched
	Vitrine notices by itself when a watched file changes, without a reload. Media
	are watched. The show file is not.

# SYNTAX

The file is UTF-8 text. A section starts with its heading in brackets, and holds
lines of the form _key_ = _value_. Sections may come in any order.

Vitrine ignores indentation, blank lines, the kind of line end, a byte-order mark,
and quotes around a value. Letter case does not matter in headings, keys, names and
choices. In a key you may write an underscore for a hyphen, and _colour_ for _color_.

A line that starts with ; or # is a comment. A comment can also follow a value. It
then starts with a space and a ;, or with a # that has a space on each side. Put
quotes around a value that contains one of those. The keys *text* and *solid-text*
are different: they show the whole rest of their line, including any quotes and
semicolons.

Each section may appear only once, and so may each key within it. The keys that
may repeat are *text*, *solid-text*, *when*, *on*, *dim*, *where* and *let*.

A file with any mistake is refused as a whole, and the show that is playing goes
on. A media file that is missing or broken does not count as such a mistake.
*vitrine check* reports it, but the rest of the show plays.

## Values

_time_
	A length of time, such as _500ms_, _10s_, _2min_, _1h_ or _1min 30s_. A number
	alone means seconds.

_length_
	Pixels, as in _40px_ or _40_, or a percentage of the canvas, as in _5%_. Positions
	are measured from the top left.

_colour_
	_#rrggbb_, or a basic name such as _red_ or _navy_. In _#rrggbbaa_, the last two
	digits are the opacity, from _00_ to _ff_. The colour _clear_ is fully transparent.

_switch_
	_yes_ or _no_. You may also write _true_ or _false_, _on_ or _off_, or _1_ or _0_.

_number_, _vector_
	Write decimals with a point. A vector is several numbers with spaces between them.

_names_
	Names of sections, with commas between them.

_file_
	A path. One that does not start with a slash starts at the folder of the show file
	or, if the show file is a symbolic link, at the folder of its target. The service
	must be able to read the file, so keep media in _/srv/vitrine_.
