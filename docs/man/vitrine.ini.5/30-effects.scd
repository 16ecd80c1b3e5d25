# EFFECTS

*effect* = _name_
	A moving pattern that fills its area. Most effects bend a picture, which is called
	their texture. The list gives each one's default texture in parentheses. The effects
	that are marked "grid" work in the same way, so they can bend into one another with
	_morph_.

	_bokeh_ (no texture): lights drift out of focus.++
_feedback_ (aurora): the texture leaves flowing trails.++
_flag_ (checker; grid): a picture flies as a flag.++
_formula_ (marble; grid): an effect of your own; see *MOTION*.++
_gradient_ (no texture): soft fields of colour drift into one another.++
_kaleidoscope_ (glass): a texture drifts past mirrors.++
_lens_ (scales; grid): a magnifying glass roams over a picture.++
_metaballs_ (no texture; grid): glossy drops melt together.++
_morph_ (marble; grid): one grid effect bends into the next.++
_planes_ (neon; grid): a flight between an endless floor and ceiling.++
_plasma_ (no texture; grid): flowing clouds of colour.++
_ripple_ (pool; grid): raindrops ripple water over a picture.++
_rotozoom_ (mosaic; grid): a texture turns and zooms.++
_silk_ (no texture): light glides over folds of satin.++
_spotlight_ (glass; grid): spotlights wander over a picture.++
_starfield_ (clouds; grid): a flight through stars. Only the nebula behind them morphs.++
_tunnel_ (hexagons; grid): a flight down an endless tube.++
_wave_ (scales; grid): a picture sways like cloth.

	_bokeh_, _gradient_ and _silk_ are calm enough to lie behind text, and are the
	least work to draw. Give them your own colours with *tint*.

## Keys of every effect

*speed* = _number_
	How fast the effect moves, from 0 to 20. Default: _1_.

*seed* = _integer_
	Each number gives another variation of the effect's motion, and of a built-in texture.
	Default: _0_.

*tint* = _colour_, ...
	Repaints the effect in these colours, from its darkest parts to its lightest. Shadows,
	highlights and stars keep within them too. If you give only one colour, Vitrine adds a
	dark and a pale shade of it. In _gradient_, each colour gets a patch of its own.
	Default: the effect's own colours.

*tint-to* = _colour_, ...
	A second tint. The effect blends from *tint* to this one and back, over and over.

*tint-time* = _time_
	How long that blend takes each way; at least 1s. Default: _10s_.

## Textures

*texture* = _name_ | _file_ | layer:_name_
	The picture that the effect bends. The built-in textures are _aurora_, _bricks_,
	_checker_, _clouds_, _glass_, _hexagons_, _marble_, _mosaic_, _neon_, _pool_, _scales_,
	_stripes_ and _wood_. You may instead name a picture or a video; Vitrine knows a file
	by the dot or slash in its name. With _layer:_, the texture is whatever that layer
	shows, which must not be a folder or a playlist.

	A picture keeps its proportions. In _flag_, _lens_, _ripple_, _spotlight_ and _wave_,
	it covers the area once. In _feedback_, it floats in the middle. The other effects
	reduce it to at most 1024 pixels a side and repeat it. They mirror every second copy,
	unless the picture's opposite edges match.

	A picture with transparent parts is treated as a logo. It lies on the *background* with
	a margin around it, and is never mirrored.

*zoom* = _number_
	How large the texture appears, from 0.1 to 10. Default: _1_.

*filter* = mipmap | bilinear | nearest
	How the texture is smoothed. _mipmap_ is smooth everywhere. _bilinear_ is smooth where
	the texture is enlarged, but shimmers in the distance. _nearest_ shows hard, square
	pixels, and is the fastest. Default: _mipmap_, or _nearest_ with 256 colours.

## Keys of some effects

*strength* = _percentage_
	How far _flag_, _lens_, _ripple_ and _wave_ bend the picture, up to 300%.
	Default: _100%_.

*fog* = _percentage_
	How much distant parts fade away in _planes_ and _tunnel_. Default: _100%_.

*fog-color* = _colour_
	The colour that they fade to. Default: _black_, or the darkest colour of the *tint*.

