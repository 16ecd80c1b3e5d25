/* What glTF's specification says of samplers, alpha, sides, animation and compression. */

#include <sys/stat.h>

#include "models/gltf_writer.h"

#define SHOWN PLAN "antialias = no\n" GLTF_OBJECT

/* The corner of the colour cube that a pixel is nearest. */
static uint32_t pure(uint32_t color)
{
	return COLOR_BLACK | (color >> 7 & 0x010101) * 255;
}

static uint32_t wide_quarters(int x, int y)
{
	return quarters(x / 16, y / 16);
}

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("quarters.png", (struct size){16, 16}, quarters);
	/* So wide that its rows are padded. */
	write_picture("wide.png", (struct size){256, 256}, wide_quarters);
	write_text("veil.svg",
	           "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='8'>"
	           "<rect width='200' height='8' fill='#f00' opacity='0.6'/>"
	           "<rect x='200' width='200' height='8' fill='#f00' opacity='0.3'/></svg>");
	return 0;
}

static void textures_repeat_mirror_or_clamp_along_each_axis(void **state UNUSED)
{
	/* u and v run from 0 to 2. These are at 1.25 and 1.75 along the top, and down the left. */
	static const struct {
		const char *sampler;
		uint32_t colors[4];
	} cases[] = {
		{"", {RED, GREEN, RED, BLUE}},
		{"'wrapS':33648", {GREEN, RED, RED, BLUE}},
		{"'wrapS':33071,'wrapT':33648", {GREEN, GREEN, BLUE, RED}},
		{"'wrapT':33071", {RED, GREEN, BLUE, BLUE}},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		gltf_write_square(UNLIT ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0,"
		                        "'extensions':{'KHR_texture_transform':{'scale':[2,2]}}}}",
		                  "wide.png", cases[i].sampler);
		struct surface picture = picture_of(VIEW, 0, SHOWN);
		for (int k = 0; k < 2; k++) {
			assert_int_equal(pure(plan_pixel(&picture, 0.25 + 0.5 * k, 0.75)), cases[i].colors[k]);
			assert_int_equal(pure(plan_pixel(&picture, -0.75, -0.25 - 0.5 * k)),
			                 cases[i].colors[2 + k]);
		}
		surface_finish(&picture);
	}
}

static void each_map_has_its_own_coordinates_and_transform(void **state UNUSED)
{
	static const struct {
		const char *use;
		uint32_t top_left;
	} cases[] = {
		{"", RED},
		{",'texCoord':1", GREEN},
		{",'extensions':{'KHR_texture_transform':{'offset':[0,0.5]}}", BLUE},
		{",'extensions':{'KHR_texture_transform':{'rotation':1.5708}}", BLUE},
	};
	struct gltf_writer writer = gltf_with_square();
	gltf_add(&writer, 2, FLOATS(1, 1, 0, 1, 1, 0, 0, 0));
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		gltf_write(&writer,
		           "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'mode':5,'material':0,"
		           "'attributes':{" SQUARE_ATTRIBUTES
		           ",'TEXCOORD_1':3}}]}],'textures':[{'source':0}],"
		           "'images':[{'uri':'quarters.png'}],'materials':[{'pbrMetallicRoughness':{"
		           "'baseColorFactor':[0,0,0,1],'baseColorTexture':{'index':0,'extensions':{"
		           "'KHR_texture_transform':{'scale':[3,5],'offset':[0.3,0.1],'rotation':1}}}},"
		           "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0%s}}]",
		           cases[i].use);
		assert_int_equal(pure(color_in(SHOWN, -0.5, 0.5)), cases[i].top_left);
	}
}

static void alpha_is_ignored_masked_or_blended(void **state UNUSED)
{
	static const struct {
		const char *mode;
		double left, right; /* how much of the blue background is hidden */
	} cases[] = {
		{"'OPAQUE'", 1, 1},
		{"'MASK'", 1, 0},
		{"'MASK','alphaCutoff':0.2", 1, 1},
		{"'BLEND'", 0.6, 0.3},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		char material[256];
		snprintf(material, sizeof(material),
		         UNLIT ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},'alphaMode':%s",
		         cases[i].mode);
		gltf_write_square(material, "veil.svg", "");
		struct surface picture =
			picture_of(VIEW, 0, "background = #0000ff\nexposure = 0.5\n" SHOWN);
		for (int side = 0; side < 2; side++) {
			double hidden = side ? cases[i].right : cases[i].left;
			require_near(color_blue(plan_pixel(&picture, side - 0.5, 0)), 255 * (1 - hidden), 2);
			require_near(color_red(plan_pixel(&picture, side - 0.5, 0)), 188 * hidden, 2);
		}
		surface_finish(&picture);
	}
}

