/* A mesh that is simplified for a canvas must look the same on it. */

#include <stdio.h>

#include "assets/model.h"
#include "models/views.h"

#define CELLS 110

static uint32_t checks(int x, int y)
{
	return (x / 4 + y / 4) % 2 ? RED : COLOR_WHITE;
}

/* A sheet with a fold, a hill, two materials, and a patch in which only the texture is bent. */
static void write_sheet(void)
{
	FILE *file = fopen("sheet.obj", "w");
	require(file);
	fputs("mtllib sheet.mtl\n", file);
	for (int row = 0; row <= CELLS; row++) {
		for (int column = 0; column <= CELLS; column++) {
			double x = 2.0 * column / CELLS - 1, y = 2.0 * row / CELLS - 1;
			double hill = 0.3 * exp(-30 * (pow(x - 0.5, 2) + pow(y - 0.5, 2)));
			double twist = 0.2 * exp(-30 * (pow(x - 0.5, 2) + pow(y + 0.5, 2)));
			fprintf(file, "v %f %f %f\nvt %f %f\n", x, y, hill + 1.2 * fmin(x, 0), x / 2 + twist,
			        y / 2);
		}
	}
	for (int row = 0; row < CELLS; row++) {
		fprintf(file, "usemtl %s\n", row < CELLS / 2 ? "checks" : "green");
		for (int at = row * (CELLS + 1) + 1, end = at + CELLS, above = at + CELLS + 1; at < end;
		     at++, above++)
			fprintf(file, "f %d/%d %d/%d %d/%d %d/%d\n", at, at, at + 1, at + 1, above + 1,
			        above + 1, above, above);
	}
	require(fclose(file) == 0);
	write_text("sheet.mtl", "newmtl checks\nmap_Kd checks.png\nnewmtl green\nKd 0 1 0\n");
	write_picture("checks.png", (struct size){32, 32}, checks);
}

static void most_triangles_go_and_the_picture_stays(void **state UNUSED)
{
	write_sheet();
	/* A zoom that could move turns simplification off. */
#define SHEET "model = sheet.obj\nroughness = 25%\nrotation = -20 -25 0\nspin = 0 0 0\n"
	struct difference difference = difference_between(SHEET, SHEET "zoom = 0s: 1, 9s: 1");
	require_that(difference.mean > 0 && difference.mean < 0.6, "%g levels off", difference.mean);

	struct stage stage = open_stage(VIEW, "model = cube");
	struct error error;
	struct model model;
	char *path = realpath("sheet.obj", NULL);
	require_ok(model_load(&model, stage.deps, path, NULL, (struct mesh_view){VIEW}, &error), error);
	assert_in_range(model.mesh.header.triangle_count, 100, 2 * CELLS * CELLS / 4);
	model_finish(&model);
	free(path);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(most_triangles_go_and_the_picture_stays),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
