/* Model files as people really have them, through the loader. */

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/mesh.h"
#include "models/views.h"

#define SHOWN(file) PLAIN_PLAN "objects = a\n[object a]\nmodel = " file "\n"
#define SQUARE "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define MAPPED_SQUARE "mtllib m.mtl\n" SQUARE "usemtl m\nf 1/1 2/2 3/3 4/4\n"

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0 || mkdir("maps", 0700) != 0)
		return -1;
	write_picture("maps/four colours.png", (struct size){16, 16}, quarters);
	write_text("half.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='400' height='4'>"
	                       "<rect width='200' height='4' fill='#f00'/></svg>");
	write_text("square.obj", MAPPED_SQUARE);
	return 0;
}

static void require_quarters(const char *lines)
{
	struct surface picture = picture_of(VIEW, 0, "%s", lines);
	assert_int_equal(plan_pixel(&picture, -0.5, 0.5), RED);
	assert_int_equal(plan_pixel(&picture, 0.5, 0.5), GREEN);
	assert_int_equal(plan_pixel(&picture, -0.5, -0.5), BLUE);
	surface_finish(&picture);
}

static void require_refusal(const char *file, const char *cause)
{
	char lines[128];
	struct stage stage;
	struct error error;
	snprintf(lines, sizeof(lines), "model = %s", file);
	require_that(!stage_init(&stage, lines, VIEW, 1, &error), "%s was accepted", file);
	require_that(strstr(error.message, file) && strstr(error.message, cause), "%s", error.message);
}

static void an_obj_has_polygons_and_materials(void **state UNUSED)
{
	write_text("two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n");
	write_text("two.obj",
	           "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0.8 1 0\nv 0.8 0.2 0\nv 0.2 0.2 0\n"
	           "v 0.2 1 0\nv 0 1 0\nusemtl a\nf 1 2 3 4 5 6 7 8\n"
	           "v -1 0 0\nv -1 -1 0\nv 0 -1 0\nusemtl b\nf 1 -3 -2 -1\n");
	require_near(extent_in(SHOWN("two.obj")).red, 2500 * (1 - 0.6 * 0.8), 0);
	assert_int_equal(color_in(SHOWN("two.obj"), -0.5, -0.5), BLUE);
	assert_int_equal(color_in(SHOWN("two.obj") "style = wire\nline-width = 3px", -1, -0.5), BLUE);
	assert_int_equal(color_in(SHOWN("two.obj") "style = wire\nline-width = 3px", -0.5, -0.5),
	                 COLOR_BLACK);
}

static void an_obj_as_typed_equals_a_clean_one(void **state UNUSED)
{
	write_text("clean.obj", "v -0.5 -0.5 0\nv 0.5 -0.25 0\nv 0 0.75 0\nf 1 2 3\n");
	write_text("TYPED.OBJ",
	           "\xef\xbb\xbfv -.5 -.5 0\r\n  v .5\t-.25 0\r\n# note\r\nv 0 +.75 0\r\n\r\nf 1 2 3");
	assert_true(extent_in(SHOWN("clean.obj")).pixels > 1000);
	assert_int_equal(difference_between(SHOWN("clean.obj"), SHOWN("TYPED.OBJ")).worst, 0);
}

static void textures_are_found_by_the_paths_that_exporters_write(void **state UNUSED)
{
	write_text("m.mtl", "newmtl m\r\nKd 0 0 0\r\nmap_Kd .\\maps\\four colours.png\r\n");
	require_quarters(SHOWN("square.obj"));
	write_text("m.mtl", "\xef\xbb\xbfnewmtl m\nmap_Kd Maps\\Four Colours.PNG\n");
	require_quarters(SHOWN("square.obj"));
	write_text("maps/square.obj", MAPPED_SQUARE);
	write_text("maps/m.mtl", "newmtl m\nmap_Kd C:\\Users\\me\\four colours.png\n");
	require_quarters(SHOWN("maps/square.obj"));
}

static void a_default_texture_spares_a_models_own(void **state UNUSED)
{
	write_text("m.mtl", "newmtl m\nmap_Kd maps/four colours.png\n");
	require_quarters(SHOWN("square.obj") "[defaults]\ntexture = bricks");
	assert_int_not_equal(color_in(SHOWN("square.obj") "texture = bricks", -0.5, 0.5), RED);
}

static void what_is_missing_is_a_warning_and_a_plain_surface(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{NULL, "m.mtl"},
		{"newmtl m\nmap_Kd lost.png\n", "lost.png"},
		{"newmtl m\nmap_Kd square.obj\n", "texture square.obj"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		unlink("m.mtl");
		if (cases[i][0])
			write_text("m.mtl", cases[i][0]);
		struct stage stage = open_stage(VIEW, SHOWN("square.obj"));
		const char *warning = asset_deps_warning(stage.deps, 0);
		require_that(warning && strstr(warning, cases[i][1]), "%s",
		             warning ? warning : "no warning");
		assert_int_equal(extent_of(stage_draw(&stage, 0)).pixels, 10000);
		assert_int_equal(count_colors(&stage.picture), 2);
		stage_finish(&stage);
	}
}