static void translucent_faces_that_cross_are_in_order_at_each_pixel(void **state UNUSED)
{
#define HALF(rgb) \
	"{" UNLIT ",'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[" rgb ",0.5]}}"
	struct gltf_writer writer = gltf_with_square();
	gltf_write(
		&writer,
		"'nodes':[{'mesh':0,'rotation':[0,0.2,0,0.98]},{'mesh':1,'rotation':[0,-0.2,0,0.98]}],"
		"'meshes':[{'primitives':[" SQUARE(0) "]},{'primitives':[" SQUARE(
			1) "]}],"
			   "'materials':[" HALF("0.5,0,0") "," HALF("0,0.5,0") "]");
	for (int style = 0; style < 2; style++) {
		struct surface picture =
			picture_of(VIEW, 0, "%s" SHOWN, style ? "style = flat\nlight = none\n" : "");
		require_near(color_red(plan_pixel(&picture, -0.5, 0)), 94, 1);
		require_near(color_green(plan_pixel(&picture, -0.5, 0)), 47, 1);
		require_near(color_red(plan_pixel(&picture, 0.5, 0)), 47, 1);
		require_near(color_green(plan_pixel(&picture, 0.5, 0)), 94, 1);
		surface_finish(&picture);
	}
}

static void glass_tints_what_lies_behind_it(void **state UNUSED)
{
	gltf_write_square("'pbrMetallicRoughness':{'baseColorFactor':[1,0.25,0,1],'metallicFactor':0},"
	                  "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}",
	                  "", "");
	uint32_t color = color_in("background = white\nexposure = 0\n" SHOWN, 0, 0);
	require_near(color_red(color), 253, 2);
	require_near(color_green(color), 136, 2);
	assert_int_equal(color_blue(color), 0);
}

static void an_objects_opacity_blends_it_in_every_filled_style(void **state UNUSED)
{
	static const char *const styles[] = {"flat", "gouraud", "phong", "chrome", "pbr"};
	for (size_t i = 0; i < LENGTH_OF(styles); i++) {
		uint32_t colors[2];
		for (int faint = 0; faint < 2; faint++) {
			char lines[256];
			snprintf(lines, sizeof(lines),
			         PLAN "background = #0000ff\nobjects = a\n[object a]\n"
			              "model = sphere\nstyle = %s\nopacity = %d%%",
			         styles[i], faint ? 25 : 100);
			colors[faint] = color_in(lines, 0.2, 0.2);
		}
		for (int k = 0; k < 3; k++)
			require_near(color_channel(colors[1], k),
			             0.25 * color_channel(colors[0], k) + 0.75 * color_channel(BLUE, k), 1.5);
	}
}

static void only_a_double_sided_face_shows_from_behind(void **state UNUSED)
{
	gltf_write_square(UNLIT, "", "");
	assert_int_equal(extent_in(SHOWN).pixels, 10000);
	assert_int_equal(extent_in(SHOWN "rotation = 0 180 0").pixels, 0);
	assert_int_equal(extent_in(SHOWN "rotation = 0 180 0\ncull = none").pixels, 10000);
	gltf_write_square(UNLIT ",'doubleSided':true", "", "");
	assert_int_equal(extent_in(SHOWN "rotation = 0 180 0").pixels, 10000);

	struct gltf_writer writer = gltf_with_square();
	gltf_write(&writer,
	           "'nodes':[{'mesh':0,'scale':[-1,1,1]}],'meshes':[{'primitives':[" SQUARE(0) "]}]");
	assert_int_equal(extent_in(SHOWN).pixels, 10000);
}

static struct rect box_at(double seconds, const char *keys)
{
	struct surface picture = picture_of(VIEW, SECONDS(seconds), SHOWN "%s", keys);
	struct rect box = extent_of(&picture).box;
	surface_finish(&picture);
	return box;
}

#define ONE_SQUARE "'meshes':[{'primitives':[" SQUARE(0) "]}],'materials':[{" UNLIT "}],"
#define MOVES(name, node, path, method, times, values)                                             \
	"{'name':'" name "','channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}]," \
	"'samplers':[{'interpolation':'" method "','input':" #times ",'output':" #values "}]}"

