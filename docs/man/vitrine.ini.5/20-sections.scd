# SLIDES

A slide has one source, which is one of the keys *image*, *video*, *text*,
*text-file*, *table*, *qr*, *color*, *effect*, *model*, *solid-text* and *objects*. Each
source has further keys, which the chapters below describe. Beside another source,
*text* is a caption.

A slide may also have no source, and only layers. It is then skipped while none of
its layers is due to show.

*duration* = _time_ | forever
	How long the slide plays, from 100 ms to 24 hours. With _forever_, it plays until a
	touch, a key press, a command or a rule ends it. Under *sync = clock*, _forever_
	counts as one day. Default: _10s_, or the length of a video.

*transition-time* = _time_
	How long the slide takes to come in; see *TRANSITIONS*. This is part of its
	*duration*, and is shortened if it would not fit. Default: _1s_.

*layers* = _names_ | none
	The layers that lie over the slide, with later ones on top. They replace the layers
	of *[defaults]*. To keep those and add more, start with a plus, as in
	_+price, logo_.

*when* = _rule_
	When the slide may play. At other times it is skipped. Default: always.

*key* = _name_
	A key on a keyboard or a remote control that plays this slide once, after which the
	show goes on. Give a letter, a digit, _f1_ to _f24_, a name such as _enter_, _red_
	or _btn-0_, or any key's number, as in _code:148_. The slide then plays at no other
	time, unless a playlist lists it.

*background* = _colours_
	What lies under the source. Two to eight colours, with commas between them, make a
	gradient. Default: _black_, or _white_ under a dark drawing that has a transparent
	background.

*gradient* = _degrees_ | radial
	Which way those colours run. _0_ is upward, _90_ is to the right, and _radial_ is
	from the centre to the corners. Default: _180_, which is downward.

*padding* = _lengths_
	Room between the edges and the source, in which the background shows. One length
	sets all four sides. With two, the first is for the top and bottom, and the second
	for the left and right. Four go clockwise from the top. A percentage is of the
	canvas's shorter side.

	Default: _0_. Text and tables have _5%_ on a slide and _2%_ in a layer, with less at
	the top and bottom of a shallow area.

The first slide appears without a transition. During any later transition, the slide
that is leaving keeps moving. If a show has only one slide, that simply goes on.

If the next slide has not loaded in time, the present one stays on the screen. Once a
slide has been loading for three seconds, it is skipped until it is ready. The first slide
after a start is given ten seconds.

## [defaults]

*[defaults]* may hold any key of a slide except a source. Each applies to every slide
that can have that key and does not set it. There are three exceptions: its
*duration* does not apply to videos, its *texture* does not replace a model's own,
and its *layers* do not show inside zones.

# LAYERS AND ZONES

A layer shows on the slides that name it in *layers*. It has one source, with all the
keys of that source, or else a *playlist*. A layer with neither, but with a
*background* or a *border*, is a plain panel.

If two slides in a row have the same layer, it stays in place and keeps playing while
they change. A layer that shows a folder also takes *duration* and the keys of
transitions.

*playlist* = _names_
	Makes the layer a zone. The zone chooses among these playlists in the way that
	*PLAYLISTS* describes, and they never play on the whole screen.

*area* = _place_ | _x_ _y_ _width_ _height_
	Where the layer lies. Give four lengths, such as _5% 20% 90% 75%_, or one of these
	places. Default: _full_.

	_full_: the whole canvas.++
_center_: the middle, half as wide and half as high as the canvas.++
_left_, _right_: a column, a quarter as wide as the canvas.++
_top_, _bottom_: a strip for one line, as high as 11% of the canvas's shorter side.++
_top-left_, _top-right_, _bottom-left_, _bottom-right_: a box for a logo or a clock, 36% of the shorter side wide and 16% high.

*portrait-area* = _place_ | _x_ _y_ _width_ _height_
	The area to use instead when the canvas is taller than it is wide. With this, one
	show file suits both wide and upright screens. Default: the same as *area*.

*opacity* = _percentage_
	How much the layer hides what is below it. Default: _100%_.

*when* = _rule_
	When the layer shows. It starts from its beginning each time. Default: always.

*background* = _colours_
	Fills the layer's area. This key, *gradient* and *padding* work as they do for a
	slide. Default: _clear_.

*radius* = _length_
	Rounds the corners of the layer and of whatever is in it. Default: _0_.

*border* = _length_ _colour_ | none
	Draws a line just inside the layer's edge. The padding lies inside that line. If you
	leave out the length it is _0.2%_, and if you leave out the colour it is _white_.
	Default: _none_.

# PLAYLISTS

A show needs no playlist. Without one, its slides play in the order of the file.

*slides* = _names_
	The slides that the playlist plays. A slide may be listed more than once.

*when* = _rule_
	When the playlist takes over the screen.

*order* = listed | shuffle
	_shuffle_ plays each entry once in every round, in an order that differs from round
	to round and from day to day. Default: _listed_.

*start* = now | after-slide
	Whether the playlist interrupts the slide that is on the screen, or lets it finish.
	Default: _now_.

The screen plays the first of these that has something to show. Among several
playlists of one kind, the first in the file wins.

. A playlist whose *when* applies.
. A playlist without *when*.
. The slides that no playlist lists.

If the rules leave nothing to play, the screen shows the *background* of *[defaults]*.
If they leave only slides whose files are broken or missing, the last frame stays for
a minute. The *standby* slide then shows until a file is repaired.

*vitrine plan* prints what will play. *vitrine check* warns of a playlist that has
expired or can never play.

# RULES

A rule is made of days, times and dates, in any order, followed by any exceptions.
It applies when all of its parts do. To give alternatives, repeat the key.

```
when = Mon-Fri 11:30-14:00
when = Sat,Sun 9am-noon, 2pm-5pm
when = Fri 22:00-02:00
when = 12-24..01-06
when = Mon-Sat 07:00-16:00 except 12-25, 2027-04-02..2027-04-05
```

Days
	_Mon_, _monday_, _Mon-Fri_, _Sat,Sun_, _weekdays_, _weekends_ or _daily_.

Times
	Ranges of local time, such as _09:00-17:30_, _9am-5pm_ or _18:00-24:00_. A range
	stops applying at the moment that it ends. One that could end in either the morning
	or the evening, such as _9:00-5:30_, is refused.

	A range may run past midnight. The rule's days, dates and exceptions then refer to
	the day on which the range starts.

	On the night when clocks go back, a range within the repeated hour applies twice.
	When they go forward, a range within the skipped hour does not apply.

Dates
	One day, such as _2026-12-01_, or a day of every year with the month first, such as
	_12-24_. Two dates with _.._ between them are a range, which includes both. A date
	that could be read in two ways, such as _03/04/2027_, is refused.

	A range with a year may be open at one end. Write _from 2027-01-04_ or
	_2027-01-04.._, and _until 2027-01-14_ or _..2027-01-14_.

Exceptions
	The word _except_, followed by dates or days.

No rule applies until the machine knows the time. See *clock* under *THE SYSTEM*.