static uint32_t left_white(int x, int y UNUSED)
{
	return x < 8 ? COLOR_WHITE : COLOR_BLACK;
}

static void alpha_cuts_holes_that_show_what_lies_behind(void **state UNUSED)
{
#define BACKED                                                                               \
	PLAIN_PLAN "objects = a, b\n[object a]\nmodel = square.obj\n[object b]\nmodel = plane\n" \
			   "position = 0 0 -1\ncolor = #0000ff"
	write_picture("mask.png", (struct size){16, 16}, left_white);
	static const char *const materials[] = {
		"newmtl m\nmap_Kd half.svg\n", "newmtl m\nmap_Kd maps/four colours.png\nmap_d mask.png\n"};
	for (size_t i = 0; i < LENGTH_OF(materials); i++) {
		write_text("m.mtl", materials[i]);
		assert_int_equal(color_in(BACKED, -0.5, 0.5), RED);
		assert_int_equal(color_in(BACKED, 0.5, 0.5), BLUE);
	}
}

#define PLY_START                                                                                     \
	"ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" \
	"property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_VERTICES "end_header\n-1 -1 0 255 0 0\n1 -1 0 0 255 0\n0 1 0 0 0 255\n"

static void a_ply_has_vertex_colours_with_or_without_faces(void **state UNUSED)
{
	write_text("face.ply", PLY_START
	           "element face 1\nproperty list uchar int vertex_indices\n" PLY_VERTICES "3 0 1 2\n");
	uint32_t middle = color_in(SHOWN("face.ply"), 0, 0);
	require_near(color_red(middle), 64, 2);
	require_near(color_blue(middle), 127, 2);
	write_text("cloud.ply", PLY_START PLY_VERTICES);
	assert_int_equal(color_in(SHOWN("cloud.ply") "line-width = 5px", 1, -1), GREEN);
	assert_int_equal(color_in(SHOWN("cloud.ply"), 0, 0), COLOR_BLACK);
}

static void loose_lines_keep_their_materials_colour(void **state UNUSED)
{
	write_text("line.mtl", "newmtl a\nKd 0 1 0\n");
	write_text("line.obj", "mtllib line.mtl\n" SQUARE "usemtl a\nl 1 2 3\n");
	assert_int_equal(color_in(SHOWN("line.obj") "line-width = 3px", 1, 0), GREEN);
	assert_int_equal(color_in(SHOWN("line.obj") "line-width = 3px", -1, 0), COLOR_BLACK);
}

/* A unit square from the origin, which its nodes double and move to the middle. */
static const float gltf_numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0};

static int gltf_json(char *json, size_t size, const char *buffer, const char *image,
                     size_t image_bytes, const char *factor)
{
	return snprintf(
		json, size,
		"{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
		"\"nodes\":[{\"translation\":[-1,-1,0],\"children\":[1]},{\"scale\":[2,2,2],\"mesh\":0}],"
		"\"meshes\":[{\"primitives\":[{\"mode\":5,\"material\":0,\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":1}}]}],"
		"\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0},\"baseColorFactor\":[%s,1,1,1]}}],"
		"\"textures\":[{\"source\":0}],\"images\":[{%s}],"
		"\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
		"{\"bufferView\":0,\"byteOffset\":48,\"componentType\":5126,\"count\":4,\"type\":\"VEC2\"}],"
		"\"bufferViews\":[{\"buffer\":0,\"byteLength\":80},{\"buffer\":0,\"byteOffset\":80,\"byteLength\":%zu}],"
		"\"buffers\":[{%s\"byteLength\":%zu}]}",
		factor, image, image_bytes, buffer, sizeof(gltf_numbers) + image_bytes);
}

static void a_gltf_has_nodes_files_beside_it_and_linear_colours(void **state UNUSED)
{
	char json[2048];
	write_bytes("square data.bin", gltf_numbers, sizeof(gltf_numbers));
	gltf_json(json, sizeof(json), "\"uri\":\"square%20data.bin\",",
	          "\"uri\":\"maps/four%20colours.png\"", 0, "0.2159");
	write_text("square.gltf", json);
	assert_int_equal(extent_in(SHOWN("square.gltf")).pixels, 10000);
	assert_int_equal(color_in(SHOWN("square.gltf"), -0.5, 0.5), 0xff800000);
}

static void a_glb_holds_its_texture(void **state UNUSED)
{
	uint8_t png[1024] = {0}, glb[4096];
	FILE *file = fopen("maps/four colours.png", "r");
	require(file);
	size_t png_bytes = align_up(fread(png, 1, sizeof(png), file), 4);
	fclose(file);
	char json[2048];
	uint32_t json_bytes = gltf_json(json, sizeof(json), "",
	                                "\"bufferView\":1,\"mimeType\":\"image/png\"", png_bytes, "1");
	while (json_bytes % 4)
		json[json_bytes++] = ' ';
	uint32_t data_bytes = sizeof(gltf_numbers) + png_bytes, total = 28 + json_bytes + data_bytes;
	uint8_t *out = mempcpy(glb, (uint32_t[]){0x46546c67, 2, total, json_bytes, 0x4e4f534a}, 20);
	out = mempcpy(mempcpy(out, json, json_bytes), (uint32_t[]){data_bytes, 0x004e4942}, 8);
	memcpy(mempcpy(out, gltf_numbers, sizeof(gltf_numbers)), png, png_bytes);
	write_bytes("square.glb", glb, total);
	require_quarters(SHOWN("square.glb"));
	write_bytes("half.glb", glb, total / 2);
	require_refusal("half.glb", "cannot read");
}

