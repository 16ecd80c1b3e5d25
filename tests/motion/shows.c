/* A whole round of the default show does not flash. Given the paths of shows, it judges those. */

#include <stdio.h>

#include "show/show.h"
#include "support/flashes.h"
#include "support/pictures.h"

/* With the way back into its first slide. */
static int frames_in_round(const char *path)
{
	struct error error;
	struct show *show = show_load(path, NULL, &error);
	require_ok(show, error);
	int64_t length_ns = show->slides.items[0]->transition_ns;
	for (size_t i = 0; i < show->slides.count; i++)
		length_ns += show->slides.items[i]->duration_ns;
	show_unref(show);
	return (int)(length_ns * FLASH_FPS / NS_PER_S);
}

static void require_no_flashes(const char *path)
{
	int frames = frames_in_round(path);
	char command[256];
	setenv("SHOW", path, true);
	snprintf(command, sizeof(command),
	         "\"$VITRINE_BUILD/vitrine\" render \"$SHOW\" --size %dx%d --fps %d --frames %d -o -",
	         FLASH_CANVAS.width, FLASH_CANVAS.height, FLASH_FPS, frames);
	FILE *output = popen(command, "r");
	require(output);
	struct surface picture = new_surface(FLASH_CANVAS);
	struct flash_meter meter = {0};
	for (int frame = 0; frame < frames; frame++) {
		for (int y = 0; y < picture.height; y++)
			require(fread(surface_row(&picture, y), sizeof(uint32_t) * picture.width, 1, output) ==
			        1);
		require_that(!flash_meter_add(&meter, &picture), "%s flashes at %.1f s", path,
		             (double)frame / FLASH_FPS);
	}
	assert_int_equal(pclose(output), 0);
	surface_finish(&picture);
}

static void no_show_flashes(void **state)
{
	for (char **path = *state; *path; path++)
		require_no_flashes(*path);
}

int main(int argc, char **argv)
{
	char usual[4096];
	snprintf(usual, sizeof(usual), "%s/etc/vitrine.ini", getenv("VITRINE_SOURCE") ?: ".");
	char *paths[] = {usual, NULL};
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(no_show_flashes, argc > 1 ? argv + 1 : paths),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
