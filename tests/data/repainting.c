/* What a running show draws again when its data changes. */

#include <string.h>

#include "assets/fixture.h"
#include "compose/compositor.h"
#include "player/player.h"

static const struct size canvas = {320, 180};

struct running_show {
	struct player *player;
	struct compositor *compositor;
	int64_t now_ns;
	struct region damage;
};

/* Returns whether the next frame differs. There must be one. */
static bool advance(struct running_show *running)
{
	struct frame frame;
	running->now_ns += NS_PER_MS;
	struct player_clock clock = {running->now_ns, realtime_ns(), true};
	require(player_frame(running->player, &clock, &frame).has_frame);
	running->damage = compositor_prepare(running->compositor, &frame).damage;
	return running->damage.count > 0;
}

static bool has_started(struct running_show *running)
{
	struct player_clock clock = {0, realtime_ns(), true};
	return player_frame(running->player, &clock, &(struct frame){0}).has_frame;
}

static void expect_only_its_layer_to_repaint(const char *source)
{
	const struct rect area = {160, 90, 160, 90};
	const char *ini = text_of(
		"[data d]\nsource = t.csv\n[slide a]\ncolor = navy\nlayers = title, rows\nduration = 1h\n"
		"[layer title]\ntext = Menu\narea = top\n[layer rows]\n%s\narea = 50%% 50%% 50%% 50%%\n",
		source);
	struct error error;
	struct show *show = show_parse(ini, strlen(ini), "show.ini", here(""), NULL, &error);
	require_ok(show, error);
	shell("printf 'Dish,Price\\nTea,2\\n' >t.csv");

	struct pool *pool = pool_create(1, &error);
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	struct running_show running = {player_create(&(struct player_options){follow_files()}, &error),
	                               compositor_create(&view, pool, false, &error)};
	require_ok(pool && running.player && running.compositor, error);
	player_set_show(running.player, show, show->displays[0], canvas);
	eventually(has_started(&running));
	require(advance(&running));
	require(!advance(&running));

	shell("printf 'Dish,Price\\nCoffee,3\\n' >t.csv");
	eventually(advance(&running));
	for (int i = 0; i < running.damage.count; i++)
		require(rect_contains(area, running.damage.rects[i]));
	require(!advance(&running));

	player_destroy(running.player);
	compositor_destroy(running.compositor);
	pool_destroy(pool);
	show_unref(show);
}

static void new_rows_repaint_only_their_table(void **state UNUSED)
{
	expect_only_its_layer_to_repaint("table = data:d");
}

static void and_only_the_text_that_has_their_fields(void **state UNUSED)
{
	expect_only_its_layer_to_repaint("text = {d.Dish}");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(new_rows_repaint_only_their_table),
		CASE(and_only_the_text_that_has_their_fields),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
