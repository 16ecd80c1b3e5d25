/*
 * Plays one round of the default show without drawing it. It prints "SLIDE" for each slide, and
 * "BEFORE,SLIDE" for each transition. Then come the seconds at which a tenth, half and nine tenths
 * of that are over, counted from the start of the slide that is named first.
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

/* `origin` is the latest transition before the part. */
static void print_part(const struct part *part, const struct part *origin, int64_t end_ns)
{
	double start = (double)(part->start_ns - origin->start_ns) / NS_PER_S;
	double length = (double)(end_ns - part->start_ns) / NS_PER_S;
	if (part->in_transition)
		printf("%s,", origin->status.slide);
	printf("%s %.2f %.2f %.2f\n", part->status.slide, start + 0.1 * length, start + 0.5 * length,
	       start + 0.9 * length);
}

/* The round ends with the transition that brings the first slide back. */
static bool list_round(struct player *player, uint64_t slide_count, struct error *error)
{
	struct part part = part_at(player, 0), origin = part;
	for (int64_t time_ns = STEP_NS; time_ns < LONGEST_ROUND_NS && !part.status.standby;
	     time_ns += STEP_NS) {
		struct part now = part_at(player, time_ns);
		if (now.in_transition == part.in_transition)
			continue;
		print_part(&part, &origin, time_ns);
		if (part.status.slide_starts > slide_count)
			return true;
		if (part.in_transition)
			origin = part;
		part = now;
	}
	return error_set(error, "the default show did not come round");
}

int main(void)
{
	struct error error;
	struct show *show = show_load_default(&error);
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