static void keys_are_stepped_straight_or_cubic_and_loop(void **state UNUSED)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_add(&writer, 1, FLOATS(1, 3, 4));
	gltf_add(&writer, 3, FLOATS(-1, 0, 0, 1, 0, 0, 0, 0, 0));
	gltf_add(
		&writer, 3,
		FLOATS(9, 0, 0, -1, 0, 0, 2, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
	gltf_write(&writer,
	           ONE_SQUARE "'nodes':[{'mesh':0,'translation':[0.5,0,0]}],'animations':[" MOVES(
				   "Walk", 0, "translation", "LINEAR", 3,
				   4) "," MOVES("Hop", 0, "translation", "STEP", 3,
	                            4) "," MOVES("Glide", 0, "translation", "CUBICSPLINE", 3, 5) "]");
	static const struct {
		const char *keys;
		double seconds, x;
	} cases[] = {
		{"", 0.5, -1},
		{"", 1.4, -0.6},
		{"", 3.5, 0.5},
		{"", 4 * 8640000 + 1.4, -0.6},
		{"animation = hop", 2.9, -1},
		{"animation = 2", 3.1, 1},
		/* Halfway, Hermite's curve is at the mean plus an eighth of the span times (2 - -1). */
		{"animation = Glide", 2, 0.75},
		{"animation = none", 2, 0.5},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++)
		require_near(box_at(cases[i].seconds, cases[i].keys).x, 50 + 50 * cases[i].x, 0.5);

	struct stage stage = open_stage(VIEW, SHOWN "animation = Run");
	const char *warning = asset_deps_warning(stage.deps, 0);
	require(warning && strstr(warning, "no animation 'Run'; it has 1 Walk, 2 Hop, 3 Glide"));
	assert_int_equal(stage_prepare(&stage, 0, rect_of_size(VIEW))->still_ns, 0);
	stage_finish(&stage);
}

static void rotations_take_the_short_way_and_parts_grow_from_nothing(void **state UNUSED)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_add(&writer, 1, FLOATS(0, 4));
	gltf_add(&writer, 4, FLOATS(0, 0, 0, 1, 0, -0.866025f, 0, -0.5f));
	gltf_add(&writer, 3, FLOATS(0, 0, 0, 2, 2, 2));
	gltf_write(&writer, ONE_SQUARE "'nodes':[{'children':[1]},{'mesh':0}],'animations':[" MOVES(
							"", 0, "rotation", "LINEAR", 3, 4) "]");
	require_near(box_at(1, "").width, 100 * cos(M_PI / 6), 1);
	gltf_write(&writer, ONE_SQUARE "'nodes':[{'mesh':0,'scale':[0,0,0]}],'animations':[" MOVES(
							"", 0, "scale", "LINEAR", 3, 5) "]");
	assert_int_equal(box_at(1, "").width, 50);
}

static void a_skin_follows_its_joints_and_not_its_own_node(void **state UNUSED)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_add(&writer, 4, FLOATS(0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0));
	gltf_add(&writer, 4, FLOATS(1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0));
	gltf_add(&writer, 16,
	         FLOATS(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
	                0, 0, -1, 0, 1));
	gltf_add(&writer, 1, FLOATS(0, 2));
	gltf_add(&writer, 3, FLOATS(0, 1, 0, 0, 3, 0));
	gltf_write(
		&writer,
		"'meshes':[{'primitives':[{'mode':5,'attributes':{" SQUARE_ATTRIBUTES
		",'JOINTS_0':3,'WEIGHTS_0':4}}]}],'skins':[{'joints':[1,2],'inverseBindMatrices':5}],"
		"'nodes':[{'mesh':0,'skin':0,'scale':[0.01,0.01,0.01]},{'children':[2]},{'translation':[0,1,0]}],"
		"'animations':[" MOVES("", 2, "translation", "LINEAR", 6, 7) "]");
	assert_true(rect_equal(box_at(1, "animation = none"), (struct rect){50, 50, 100, 100}));
	assert_true(rect_equal(box_at(1, ""), (struct rect){50, 25, 100, 125}));
}

static void morph_targets_add_up_by_their_weights(void **state UNUSED)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_add(&writer, 3, FLOATS(0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0));
	gltf_add(&writer, 3, FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0));
	gltf_add(&writer, 1, FLOATS(0, 2));
	gltf_add(&writer, 1, FLOATS(0, 0, 1, -1));
	gltf_write(
		&writer,
		"'meshes':[{'weights':[0.2,0.4],'primitives':[{'mode':5,'attributes':{" SQUARE_ATTRIBUTES
		"},'targets':[{'POSITION':3},{'POSITION':4}]}]}],'nodes':[{'mesh':0}],"
		"'animations':[" MOVES("", 0, "weights", "LINEAR", 5, 6) "]");
	assert_true(rect_equal(box_at(1, "animation = none"), (struct rect){50, 30, 110, 120}));
	assert_true(rect_equal(box_at(1, ""), (struct rect){50, 75, 125, 75}));
}

static void what_is_not_drawn_is_a_warning(void **state UNUSED)
{
	struct gltf_writer writer = gltf_with_square();
	gltf_write(
		&writer, ONE_SQUARE
		"'nodes':[{'mesh':0}],'extensionsUsed':['KHR_materials_unlit','KHR_materials_sheen']");
	struct stage stage = open_stage(VIEW, SHOWN);
	const char *warning = asset_deps_warning(stage.deps, 0);
	require(warning && strstr(warning, "without its extension KHR_materials_sheen"));
	assert_null(asset_deps_warning(stage.deps, 1));
	stage_finish(&stage);
}

