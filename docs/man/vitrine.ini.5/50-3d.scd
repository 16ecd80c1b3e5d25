# 3D

X points to the right, Y upward, and Z toward the viewer. Angles are in degrees. A
rotation turns first about X, then about Y, and then about Z. The front of a face is the
side from which its corners run counter-clockwise. The texture coordinate (0, 0) is a
picture's bottom left corner.

## Sources

*model* = _file_ | _shape_
	In a slide or a layer, this shows one thing, which Vitrine centres, frames, lights and
	turns. In an *[object]* section, it says what the object is. An object without a model
	is invisible, and serves only as the *parent* of others.

	A model file may be glTF, GLB, OBJ (with MTL), STL, PLY, FBX or 3MF, with up to
	2,500,000 triangles. It needs the package *vitrine-model*. A missing material or
	texture gets a warning, and leaves a plain surface. Any part of a glTF file that cannot
	be drawn gets a warning too. The guide _3d.md_ says what is drawn of each format, and
	how large models are simplified.

	A picture, such as _logo.png_, is printed on a slab of the same proportions, and a
	*style* that would hide the picture gets a warning. With *extrude*, it becomes a solid
	of its own outline instead.

	The built-in shapes are _cube_, _slab_, _plane_, _pyramid_, _sphere_, _cylinder_,
	_cone_, _torus_, _twist_, _knot_, _octahedron_ and _icosahedron_. Each fits between -1
	and 1 on every axis. A shape that is shown by itself gets a texture, unless you give
	one of the keys under *Surfaces*.

*solid-text* = _text_
	Shows words as solid letters with rounded edges. It is a source for a slide or a layer,
	and can also stand in place of an object's *model*. It takes any script, and *font* as
	for text. Repeat the key for more lines. The letters are gold, unless you give one of
	the keys under *Surfaces*. When they are shown by themselves, they sway instead of
	turning round.

	The size of the type is one unit of space. That does not hold for more than six lines,
	or for a line of more than about 45 letters.

*extrude* = yes | no
	Makes a *model* that is an SVG file, or a picture with a transparent background, into a
	solid of its own outline, with its holes and colours. Its longer side is 2 units. When
	it is shown by itself, it sways instead of turning round. Default: _no_.

*thickness* = _number_
	How deep solid letters or an extruded picture are, in units of space. _30%_ is the same
	as _0.3_. Default: _0.24_, or less for a long, narrow logo.

*bevel* = _number_
	The width of their rounded edge, which is added outside the outline. Default: _0.018_,
	or less for a long, narrow logo.

*objects* = _names_
	A source that shows up to 1000 *[object]* sections together. Each object keeps the
	units and the origin of its file, and stands still unless you make it move. Any number
	of objects may share one model, which is loaded only once.

## Objects

An object is first scaled, then sheared, then rotated and then positioned. *MOTION*
describes how those can change with time. You may also give *rotation*, *spin* and
*animation* beside the *model* of a slide or a layer.

*position* = _x_ _y_ _z_
	Where the object's origin lies. Default: _0 0 0_.

*rotation* = _x_ _y_ _z_
	How far the object is turned about each axis. A model that was made with Z upward, as
	most STL files are, stands upright with _-90 0 0_. Default: _0 0 0_. A slide's *model*
	that has neither this key nor *spin* starts from a three-quarter view.

*spin* = _number_ | _x_ _y_ _z_
	How fast the object turns, in degrees a second. One number turns it about Y, like a
	turntable. Three numbers are added to the three angles of *rotation*.

	By default an object does not spin. A slide's *model* turns about Y, or tumbles if it
	is a built-in shape that has no natural top. It does neither if its *rotation* moves.

*animation* = _name_ | _number_ | none
	Which of a glTF file's animations plays. They are numbered from 1. The animation starts
	with the slide, and loops. If the file has no such animation, a warning lists those
	that it has. Default: the first.

*scale* = _number_ | _x_ _y_ _z_
	How many times larger the object is. A negative number mirrors it. Default: _1_.

*shear* = _a_ _b_ _c_
	Slants the object. For each of its points, x grows by _a_ times y and by _b_ times z,
	and y grows by _c_ times z. Default: _0 0 0_.

*matrix* = _numbers_
	A transformation that is applied before the keys above, as three rows of four numbers.
	The last column moves the object, so _1 0 0 5, 0 1 0 0, 0 0 1 0_ adds 5 to x. Default:
	none.

*opacity* = _percentage_
	How much the object, and the objects that it carries, hide what is behind them.
	Default: _100%_.

