# MOTION

Some keys can move, which means that their value can change while a slide plays. In
place of a fixed value, give such a key keyframes or formulas. The keys that can move are:

- a layer's *opacity*, *offset*, *magnify* and *angle*;
- an object's *position*, *rotation*, *scale*, *shear*, *color* and *opacity*;
- a 3D scene's *camera*, *look-at*, *camera-rotation*, *fov*, *zoom* and *color*;
- an effect's *strength* and *zoom*. A _tunnel_ zooms only along its length.

Among the examples, _formulas.ini_ has a dozen effects to start
from, and _demo.ini_ uses most of this chapter.

## Entrances and exits

These keys belong in a layer. In a slide, they apply to its *text*, and in *[defaults]*
to the text of every slide.

*enter*, *exit* = _name_
	How the layer or text comes in, and how it goes out. Default: _none_.

	_fade_: it fades in its place.++
_rise_, _drop_: it fades while it moves a little up, or down.++
_left_, _right_: it fades while it slides from that side, or back to it.++
_pop_: it grows a little beyond its size, and settles.++
_wipe_: a soft edge crosses it from the left.++
_type_: text appears letter by letter. This does not work for a ticker.++
_words_: text appears word by word. This does not work for a ticker either.

	An exit ends just as the next slide starts to come in. If the next slide has the same
	layer, that stays, without an exit or an entrance. If a show has only one slide,
	whatever has an exit enters again each time that the *duration* is over.

*delay* = _time_
	How long the layer or text waits before it enters, counted from the start of the
	slide's transition. Default: _0_.

*enter-time* = _time_
	How long the entrance takes. The exit takes as long. Default: _600ms_.

## Layers that move

A layer is first magnified, then turned and then shifted. It moves smoothly, by
fractions of a pixel. It may leave its *area*, but not the canvas.

*offset* = _x_ _y_
	How far the layer is shifted to the right and downward. Percentages are of the canvas's
	width and height. Default: _0 0_.

*magnify* = _number_
	How many times larger the layer is, up to 100. It grows from the centre of its area.
	This enlarges its pixels, so text is sharpest at 1 and below. Default: _1_.

*angle* = _number_
	How many degrees the layer is turned clockwise, about the centre of its area. Default:
	_0_.

## Keyframes

A keyframe is a time, a colon, and the value that the key has at that time. A key may
have up to 200, with commas between them. Before the first keyframe and after the last,
the value does not change.

```
[object ball]
model = sphere
position = 0s: -3 0 0, 2s: 0 0 0, 5s: 0 1 0
color = 0s: white, 5s: gold
```

*ease* = smooth | linear | in | out | spring
	How every key in the section moves from one keyframe to the next. _smooth_ starts and
	ends gently. It does not stop at the keyframes in between, unless the value rests or
	turns back there. _linear_ keeps a constant speed, _in_ starts slowly, _out_ ends
	slowly, and _spring_ overshoots and then settles. Default: _smooth_.

*repeat* = no | loop | bounce
	What happens after a key's last keyframe. _loop_ starts again at its first, and
	_bounce_ plays backward and forward. If a smooth loop ends with the value that it began
	with, it does not slow down there. Default: _no_.

## Formulas

In a key that can move, any number may be a formula in parentheses. So may the time of a
keyframe, in seconds. To use formulas in a colour, write it as three numbers from 0 to 1,
for red, green and blue. A result outside the key's range counts as the nearest limit.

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
:  How many seconds it lasts. For a layer that stays on without an end, this is 1e9.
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
:  The whole number at or below x, and x minus that number.
|  min(a, b), max(a, b), clamp(x, low, high)
:  The smaller, the larger, and x held within limits.
|  mix(a, b, share)
:  A blend that is a when share is 0, and b when it is 1.
|  smoothstep(start, end, x)
:  Goes gently from 0 to 1 as x goes from start to end. The end may be below the start.
|  noise(x, y, z)
:  Wanders smoothly between -1 and 1, and changes direction about once in each unit. y and z may be left out.
|  random(x, y, z)
:  A number from 0 to 1, which stays the same until x, y or z passes a whole number. y and z may be left out.

A division by zero gives 0, as do roots, logarithms and powers that have no value. The
formulas of one section may have 500 operations in all, and a function counts as up to
ten. A formula may be nested 40 deep. *vitrine check* names the
line and column of a mistake.

*let* = _name_ = _formula_
	Gives a name to a value. The section's other formulas can use the name, and so can any
	*let* below this one. The formula needs no parentheses. The key may repeat up to 100
	times.

## Effects from formulas

*effect = formula* works its formulas out for every eighth pixel, and blends between
those points. Its formulas need no parentheses. *speed* multiplies their _t_, and *seed*
varies their _noise_ and _random_.

Four more names say which point is meant. _x_ and _y_ are 0 at the centre, and grow to the
right and downward. The area's shorter side is 1 long. _r_ is the distance from the
centre, and _a_ is the angle, which is atan2(y, x).

```
[slide tunnel]
effect = formula
texture = bricks
u = a / pi
v = 0.3 / r + t / 2
light = min(3 * r - 1, 0)
```

Give either *u*, *v* and *light*, which bend a texture, or *red*, *green* and *blue*, which
need none.

*u*, *v* = _formula_
	Which point of the *texture* shows at this point. _u_ runs across the texture and _v_
	down it, each from 0 to 1, and beyond that the texture repeats. A jump by a whole
	number, such as _a / pi_ makes, leaves no seam. *zoom* enlarges the texture from its
	middle. A picture's transparent parts stay transparent. Default: _x + 0.5_ and _y +
	0.5_.

*light* = _formula_
	How brightly the point is lit. -1 makes it black, 0 leaves it as it is, and 1 makes it
	white. With a *tint*, the tint's darkest and lightest colours replace black and white.
	Default: _0_.

*red*, *green*, *blue* = _formula_
	The point's colour, as sRGB values from 0 to 1. With a *tint*, one of these keys is
	enough, because the brightness of those that you give picks a colour along the tint.
	Such an effect has no use for *texture*, *filter* or *zoom*. It cannot _morph_, and
	fades instead. Default: _0_.

## Tickers that wave

*wave* = _length_
	How far the letters of a ticker ride up and down on a travelling wave. A percentage is
	of the shorter side. The wave takes at most 40% of the area's height, and the type is
	made small enough for the rest. Default: _0_.
