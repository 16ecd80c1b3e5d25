#include "theatre.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_WALL_NS (1800000000 * NS_PER_S)

void theatre_reload(struct theatre *theatre, struct show *show)
{
	player_set_show(theatre->player, show, show->displays[0], FULL_HD);
	show_unref(show);
}

void theatre_describe(struct theatre *theatre, int64_t time_ns)
{
	struct player_clock clock = {time_ns, START_WALL_NS + time_ns, true};
	theatre->report = player_frame(theatre->player, &clock, &theatre->frame);
	player_get_status(theatre->player, &theatre->status);
}

struct theatre *theatre_open(struct show *show)
{
	struct error error;
	struct theatre *theatre = allocate(1, sizeof(*theatre), &error);
	if (!theatre ||
	    !(theatre->assets = assets_create(&(struct assets_options){.log = true}, &error)) ||
	    !(theatre->player = player_create(&(struct player_options){theatre->assets}, &error)))
		bench_fail(&error);
	theatre_reload(theatre, show);
	for (theatre_describe(theatre, 0); !theatre->report.has_frame; theatre_describe(theatre, 0))
		usleep(1000);
	return theatre;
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

void theatre_close(struct theatre *theatre)
{
	player_destroy(theatre->player);
	assets_destroy(theatre->assets);
	free(theatre);
}
