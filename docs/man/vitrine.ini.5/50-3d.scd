# 3D

Space is right-handed with Y up. Angles are degrees, and rotations apply about
X, then Y, then Z. Counter-clockwise faces are the front. Texture coordinate
(0, 0) is a picture's bottom left corner.

## Sources

*model*
	In a slide or layer: one thing, centred, framed, lit and turning. In an
	*[object]* section: what the object is; without it, the object only carries
	others. The value is one of:

	- A glTF, GLB, OBJ (with MTL), STL, PLY, FBX or 3MF file of at most 2,500,000
	  triangles. A missing material or texture is a warning, and leaves a plain
	  surface. So is any part of a glTF file that is not drawn. Draco and meshopt
	  compression are read; KTX2 textures, the textures of 3MF and the animation of
	  FBX are not. Unless *camera* is given, a
	  large model loses the vertices that the screen could not show.
	- A picture, such as _logo.png_, which becomes a slab of its proportions
	  or, with *extrude*, a solid of its own outline. On a slab, a *style* that
	  would hide the picture is a warning.
	- A built-in shape: _cube_, _slab_, _plane_, _pyramid_, _sphere_,
	  _cylinder_, _cone_, _torus_, _twist_, _knot_, _octahedron_ or
	  _icosahedron_. Each fits the cube from -1 to 1. Shown alone, it has a
	  texture unless a surface key says otherwise.

*solid-text*
	In a slide or layer, or in an *[object]* in place of *model*: those words as
	a bevelled solid, in any script, with *font* as for text. Repeat the key for
	more lines. One unit is the size of the type, unless a line has more than
	about 45 letters or there are more than six. Alone, it sways instead of
	turning. It is gold unless a surface key says otherwise. It needs no model
	package.

*extrude*
	Makes an SVG, or a picture with a clear ground, into a solid of its own
	outline, with its holes and colours. Its longer side is 2 units. Alone, it
	sways. Default: _no_.

*thickness*
	Of solid text or an outline, in its units; _30%_ is the same as _0.3_.
	Default: 0.24, and less for a long, narrow logo.

*bevel*
	The width of its rounded edge, which grows outward from the outline.
	Default: 0.018, and less for a long, narrow logo.

*objects*
	The names of up to 1000 *[object]* sections to show together. They keep
	their file's units and origin, and stand still unless told to move. Any
	number may share one model, which is loaded once.

## [object NAME]

An object is scaled, sheared, rotated and then positioned; see *MOTION* for how
these change with time. *rotation*, *spin* and *animation* may also stand beside
a slide's *model*.

*position*
	Where its origin lies. Default: _0 0 0_.

*rotation*
	About X, Y and Z. A model made with Z up, as most STL files are, stands
	upright with _-90 0 0_. Default: _0 0 0_; a slide's *model* with no *spin*
	either starts from a three-quarter view.

*spin*
	Degrees per second. One number turns it about Y, like a turntable, and three
	are added to the angles of *rotation*. Default: _0 0 0_; a slide's *model*
	turns about Y, or tumbles if it is a shape with no up, unless its *rotation*
	moves.

*animation*
	Which of a glTF file's animations plays: a name, a number from 1, or _none_.
	It starts with the slide and loops. One that the file lacks is a warning
	that lists those it has. Default: the first.

*scale*
	One number, or one for each axis. A negative number mirrors. Default: _1_.

*shear*
	Three numbers: x gains the first times y and the second times z, and y gains
	the third times z. Default: _0 0 0_.

*matrix*
	Twelve numbers, three rows of four, applied before the keys above. The last
	column moves: _1 0 0 5, 0 1 0 0, 0 0 1 0_ adds 5 to x. Default: none.

*opacity*
	How much it, and the objects that it carries, hide what is behind them.
	Default: _100%_.

*copies*
	Shows the object up to 2000 times. Its formulas tell the copies apart by
	_i_ and _n_, and each copy rides on its parent's copy of the same number. A
	scene may have 5000 copies with 2,500,000 vertices in all. Default: as many
	as its parent has, or _1_.

*parent*
	Another object, whose placement carries this one's. It shows only if
	*objects* lists it too. Default: none.

*detail*
	A second model in the same coordinates, such as a label or windows, that
	lies on the surface and wins over it. Default: none.

*detail-distance*
	The detail shows while the camera is within this distance of the object's
	middle. Default: four times the diagonal of the object's bounding box.

## Surfaces

These keys belong to an object, or to a slide for all its objects.

*color*
	Replaces the model's own colours, tints a texture, solid or chrome, and lies
	under a picture that has transparency. Under light, black is drawn as
	charcoal, so that its form shows. Default: the model's own; white for a
	built-in shape.

*texture*
	A built-in name, a picture, or _layer:NAME_. It replaces the model's own,
	unless it comes from *[defaults]*. A model without texture coordinates is
	mapped from the sides of a box. A _plane_ without a *color* takes the
	outline of a picture that has transparency; on a _cube_, such a picture keeps
	its proportions in the middle of each face. Default: the model's own.

*solid*
	Carves the model from _marble_, _wood_, _granite_, _agate_ or _checker_.
	Default: none.

*bump*
	A texture whose brightness is height. Of a layer, only the first frame
	counts. Default: none.

*displace*
	A texture whose brightness moves the surface outward, so that the outline
	changes too. The model is cut into up to 60,000 more triangles for it. It
	does not apply to a model while that plays an animation. Default: none.

*bump-depth*
	How steep the bumps are, from -10 to 10; negative turns them into dents. At
	_1_, white in *displace* moves the surface by 6% of the model's longest side.
	Default: _1_.

