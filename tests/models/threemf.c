/* 3MF files, as CAD programs and slicers write them. */

#include <minizip/zip.h>
#include <string.h>

#include "models/views.h"

#define SHOWN PLAIN_PLAN "objects = a\n[object a]\nmodel = m.3mf"

/* Z is up: it stands in the picture's plane, from its origin to 1 right and 1 up. */
#define SQUARE(first_face)                                                                        \
	"<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>"                      \
	"<vertex x='1.0e+000' y='0' z='1'/><vertex x='0' y='0' z='1'/></vertices><triangles>"         \
	"<triangle v1='0' v2='1' v3='2' " first_face "/><triangle v1='0' v2='2' v3='3'/></triangles>" \
	"</mesh>"

static void write_package(const char *root, const char *other)
{
	const char *const parts[][2] = {
		{"_rels/.rels",
	     "\xef\xbb\xbf<?xml version='1.0'?><Relationships><Relationship Target='/3D/Root.model' "
	     "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>"},
		{"3D/root.model", root},
		{"3D/Objects/other.model", other},
	};
	zipFile zip = zipOpen("m.3mf", APPEND_STATUS_CREATE);
	require(zip);
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		zipOpenNewFileInZip(zip, parts[i][0], NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 6);
		zipWriteInFileInZip(zip, parts[i][1], strlen(parts[i][1]));
		zipCloseFileInZip(zip);
	}
	require(zipClose(zip, NULL) == ZIP_OK);
}

static void objects_are_placed_and_coloured_across_parts(void **state UNUSED)
{
	write_package(
		"<model><resources><m:colorgroup id='7'><m:color color='#ff0000'/>"
		"<m:color color='#0000FF80'/></m:colorgroup>"
		"<object id='1' pid='7' pindex='1'>" SQUARE(
			"p1='0'") "</object>"
					  "<object id='2'><components><component p:path='/3D/Objects/other.model' objectid='1' "
					  "transform='-1 0 0 0 1 0 0 0 1 -0.5 0 0'/></components></object></resources>"
					  "<build><item objectid='1'/><item objectid='2' transform='1 0 0 0 1 0 0 0 1 0 0 -1.5'/>"
					  "</build></model>",
		"<model><resources><basematerials id='7'><base displaycolor='#00FF00'/></basematerials>"
		"<object id='1' pid='7' pindex='0'>" SQUARE(
			"") "</object></resources>"
				"<build><item objectid='1'/></build></model>");
	assert_int_equal(color_in(SHOWN, 0.8, 0.2), RED);
	assert_int_equal(color_in(SHOWN, 0.2, 0.8), BLUE);
	assert_int_equal(color_in(SHOWN, -1, -1), GREEN);
	assert_int_equal(extent_in(SHOWN).pixels, 2 * 50 * 50);
}

static void damage_is_named(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{"<model><build><item objectid='9'/></build></model>", "lacks its object 9"},
		{"<model><build><item objectid='1' p:path='/no'/></build></model>", "lacks its part /no"},
		{"<model><object id='1'><triangle v1='0' v2='1' v3='2'/></object></model>", "a vertex"},
		{"<model><object id='1'><component objectid='1'/></object>"
	     "<build><item objectid='1'/></build></model>",
	     "contain themselves"},
		{"<model><resources>", "cannot read the model"},
		{"<model/>", "no points"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		write_package(cases[i][0], "");
		require_that(!stage_init(&stage, SHOWN, VIEW, 1, &error), "case %zu was accepted", i);
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(objects_are_placed_and_coloured_across_parts),
		cmocka_unit_test(damage_is_named),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