*shape* = round | square | diamond | hexagon | star | flower
	The shape of a _tunnel_'s opening. Default: _round_.

*twist* = _integer_
	Winds a _tunnel_'s texture into a spiral, from -4 to 4. Default: _0_.

*wander* = _percentage_
	How far a _tunnel_'s centre strays from the middle, up to 50%. Default: _10%_.

*points* = 4 | 6 | 8 | 10 | 12
	How many points a _kaleidoscope_'s star has. Default: _6_.

*lights* = _integer_
	How many lights _spotlight_ has, from 1 to 8. Default: _3_.

*ambient* = _percentage_
	How bright the picture is outside those lights. Default: _20%_.

*drops* = _integer_
	How many drops there are at once, up to 16. Default: _4_ in _ripple_, and _9_ in
	_metaballs_.

*stars* = _integer_
	How many stars a _starfield_ has, up to 4000. Default: _1000_.

*between* = _effect_, ...
	The grid effects that _morph_ goes through, for six seconds each. Give from two to
	eight. Default: _wave, tunnel, rotozoom, planes_.

*warp* = swirl | zoom | smoke | liquid | formula
	How _feedback_ flows. That effect moves its own last frame a small step, 60 times a
	second. Default: _swirl_.

	With _formula_, the keys *u* and *v* say where each point takes its colour from at each
	step, in the same units as _x_ and _y_; see *MOTION*. For example, _u = 0.99 \* x_
	spreads the picture sideways. Without those keys, it does not flow.

*blur* = _percentage_
	How much of _feedback_'s last frame stays in place at each step, up to 90%. Default:
	_10%_.

*decay* = _percentage_
	How much _feedback_ fades toward the *background* at each step, up to 20%. Default:
	_0.3%_, or _2%_ for a logo.

# TRANSITIONS

*transition* = _name_
	How a slide comes in. *transition-time* says how long that takes. Default: _fade_.

	_cut_: the slides change at once.++
_fade_: one slide dissolves into the other.++
_morph_: one grid effect bends into the other. This looks best if both have the same *texture*. Any other slides fade.++
_dip_: one slide fades to a colour, and the other fades in from it.++
_wipe_: a soft edge sweeps across.++
_iris_: a soft circle opens from the centre.++
_push_: the new slide pushes the old one off.++
_swirl_: one slide twists into a whirlpool, and the other unwinds from it.++
_zoom_: the view rushes into one slide, and back out of the other.++
_ripple_: rings spread from the centre.++
_random_: any of these except _cut_, in any direction.

*transition-direction* = left | right | up | down
	Which way _wipe_ and _push_ go. Default: _left_.

*transition-color* = _colour_
	The colour that _dip_ passes through. Default: _black_.

# LOW RESOLUTION AND 256 COLOURS

These keys give the look of a computer of the 1990s. They apply to the source of any
slide or layer. Its caption, and the layers over it, stay sharp.

*resolution* = _width_x_height_
	Draws the source at this size, such as _320x200_, and enlarges it with hard, square
	pixels.

*soften* = yes | no
	Blurs the source diagonally by half a pixel, which hides jagged edges. Default: _no_.

*deinterlace* = yes | no
	Replaces each odd row of pixels by the mean of the rows above and below it. In a
	picture or a video, this applies to the file's own rows, before it is scaled. Default:
	_no_, except for a video that is marked as interlaced.

*colors* = true | 256
	With _256_, the source has only the colours of a palette. Effects and 3D scenes are
	drawn and shaded in those colours from the start. Other sources are drawn as usual and
	then reduced to the palette. So is a layer with transparent parts, which stay
	transparent. Default: _true_, which allows every colour.

	A layer over such a slide shares the slide's palette if it has 256 colours too, or an
	*opacity* of 50%. The palette is then chosen to suit both.

*palette* = _file_
	A PCX, GIF or other picture with a palette, whose colours to use. Default: the 256
	colours that best suit the slide's textures, under the light that they get.

*light-levels* = _integer_
	How many steps of shading there are with 256 colours, from 2 to 256. Default: _32_.

*dither* = yes | no
	Whether a fine pattern hides the steps between palette colours, and between steps of
	shading. Default: _no_.
