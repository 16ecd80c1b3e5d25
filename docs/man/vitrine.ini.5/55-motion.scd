# MOTION

A key that can move takes a constant, keyframes or formulas. These can:

- a layer's *opacity*, *offset*, *magnify* and *angle*;
- an object's *position*, *rotation*, *scale*, *shear*, *color* and *opacity*;
- a 3D scene's *camera*, *look-at*, *camera-rotation*, *fov*, *zoom* and *color*;
- an effect's *strength* and *zoom*. A _tunnel_ zooms only along its length.

Every frame depends on the time alone, so any moment can be drawn without
playing up to it. Among the examples, _formulas.ini_ has a dozen effects to start
from, and _demo.ini_ uses most of this chapter.

## Entrances and exits

These keys belong to a layer, or to a slide for its *text*. In *[defaults]* they
apply to the text of every slide.

*enter*, *exit* = _name_
	How it comes in, and how it goes out. Default: _none_.

	_fade_: in its place.++
_rise_, _drop_: it fades while it moves a little up, or down.++
_left_, _right_: it fades while it slides from that side, or back to it.++
_pop_: it grows, a little too far at first.++
_wipe_: a soft edge crosses it from the left.++
_type_: letter by letter, for text that does not scroll.++
_words_: word by word, likewise.

	An exit ends as the next slide starts to come in. A layer that the next slide
	has too neither exits nor enters again. On a slide that plays alone, what has
	an exit comes back each time the *duration* is over.

*delay* = _time_
	How long it stays unseen before it enters, counted from the start of the
	slide's transition. Default: _0_.

*enter-time* = _time_
	How long the entrance takes, and the exit. Default: _600ms_.

## Layers that move

A layer is magnified, turned and then shifted, by fractions of a pixel. It may
leave its *area*, but not its zone.

*offset* = _x_ _y_
	Two lengths, rightward and downward; percentages are of the screen's or the
	zone's width and height. Default: _0 0_.

*magnify* = _number_
	Its size, about the centre of its area, up to 100. This enlarges its pixels,
	so text is sharpest at 1 and below. Default: _1_.

*angle* = _number_
	Degrees clockwise, about the centre of its area. Default: _0_.

## Keyframes

Keyframes are times and values, with commas between them. A key has up to 200.
Before the first and after the last, the value stays as it is.

```
[object ball]
model = sphere
position = 0s: -3 0 0, 2s: 0 0 0, 5s: 0 1 0
color = 0s: white, 5s: gold
```

*ease* = smooth | linear | in | out | spring
	How the section's values get from one keyframe to the next. _smooth_ starts
	and ends gently, and does not stop at the keyframes between unless a value
	rests or turns back there. _in_ starts slowly, _out_ ends slowly, and
	_spring_ overshoots and settles. Default: _smooth_.

*repeat* = no | loop | bounce
	What follows a key's last keyframe. _loop_ starts again at its first, and
	_bounce_ plays backward and forward. A smooth loop that ends where it began
	never stops. Default: _no_.

## Formulas

Any number in a key that can move may be a formula in parentheses, and so may a
keyframe's time in seconds. A colour is then three numbers from 0 to 1: red,
green and blue. A result outside the key's range is held at its limit.

```
[object bead]
model = sphere
copies = 24
let = turn = 2 * pi * i / n + t / 4
position = (6 * cos(turn)) (sin(3 * turn)) (6 * sin(turn))
scale = (i / 10)s: 0, (i / 10 + 1)s: 0.5
color = 1 (i / n) 0.2
```

[[ *Name*
:[ *Meaning*
|  t
:  Seconds since the slide or layer began. It stays exact for years.
|  duration
:  Its length in seconds. A layer that stays on has no end, and counts as 1e9.
|  i, n
:  In an object: the number of this copy, from 0, and how many there are.
|  pi
:  3.14159...; all angles in formulas are radians.
|  + - \* / % ^
:  Arithmetic. % is the remainder, with the sign of its right side; ^ is a power.
|  < <= > >= == !=
:  1 if true, and 0 if false.
|  sin cos tan sqrt abs exp log
:  As usual; log is the natural logarithm.
|  atan2(y, x)
:  The angle of a point, from -pi to pi.
|  floor(x), fract(x)
:  The whole number at or below x, and what is left.
|  min(a, b), max(a, b), clamp(x, low, high)
:  The smaller, the larger, and x held within limits.
|  mix(a, b, share)
:  a at 0, b at 1.
|  smoothstep(start, end, x)
:  Goes gently from 0 at start to 1 at end, which may be the smaller.
|  noise(x, y, z)
:  Wanders smoothly between -1 and 1, turning about once in each unit. y and z may be left out.
|  random(x, y, z)
:  From 0 to 1, and the same until x, y or z passes a whole number. y and z may be left out.

A division by zero gives 0, as do roots, logarithms and powers that have no
value. The formulas of one section may have 500 operations in all, of which a
function takes up to ten, and may be nested 40 deep. *vitrine check* names the
line and column of a mistake.

*let* = _name_ = _formula_
	Names a value for the section's other formulas, and for the *let* lines
	below it. It needs no parentheses, and may repeat up to 100 times.

## Effects from formulas

*effect = formula* works its formulas out at every eighth pixel, and blends
between those points, so fine detail belongs in the texture. Its formulas need
no parentheses, and know four more names. _x_ and _y_ are 0 at the centre, _y_
grows downward, and the area's shorter side is 1 long. _r_ is the distance from
the centre, and _a_ is the angle atan2(y, x). *speed* multiplies _t_, and *seed*
varies _noise_ and _random_.

```
[slide tunnel]
effect = formula
texture = bricks
u = a / pi
v = 0.3 / r + t / 2
light = min(3 * r - 1, 0)
```

It takes either the first three of these keys, or the last three.

*u*, *v* = _formula_
	Where each point looks in the *texture*. 0 to 1 spans it once from its top
	left, and then it repeats. A jump by whole repeats, as _a / pi_ makes, leaves
	no seam. *zoom* enlarges the texture about its middle, and a picture's clear
	parts stay clear. Default: _x + 0.5_ and _y + 0.5_.

*light* = _formula_
	From -1, black, through 0 to 1, white. With a *tint*, its darkest and lightest
	colours stand in for those. Default: _0_.

*red*, *green*, *blue* = _formula_
	Each point's colour, as sRGB values from 0 to 1. With a *tint*, the brightness
	of those that are given picks a place along it, so one is enough. Such an
	effect fades where others *morph*. Default: _0_.

## The sine scroller

*wave* = _length_
	How far the letters of a ticker ride up and down a travelling sine. A
	percentage is of the shorter side. It is held to 40% of the area's height,
	and the type is fitted to what is left. Default: _0_.
