# SLIDES

A slide has one source, or only layers. The sources are *effect*, *image*,
*video*, *text*, *text-file*, *model*, *objects*, *color*, *qr* and *table*; each has keys
of its own, in the chapters below. *text* beside another source is its caption.
A slide of only layers is skipped while the *when* of none of them holds.

*duration* = _time_ | forever
	How long it plays, from 100 ms to 24 hours. _forever_ lasts until a tap, a key, a
	command or a rule ends it; under *sync = clock* it counts as a day. Default: _10s_, or
	a video's length.

*transition-time* = _time_
	How long its *transition* takes; it is cut to the duration. Default: _1s_.

*layers* = _names_ | none
	What lies over it, later ones on top. With a plus before the names, as in
	_+price, logo_, they lie over those of *[defaults]* rather than replace them.

*when* = _rule_
	When it may play; at other times it is skipped. See *RULES*. Default: always.

*key* = _name_
	A key that plays it once, after which the show resumes: a letter, a digit, _f1_ to
	_f24_, _enter_, _red_, _btn-0_, or any key's number as in _code:148_. The slide
	then plays at no other time, unless a playlist lists it.

*background* = _colours_
	What lies under the source. Two to eight colours make a gradient. Default:
	_black_, or _white_ under a picture of dark ink on a clear ground.

*gradient* = _degrees_ | radial
	Which way those colours run, as in CSS: _0_ is upward, _90_ to the right, and
	_radial_ from the centre to the corners. Default: _180_, downward.

*padding* = _lengths_
	The room between the edges and the source, where the background shows. As in CSS,
	one length is for all sides, two are for top and bottom and then left and right,
	and four go clockwise from the top. A percentage is of the shorter side of the
	screen, or of the enclosing zone. Default: _0_; for text and tables, _5%_ on a slide
	and _2%_ in a layer, or less above and below where the area is shallow.

The first slide starts at once. Each other slide's duration begins with its
transition, during which the slide before it keeps moving. A lone slide just
continues. A slide that is not loaded in time leaves the one before it on the
screen. If it has been loading for three seconds, it is passed over until it is
ready. A reload keeps the current slide and its time, if a slide of that name
still exists.

*[defaults]* may hold any key of a slide but a source. Each applies to the slides
that have such a key and do not set it. Its *duration* never cuts a video, its
*texture* never replaces a model's own, and its *layers* stay out of zones.

# LAYERS AND ZONES

A layer has one source, with all of that source's keys, or a playlist. It shows
on the slides that name it. If two slides in a row have it, it stays still and
keeps playing while they change. A layer that shows a folder also takes
*duration* and the keys of transitions. One with only a *background* or a *border* is a
plain panel.

*playlist* = _names_
	Makes the layer a zone, with a loop of its own. It chooses among these playlists as
	the screen does among its own, and they never play on the whole screen.

*area* = _place_ | _x_ _y_ _width_ _height_
	Where it lies. The places are _full_, _center_, the strips _top_ and _bottom_, the
	columns _left_ and _right_, and the corners _top-left_, _top-right_, _bottom-left_
	and _bottom-right_. Four lengths give any other. Default: _full_.

*portrait-area* = _place_ | _x_ _y_ _width_ _height_
	Its *area* where the screen, or the enclosing zone, is taller than it is wide, so that one
	file suits screens either way up. Default: the same as *area*.

*opacity* = _percentage_
	Default: _100%_.

*when* = _rule_
	When it shows. It starts afresh each time. Default: always.

*background* = _colours_
	Fills its area. It, *gradient* and *padding* are as for a slide. Default: _clear_.

*radius* = _length_
	Rounds its corners, and those of whatever is in it. Default: _0_.

*border* = _length_ _colour_ | none
	A line just inside its edge, with the padding inside that. Either part may be
	left out, for _0.2%_ or _white_. Default: _none_.

A video with a gradient, padding, a border or round corners is drawn by the
processor, not by a plane of the display.

# PLAYLISTS

*slides* = _names_
	What it plays. A slide may be listed more than once.

*when* = _rule_
	When it takes over the screen.

*order* = listed | shuffle
	_shuffle_ plays each entry once in every round, in a new order each round and each
	day. Default: _listed_.

*start* = now | after-slide
	Whether it cuts in, or lets the slide on the screen finish. Default: _now_.

The screen plays the first of these that has something to show:

. a playlist whose *when* holds, in the file's order;
. a playlist without *when*, in the file's order;
. the slides that no playlist lists, in the file's order.

If the rules leave nothing, the *background* of *[defaults]* shows. If they leave
only slides whose files are broken or missing, the last picture stays for a minute,
and then the *standby* slide shows until one is repaired. *vitrine plan* prints what will play, and *vitrine check* warns of a
playlist that has expired or can never play.

# RULES

A rule is made of days, times and dates, in any order, and then exceptions. All of
its parts must hold. Repeat the key for alternatives.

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
	Ranges of local time, without their end: _09:00-17:30_, _9am-5pm_, _18:00-24:00_. A
	range may run overnight; days, dates and exceptions then test the day on which it
	starts. Times follow the clock, so on the night that it is put back a range in
	the repeated hour holds twice, and one in a skipped hour does not hold. A range
	that could end in the morning or the evening, such as _9:00-5:30_, is refused.

Dates
	_2026-12-01_, or _12-24_ for every year, month first; or a range of either with
	_.._, both ends included. A form that could be read in two ways, such as
	_03/04/2027_, is refused. A range with years may leave one end open:
	_2027-01-04.._ or _from 2027-01-04_, and _..2027-01-14_ or _until 2027-01-14_.

Exceptions
	_except_, and then dates or days.

Until the machine knows the time, rules do not hold: see *clock*.
