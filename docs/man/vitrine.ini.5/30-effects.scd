# EFFECTS

*effect* = _name_
	A moving picture that fills its area. Each is listed below with its
	default texture. Those marked (grid) can *morph* into one another.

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
_starfield_ (clouds; grid): a flight through stars. Only its nebula morphs.++
_tunnel_ (hexagons; grid): a flight down an endless tube.++
_wave_ (scales; grid): a picture sways like silk.

	_bokeh_, _gradient_ and _silk_ are calm enough to stand behind text, and cost
	the least. Give them your own colours with *tint*.

## Keys of every effect

*speed* = _number_
	How fast it moves, from 0 to 20. Default: _1_.

*seed* = _integer_
	Picks another variation of its motion and of a built-in texture.
	Default: _0_.

*tint* = _colour_, ...
	Repaints the effect in these colours, from its darkest parts to its
	lightest. One colour stands for a dark shade of it, itself and a pale
	shade. Shadows, highlights and stars keep within these colours too. In
	_gradient_ each colour has a field of its own. Default: the effect's own
	colours.

*tint-to* = _colour_, ...
	A second tint. The effect blends from *tint* to this one and back.

*tint-time* = _time_
	How long that blend takes each way, from 1s. Default: _10s_.

## Textures

*texture* = _name_ | _file_ | layer:_NAME_
	A built-in texture (_aurora_, _bricks_, _checker_, _clouds_, _glass_,
	_hexagons_, _marble_, _mosaic_, _neon_, _pool_, _scales_, _stripes_,
	_wood_), a picture, a video, or what that layer shows, unless it is a folder or a
	playlist. A file's name must hold a dot or a slash.

	A picture keeps its proportions. In _flag_, _lens_, _ripple_,
	_spotlight_ and _wave_ it covers the area once. In _feedback_ it floats
	in the middle. The others repeat it, at up to 1024 pixels a side, and
	mirror it unless its edges meet. A picture with clear parts is taken for
	a logo: it gets a margin, on the *background*, and repeats unmirrored.

*zoom* = _number_
	How large the texture appears, from 0.1 to 10. Default: _1_.

*filter* = mipmap | bilinear | nearest
	How a texture is read. _mipmap_ is smooth and does not shimmer in the
	distance; _bilinear_ is smooth only where the texture is enlarged;
	_nearest_ shows hard texels and is the fastest. Default: _mipmap_, or
	_nearest_ with 256 colours.

## Keys of some effects

*strength* = _percentage_
	How far _flag_, _lens_, _ripple_ and _wave_ bend the picture, up to 300%.
	Default: _100%_.

*fog* = _percentage_
	How far the distance fades in _planes_ and _tunnel_. Default: _100%_.

*fog-color* = _colour_
	What it fades to. Default: _black_, or the darkest colour of the *tint*.

*shape* = round | square | diamond | hexagon | star | flower
	The section of a _tunnel_. Default: _round_.

*twist* = _integer_
	Winds a _tunnel_'s texture into a spiral, from -4 to 4. Default: _0_.

*wander* = _percentage_
	How far a _tunnel_'s centre strays, up to 50%. Default: _10%_.

*points* = 4 | 6 | 8 | 10 | 12
	Of a _kaleidoscope_'s star. Default: _6_.

*lights* = _integer_
	How many a _spotlight_ has, from 1 to 8. Default: _3_.

*ambient* = _percentage_
	The light between them. Default: _20%_.

*drops* = _integer_
	How many spread at once in _ripple_ (default: _4_), or float in
	_metaballs_ (default: _9_), up to 16.

*stars* = _integer_
	How many a _starfield_ has, up to 4000. Default: _1000_.

*between* = _effect_, ...
	The two to eight grid effects that _morph_ goes through, six seconds each.
	Default: _wave, tunnel, rotozoom, planes_.

*warp* = swirl | zoom | smoke | liquid | formula
	How _feedback_ flows. With _formula_, *u* and *v* say, in the units of _x_ and
	_y_, where each point takes its colour from at each step: _u = 0.99 \* x_
	spreads the picture sideways. Without them it stays put. See *MOTION*.
	Default: _swirl_.

*blur* = _percentage_
	How much of _feedback_'s picture stays put at each of its 60 steps a
	second, up to 90%. Default: _10%_.

*decay* = _percentage_
	How far it dims toward the *background* at each step, up to 20%.
	Default: _0.3%_; for a logo, _2%_.

# TRANSITIONS

*transition* = _name_
	How a slide comes in. Default: _fade_.

	_cut_: at once.++
_fade_: one slide dissolves into the other.++
_morph_: one grid effect bends into the other, best with one *texture* for both; between anything else, a fade.++
_dip_: through a colour.++
_wipe_: a soft edge sweeps across.++
_iris_: a soft circle opens from the centre.++
_push_: the new slide pushes the old one off.++
_swirl_: into a whirlpool and out again.++
_zoom_: a rush into one slide and back out of the other.++
_ripple_: rings spread from the centre.++
_random_: any of these but _cut_, in any direction.

*transition-direction* = left | right | up | down
	Which way _wipe_ and _push_ go. Default: _left_.

*transition-color* = _colour_
	What _dip_ passes through. Default: _black_.

# LOW RESOLUTION AND 256 COLOURS

These keys apply to the source of any slide or layer. Captions and the layers
over it stay sharp.

*resolution* = _width_x_height_
	Draws the source this small, such as _320x200_, and enlarges it with hard
	pixels.

*soften* = yes | no
	Blurs by half a pixel along the diagonal, which hides stair-steps.
	Default: _no_.

*deinterlace* = yes | no
	Replaces each odd row by the mean of its neighbours. In a picture or a
	video these are the file's own rows, before it is scaled. Default: _no_.

*colors* = true | 256
	With _256_, effects and 3D scenes are drawn in palette indices and shaded
	through a light table; other sources are mapped to the palette, and so is
	a layer with clear parts, which stay clear. Over such a slide, a layer that
	has 256 colours too, or an *opacity* of 50%, shares the slide's palette,
	which is chosen for both. Default: _true_.

*palette* = _file_
	A PCX, GIF or other indexed picture whose colours to use. Default: the
	best 256 for the slide's textures under the light that they get.

*light-levels* = _integer_
	Steps in the light table, from 2 to 256. Default: _32_.

*dither* = yes | no
	Dithers between palette entries and between light levels. Default: _no_.
