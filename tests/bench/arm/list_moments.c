/*
 * Plays one round of the default show without drawing it. For each slide and each transition it
 * prints "SLIDE steady|entering", and the seconds at which a tenth, half and nine tenths are over.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/media_index.h"
#include "player/player.h"

#define STEP_NS (50 * NS_PER_MS)
#define LONGEST_ROUND_NS (600 * NS_PER_S)

struct part {
	struct player_status status;
	bool in_transition;
	int64_t start_ns;
};

static struct part part_at(struct player *player, int64_t time_ns)
{
	static struct frame frame;
	player_frame(player, &(struct player_clock){time_ns, time_ns, true}, &frame);
	struct part part = {.in_transition = frame_has_transition(&frame), .start_ns = time_ns};
	player_get_status(player, &part.status);
	return part;
}

static void print_part(const struct part *part, int64_t end_ns)
{
	double start = (double)part->start_ns / NS_PER_S, length = (double)end_ns / NS_PER_S - start;
	printf("%s %s %.2f %.2f %.2f\n", part->status.slide,
	       part->in_transition ? "entering" : "steady", start + 0.1 * length, start + 0.5 * length,
	       start + 0.9 * length);
}

/* The first slide is entered only when it comes round, so the round starts with the second. */
static bool list_round(struct player *player, uint64_t slide_count, struct error *error)
{
	struct part part = part_at(player, 0);
	for (int64_t time_ns = STEP_NS; time_ns < LONGEST_ROUND_NS && !part.status.standby;
	     time_ns += STEP_NS) {
		struct part now = part_at(player, time_ns);
		if (now.in_transition == part.in_transition &&
		    now.status.slide_starts == part.status.slide_starts)
			continue;
		if (part.status.slide_starts > 1)
			print_part(&part, time_ns);
		if (now.status.slide_starts > slide_count + 1)
			return true;
		part = now;
	}
	return error_set(error, "the default show did not come round");
}

int main(void)
{
	struct error error;
	struct show *show = show_builtin(&error);
	struct media_index *index =
		show ? media_index_create(&(struct media_index_options){.log = true}, &error) : NULL;
	struct player *player =
		index ? player_create(&(struct player_options){index, true}, &error) : NULL;
	if (player)
		player_set_show(player, show, show->displays[0], (struct size){320, 180});
	bool listed = player && list_round(player, show->slides.count, &error);
	if (!listed)
		fprintf(stderr, "list-moments: %s\n", error.message);
	player_destroy(player);
	media_index_destroy(index);
	show_unref(show);
	return listed ? EXIT_SUCCESS : EXIT_FAILURE;
}