static void a_damaged_file_is_refused_with_its_cause(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':9}}]}]",
	     "accessor"},
		{"'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':0,'attributes':{'POSITION':0}}]}]",
	     "vertex"},
		{ONE_SQUARE "'nodes':[{'mesh':0,'children':[7]}]", "node"},
		{ONE_SQUARE "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[4]}]", "joint"},
		{ONE_SQUARE "'nodes':[{'mesh':0}],'animations':[" MOVES("", 0, "scale", "LINEAR", 0, 2) "]",
	     "animation"},
		{ONE_SQUARE "'nodes':[{'mesh':0}],'animations':[" MOVES("", 0, "scale", "LINEAR", 3, 0) "]",
	     "longer than 1000000 seconds"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct gltf_writer writer = gltf_with_square();
		gltf_add(&writer, 1, FLOATS(0, 2e6f));
		struct stage stage;
		struct error error;
		gltf_write(&writer, "%s", cases[i][0]);
		require_that(!stage_init(&stage, SHOWN, VIEW, 1, &error), "case %zu was accepted", i);
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

static void draco_and_meshopt_give_the_plain_files_picture(void **state UNUSED)
{
#define TEXTURED                                                                         \
	"'materials':[{" UNLIT ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]," \
	"'textures':[{'source':0}],'images':[{'uri':'quarters.png'}],'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}]"
	struct gltf_writer writer = gltf_with_square();
	gltf_write(&writer, TEXTURED ",'meshes':[{'primitives':[" SQUARE(0) "]}]");
	write_text("m.obj", "v -1 -1 0\nv 1 -1 0\nv -1 1 0\nv 1 1 0\nvt 0 1\nvt 1 1\nvt 0 0\nvt 1 0\n"
	                    "f 1/1 2/2 3/3\nf 3/3 2/2 4/4\n");
	require(
		system(
			"gltfpack -cc -i m.gltf -o meshopt.gltf && draco_encoder -i m.obj -o m.drc >/dev/null") ==
		0);
	struct stat packed;
	require(stat("m.drc", &packed) == 0);
	char json[2048];
	snprintf(
		json, sizeof(json),
		"{'asset':{'version':'2.0'}," TEXTURED ",'buffers':[{'uri':'m.drc','byteLength':%d}],"
		"'bufferViews':[{'buffer':0,'byteLength':%d}],'accessors':["
		"{'componentType':5125,'count':6,'type':'SCALAR'},{'componentType':5126,'count':4,'type':'VEC3'},"
		"{'componentType':5126,'count':4,'type':'VEC2'}],'meshes':[{'primitives':[{'material':0,"
		"'indices':0,'attributes':{'POSITION':1,'TEXCOORD_0':2},'extensions':{"
		"'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0,'TEXCOORD_0':1}}}}]}]}",
		(int)packed.st_size, (int)packed.st_size);
	write_json("draco.gltf", json);
	assert_int_equal(pure(color_in(SHOWN, -0.5, -0.5)), BLUE);
#define OTHER(file) PLAN "antialias = no\nobjects = a\n[object a]\nmodel = " file
	require_near(difference_between(SHOWN, OTHER("meshopt.gltf")).mean, 0, 0.1);
	require_near(difference_between(SHOWN, OTHER("draco.gltf")).mean, 0, 0.1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(textures_repeat_mirror_or_clamp_along_each_axis),
		cmocka_unit_test(each_map_has_its_own_coordinates_and_transform),
		cmocka_unit_test(alpha_is_ignored_masked_or_blended),
		cmocka_unit_test(translucent_faces_that_cross_are_in_order_at_each_pixel),
		cmocka_unit_test(glass_tints_what_lies_behind_it),
		cmocka_unit_test(an_objects_opacity_blends_it_in_every_filled_style),
		cmocka_unit_test(only_a_double_sided_face_shows_from_behind),
		cmocka_unit_test(keys_are_stepped_straight_or_cubic_and_loop),
		cmocka_unit_test(rotations_take_the_short_way_and_parts_grow_from_nothing),
		cmocka_unit_test(a_skin_follows_its_joints_and_not_its_own_node),
		cmocka_unit_test(morph_targets_add_up_by_their_weights),
		cmocka_unit_test(what_is_not_drawn_is_a_warning),
		cmocka_unit_test(a_damaged_file_is_refused_with_its_cause),
		cmocka_unit_test(draco_and_meshopt_give_the_plain_files_picture),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