static void too_many_triangles_are_refused_by_name(void **state UNUSED)
{
	uint32_t header[21] = {[20] = MESH_MAX_TRIANGLES + 1};
	write_bytes("huge.stl", header, sizeof(header));
	require(truncate("huge.stl", (off_t)sizeof(header) + 50 * (off_t)header[20]) == 0);
	require_refusal("huge.stl", "2500000 triangles");
	write_text("huge.ply", PLY_START
	           "element face 2500001\nproperty list uchar int vertex_indices\n" PLY_VERTICES);
	require_refusal("huge.ply", "2500000 triangles");

	FILE *file = fopen("huge.obj", "w");
	require(file);
	fputs(SQUARE, file);
	for (int i = 0; i <= MESH_MAX_TRIANGLES / 10; i++)
		fputs("f 1 2 3 4 1 2 3 4 1 2 3 4\n", file);
	require(fclose(file) == 0);
	require_refusal("huge.obj", "2500000 triangles");
}

static void bad_files_are_refused_with_their_cause(void **state UNUSED)
{
	static const char *const cases[][3] = {
		{"empty.obj", "", "empty"},
		{"words.stl",
	     "These are only words, though there are enough of them to fill the whole header of a file.",
	     "cannot read"},
		{"index.obj", SQUARE "f 1 2 9\n", "cannot read"},
		{"index.ply",
	     PLY_START "element face 1\nproperty list uchar int vertex_indices\n" PLY_VERTICES
	               "3 0 1 7\n",
	     "vertex"},
		{"nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "vertex at"},
		{"shoe.blend", "anything", ".glb"},
		{"shoe.fbx", "anything", "cannot read"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		write_text(cases[i][0], cases[i][1]);
		require_refusal(cases[i][0], cases[i][2]);
	}
}

static void every_model_in_the_corpus_shows(void **state UNUSED)
{
	glob_t found;
	char pattern[1024];
	snprintf(pattern, sizeof(pattern), "%s/*/*.{obj,stl,ply,gltf,glb}", corpus_path("models"));
	require(glob(pattern, GLOB_BRACE, NULL, &found) == 0 && found.gl_pathc > 20);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct stage stage = open_stage(VIEW, "model = %s", found.gl_pathv[i]);
		struct rect box = extent_of(stage_draw(&stage, SECONDS(0.3))).box;
		require_that(max_int(box.width, box.height) > VIEW_SIDE / 2, "%s", found.gl_pathv[i]);
		stage_finish(&stage);
	}
	globfree(&found);
}

/* The two boxes have different samplers, which only `pbr` obeys. */
static void the_corpus_has_the_same_model_in_two_encodings(void **state UNUSED)
{
	static const char *const pairs[][2] = {
		{"stl/Spider_ascii.stl", "stl/Spider_binary.stl"},
		{"gltf-box/BoxTextured.gltf", "gltf-box/BoxTextured.glb"},
		{"ply/cube.ply", "ply/cube_binary.ply"},
	};
	for (size_t i = 0; i < LENGTH_OF(pairs); i++) {
		char lines[2][1024];
		for (int k = 0; k < 2; k++)
			snprintf(lines[k], sizeof(lines[k]), "style = phong\nmodel = %s/%s",
			         corpus_path("models"), pairs[i][k]);
		require_near(difference_between(lines[0], lines[1]).mean, 0, 0.5);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_obj_has_polygons_and_materials),
		cmocka_unit_test(an_obj_as_typed_equals_a_clean_one),
		cmocka_unit_test(textures_are_found_by_the_paths_that_exporters_write),
		cmocka_unit_test(a_default_texture_spares_a_models_own),
		cmocka_unit_test(what_is_missing_is_a_warning_and_a_plain_surface),
		cmocka_unit_test(alpha_cuts_holes_that_show_what_lies_behind),
		cmocka_unit_test(a_ply_has_vertex_colours_with_or_without_faces),
		cmocka_unit_test(loose_lines_keep_their_materials_colour),
		cmocka_unit_test(a_gltf_has_nodes_files_beside_it_and_linear_colours),
		cmocka_unit_test(a_glb_holds_its_texture),
		cmocka_unit_test(too_many_triangles_are_refused_by_name),
		cmocka_unit_test(bad_files_are_refused_with_their_cause),
		cmocka_unit_test(every_model_in_the_corpus_shows),
		cmocka_unit_test(the_corpus_has_the_same_model_in_two_encodings),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