*copies* = _integer_
	Shows the object this many times, up to 2000. Its formulas tell the copies apart by _i_
	and _n_; see *MOTION*. If its parent has copies, each copy is carried by the parent's
	copy of the same number. A scene may have 5000 copies and 2,500,000 vertices in all.
	Default: as many as its parent has, or _1_.

*parent* = _object_
	Another object that carries this one, so that they move, turn and grow together. The
	parent itself shows only if *objects* lists it too. Default: none.

*detail* = _file_ | _shape_
	A second model in the same coordinates, such as a label or a set of windows. Where it
	lies on the object's surface, it is drawn in front of that surface. Default: none.

*detail-distance* = _number_
	The detail shows only while the camera is within this distance of the object's middle.
	Default: four times the diagonal of the box that encloses the object.

## Surfaces

These keys belong in an object. In a slide or a layer, they apply to all its objects.

*color* = _colour_
	Replaces the model's own colours. It also tints a *texture*, a *solid* or chrome, and
	lies under the transparent parts of a picture. A lit black surface is drawn as
	charcoal, so that its form shows. Default: the model's own colours, or white for a
	built-in shape.

*texture* = _name_ | _file_ | layer:_name_
	A picture on the surface, which is given as for an effect. If the model has no texture
	coordinates, the picture is projected onto it from the six sides of a box. Default: the
	model's own texture.

	A picture with transparent parts is special on two shapes. A _plane_ without a *color*
	takes its outline. On a _cube_, it keeps its proportions, in the middle of each face.

*solid* = marble | wood | granite | agate | checker
	Makes the model look carved from that material. Default: none.

*bump* = _texture_
	Lights the surface as if it were raised where this texture is bright. If the texture is
	a layer, only its first frame counts. Default: none.

*displace* = _texture_
	Really raises the surface where this texture is bright, so that the outline changes
	too. For this, the model is cut into as many as 60,000 more triangles. It has no effect
	while the model plays an animation. Default: none.

*bump-depth* = _number_
	How high the bumps of *bump* and *displace* are, from -10 to 10. A negative number
	makes dents. At _1_, the white parts of *displace* raise the surface by 6% of the
	model's longest side. Default: _1_.

*style* = _name_
	How the model is drawn.

	_pbr_: with real materials, as glTF defines them, lit by the *environment*.++
_chrome_: as a mirror of the *environment*. With *texture*, it mirrors that picture, which should be a photograph of a mirror ball.++
_phong_: with simple light, worked out for each pixel.++
_gouraud_: with simple light, worked out for each vertex.++
_flat_: with simple light, worked out for each face.++
_wire_: as edges, in the colours of their materials. The diagonal of a four-sided face is not an edge.++
_hidden-line_: as _wire_, but without the edges that faces would hide.++
_points_: as vertices, in the colours of their materials.

	The default is _pbr_ for a file that has such materials, or if you give *metal*,
	*roughness* or *environment*. Otherwise it is _phong_. With 256 colours, or a *mapping*
	other than _exact_, _pbr_ is drawn as _phong_. Lines in a file that belong to no face
	show in every style, and so does a file that has only points.

*metal* = _percentage_
	In _pbr_, _100%_ is bare metal of the surface's colour, and _0%_ is paint or plastic.
	Default: the material's own, or _0%_.

*roughness* = _percentage_
	In _pbr_, _0%_ is polished and _100%_ is matt. Default: the material's own, or _35%_.

*gloss* = _percentage_
	The strength of highlights in _flat_, _gouraud_ and _phong_. Default: the material's
	own, or _60%_.

*cull* = auto | back | none
	Which faces are left out. _back_ leaves out those that are seen from behind. _none_
	draws and lights both sides of every face. _auto_ looks the same as _none_, but saves
	work by skipping the hidden backs of a closed model. In _pbr_, _auto_ also leaves out
	the backs of a glTF material that is not double-sided. Default: _auto_.

*depth-cue* = _percentage_ | yes | no
	How much the most distant things fade into the background. Distant lines also grow
	thinner. _yes_ means 80%. Default: _no_.

*depth-cue-color* = _colour_, ...
	Colours the scene by distance, with up to eight colours from nearest to farthest. They
	replace the model's own colours, and tint a *color* or a *texture*. Default: none.

*line-width* = _length_
	The width of wires and points, up to 256 pixels. A percentage is of the shorter side, and
	may be up to 25.6%; it never gives more than 256 pixels.
	Default: _0.2%_ for wires and _0.5%_ for points, but at least one pixel.