*style*
	_points_ and _wire_ draw vertices and edges, in the colours of their
	materials; a quad's diagonal is not an edge. _hidden-line_ is _wire_ without
	what faces would hide. _flat_ lights each face, _gouraud_ each vertex and
	_phong_ each pixel. _pbr_ draws real materials under the *environment*, as
	glTF defines them. _chrome_ is a mirror of the environment or, with
	*texture*, of that picture of a mirror ball. A file's loose lines, and a
	file of points alone, show in every style. With *colors = 256* or a
	*mapping* other than _exact_, _pbr_ is drawn as _phong_. Default: _pbr_ for a
	file that has such materials, or with *metal*, *roughness* or
	*environment*; else _phong_.

*metal*
	For _pbr_: _100%_ is bare metal of the surface's colour, and _0%_ is paint
	or plastic. Default: the material's own, or _0%_.

*roughness*
	For _pbr_: from _0%_, polished, to _100%_, matt. Default: the material's
	own, or _35%_.

*gloss*
	The strength of highlights in _flat_, _gouraud_ and _phong_, up to 100%.
	Default: the material's own, or 60%.

*cull*
	_back_ leaves out faces that are seen from behind, and _none_ draws and
	lights both sides. _auto_ looks like _none_, but skips the backs of closed
	models seen from outside; in _pbr_ it also leaves out the backs of a glTF
	material that is not double-sided. Default: _auto_.

*depth-cue*
	How far the most distant things fade into the background, while lines grow
	thinner: a percentage, or _yes_ for 80%. Default: _no_.

*depth-cue-color*
	Up to eight colours, from the scene's nearest things to its farthest. They
	replace the model's own colours, and multiply a *color* or a *texture*.
	Default: none.

*line-width*
	Of wires and points, up to 256 pixels; a percentage is of the shorter side.
	Default: 0.2% for wires and 0.5% for points, and at least one pixel.

*line-pattern*
	_solid_, _dashed_, _dotted_, _dash-dot_, or up to 31 ones and zeros such as
	_11100_, each as long as the line is wide. Default: _solid_.

## The camera

*camera*
	Its position. Default: just far enough back that nothing leaves the picture,
	however it turns or moves during the slide, or lies under the slide's caption.

*look-at*
	The point that it aims at. Default: the origin if *camera* is given, else
	the middle of the scene.

*camera-rotation*
	In place of *look-at*: its turn from looking along -Z. Default: none.

*orbit*
	Degrees per second round the upright axis through what it aims at. Default:
	_0_.

*fov*
	The vertical field of view, from 1 to 170. Default: _35_. Without *camera*,
	it is less where the picture would be more than 44 degrees wide.

*zoom*
	How many times nearer the camera stands to what it aims at. Default: _1_.

*projection*
	_perspective_; _parallel_; _oblique_, which moves things right and up with
	depth; or _fan_, which moves them away from the middle with depth. Depth
	counts from what the camera aims at, where all four give the same size.
	Default: _perspective_.

*slant*
	How far _oblique_ and _fan_ move things for each unit of depth. Default:
	0.4 and 0.2.

*near*
	Nothing nearer to the camera shows. Default: 1/4000 of the distance to the
	farthest thing.

*far*
	Nothing farther shows. Default: no limit.

## Drawing

*light*
	_studio_ is a key, a fill and a rim light that move with the camera. Three
	numbers are the direction toward a single lamp, fixed in the world. _none_
	shows surfaces in their own colours. Default: _studio_.

*environment*
	What lights the styles _pbr_ and _chrome_, and shows in their reflections.
	_studio_, _daylight_, _sunset_ and _neon_ turn with the camera. So does
	_backdrop_, with which a layer reflects the source of the first slide that
	lists it, or a slide its *background*. A file is an
	equirectangular Radiance _.hdr_ or any other picture. It is fixed in the
	world, with its middle column toward +X and its three-quarter column toward
	+Z, and it is the only light. Default: _studio_, or the lamp that *light*
	places.

*exposure*
	Multiplies the light in those styles, before Khronos PBR Neutral tone
	mapping. Default: _1_.

*floor*
	_shadow_ puts a soft shadow under the scene's lowest point and, if the
	*background* is dark, lights that as a photographer would. _mirror_ puts a fading reflection there, and
	_none_ nothing. Default: _shadow_ under a slide's *model* file that turns
	about Y, in a filled style and in true colour; else _none_.

*filter*
	_mipmap_, _bilinear_ or _nearest_. Default: _mipmap_; _nearest_ with
	*colors = 256*.

*antialias*
	Smooths outlines, creases, wires and the lines where surfaces cross. Default:
	_yes_; _no_ with *colors = 256*.

*depth*
	_buffer_ finds the nearest face at each pixel. _sort_ is the painter's
	order: whole faces cover those whose middle is farther away, which is wrong
	where faces cross. Default: _buffer_.

*mapping*
	How textures follow perspective. _exact_ divides at each pixel. _affine_
	never does, so textures swim. _triangles_ splits faces until affine pieces
	are within *tolerance*; *style = wire* shows the pieces. _spans_ divides
	every 16 pixels, and _adaptive-spans_ as often as *tolerance* needs.
	_constant-z_ divides once for each slanted line of equal depth. _quadratic_
	follows a parabola along each row. Default: _exact_.

*tolerance*
	How many pixels _triangles_ and _adaptive-spans_ may stray, from 0.1 to
	1000. Default: _1_.

*compare*
	Up to nine mappings to show in labelled panes, each with an optional
	tolerance: _affine, triangles:10, exact_. Default: none.
