#include "bench_fixture.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_WALL_NS (1800000000 * NS_PER_S)

void fixture_reload(struct bench_fixture *fixture, struct show *show)
{
	player_set_show(fixture->player, show, show->displays[0], FULL_HD);
	show_unref(show);
}

void fixture_describe(struct bench_fixture *fixture, int64_t time_ns)
{
	struct player_clock clock = {time_ns, START_WALL_NS + time_ns, true};
	fixture->report = player_frame(fixture->player, &clock, &fixture->frame);
	player_get_status(fixture->player, &fixture->status);
}

struct bench_fixture *fixture_open(struct show *show)
{
	struct error error;
	struct bench_fixture *fixture = allocate(1, sizeof(*fixture), &error);
	if (!fixture ||
	    !(fixture->index =
	          media_index_create(&(struct media_index_options){.log = true}, &error)) ||
	    !(fixture->player = player_create(&(struct player_options){fixture->index}, &error)))
		bench_fail(&error);
	fixture_reload(fixture, show);
	for (fixture_describe(fixture, 0); !fixture->report.has_frame; fixture_describe(fixture, 0))
		usleep(1000);
	return fixture;
}

struct show *show_of(const char *text)
{
	struct error error;
	char *folder = getcwd(NULL, 0);
	struct show *show = show_parse(text, strlen(text), "bench.ini", folder, NULL, &error);
	free(folder);
	if (!show)
		bench_fail(&error);
	return show;
}

struct show *default_show(void)
{
	struct error error;
	struct show *show = show_load_default(&error);
	if (!show)
		bench_fail(&error);
	return show;
}

static void refuse_section(void *context UNUSED, const char *section, const char *cause)
{
	require_premise(false, "%s was skipped: %s", section, cause);
}

static void refuse_file(void *context, const struct skipped_file *file)
{
	refuse_section(context, file->path, file->cause);
}

static void check_whole(const struct bench_fixture *fixture)
{
	player_visit_skipped(fixture->player, refuse_section, NULL);
	media_index_visit_skipped(fixture->index, refuse_file, NULL);
	require_premise(!fixture->status.standby, "nothing of the show could play");
}

void fixture_close(struct bench_fixture *fixture)
{
	check_whole(fixture);
	player_destroy(fixture->player);
	media_index_destroy(fixture->index);
	free(fixture);
}