*line-pattern* = solid | dashed | dotted | dash-dot | _digits_
	The pattern of wires. For one of your own, give up to 31 ones and zeros, such as
	_11100_. Each digit is a piece as long as the wire is wide. Default: _solid_.

## The camera

*camera* = _x_ _y_ _z_
	Where the camera stands. By default it stands just far enough back that everything
	stays in view and clear of the caption, however it turns or moves during the slide.

*look-at* = _x_ _y_ _z_
	The point that the camera aims at. Default: the origin if you give *camera*, and
	otherwise the middle of the scene.

*camera-rotation* = _x_ _y_ _z_
	Use this in place of *look-at* to aim the camera by angles. At _0 0 0_ it looks
	along -Z. Default: none.

*orbit* = _number_
	How fast the camera circles the point that it aims at, in degrees a second. It keeps
	its height. Default: _0_.

*fov* = _degrees_
	The angle that the camera sees from top to bottom, from 1 to 170. Default: _35_. If you
	give no *camera*, the default is less wherever the view would be more than 44 degrees
	wide.

*zoom* = _number_
	Moves the camera this many times nearer to the point that it aims at. Default: _1_.

*projection* = perspective | parallel | oblique | fan
	How depth shows. With _perspective_, distant things are smaller, and with _parallel_
	they are not. _oblique_ shifts distant things up and to the right, and _fan_ shifts
	them away from the middle. At the point that the camera aims at, things have the same
	size in all four. Default: _perspective_.

*slant* = _number_
	How far things are shifted for each unit of depth. Default: _0.4_ for _oblique_, and
	_0.2_ for _fan_.

*near* = _number_
	Nothing shows that is nearer to the camera than this. Default: 1/4000 of the distance
	to the farthest thing.

*far* = _number_
	Nothing shows that is farther from the camera than this. Default: no limit.

## Light and drawing

*light* = studio | none | _x_ _y_ _z_
	_studio_ is a photographer's three lamps, which move with the camera. Three numbers
	give the direction toward a single lamp, which stays fixed in the scene. _none_ shows
	every surface in its own colour, without shading. Default: _studio_.

*environment* = studio | daylight | sunset | neon | backdrop | _file_
	The surroundings that light the styles _pbr_ and _chrome_, and that show in their
	reflections. The named ones turn with the camera. Default: _studio_, or the lamp that
	*light* places.

	With _backdrop_, a layer reflects the source of the first slide that lists it, and a
	slide reflects its own *background*.

	A file is a panorama in equirectangular form, either a Radiance _.hdr_ file or any
	other picture. It stays fixed in the scene, and is then the only light. Its middle
	column lies toward +X, and the column three quarters of the way across lies toward +Z.

*exposure* = _number_
	Makes _pbr_ and _chrome_ brighter or darker. It multiplies the light before the Khronos
	PBR Neutral tone mapping. Default: _1_.

*floor* = shadow | mirror | none
	What lies under the lowest point of the scene. _shadow_ puts a soft shadow there. If
	the *background* is dark, it also lights that as a photographer would. _mirror_ puts a
	fading reflection there.

	The default is _shadow_ for a *model* file that turns about an upright axis, unless it
	is drawn as wires or points, or in 256 colours. Otherwise it is _none_.

*filter* = mipmap | bilinear | nearest
	How textures are smoothed, as for an effect. Default: _mipmap_, or _nearest_ with 256
	colours.

*antialias* = yes | no
	Whether to smooth outlines, creases, wires and the lines where surfaces cross. Default:
	_yes_, or _no_ with 256 colours.

*depth* = buffer | sort
	How faces hide one another. _buffer_ finds the nearest face at each pixel. _sort_
	paints whole faces from far to near, judging each by its middle, and so goes wrong
	where faces cross. Default: _buffer_.

*mapping* = _name_
	How textures follow perspective. A true picture takes a division for each pixel, and
	the other methods save divisions as programs of the 1990s did. Default: _exact_.

	_exact_: divides at each pixel.++
_affine_: never divides, so textures bend and swim.++
_triangles_: splits faces until _affine_ is within the *tolerance*. *style = wire* shows the pieces.++
_spans_: divides at every 16th pixel.++
_adaptive-spans_: divides as often as the *tolerance* needs.++
_constant-z_: divides once for each slanted line of equal depth.++
_quadratic_: follows a parabola along each row.

*tolerance* = _number_
	By how many pixels a texture may be out of place with _triangles_ and _adaptive-spans_,
	from 0.1 to 1000. Default: _1_.

*compare* = _mapping_[:_tolerance_], ...
	Shows the scene with up to nine mappings side by side, each with a label, as in
	_affine, triangles:10, exact_. Default: none.
