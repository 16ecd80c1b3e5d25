#include "timeline/timetable.h"

#include "base/local_time.h"
#include "timeline/forecast.h"

static int64_t month_start_ns(struct tm local, int months_on)
{
	return local_time_to_wall_ns(
		(struct tm){.tm_year = local.tm_year, .tm_mon = local.tm_mon + months_on, .tm_mday = 1});
}

/* Its ends depend on the rules alone, as machines learn of broken files at different times. */
static void find_ends(struct epoch *epoch, const struct playlist_set *set, int64_t wall_ns)
{
	static const struct rule always;
	struct tm local = local_time_at(wall_ns);
	epoch->start_ns = month_start_ns(local, 0);
	epoch->end_ns = month_start_ns(local, 1);
	struct forecast before = forecast_at(set, &always, epoch->start_ns);
	if (before.end_ns == TIME_NEVER) {
		epoch->start_ns = 0;
		epoch->end_ns = TIME_NEVER;
	}
	while (before.end_ns < epoch->end_ns) {
		struct forecast after = forecast_at(set, &always, before.end_ns);
		if (before.playlist != after.playlist ||
		    !schedule_leaves_the_same(epoch->playlist, &before.moment, &after.moment))
			*(after.start_ns <= wall_ns ? &epoch->start_ns : &epoch->end_ns) = after.start_ns;
		before = after;
	}
}

static struct epoch epoch_at(const struct timetable *timetable, int64_t wall_ns)
{
	struct rule_moment moment = rule_moment_at(wall_ns);
	const struct playlist *playlist =
		schedule_choose(timetable->set, &moment, true, timetable->media).playlist;
	struct epoch *known = timetable->known;
	if (playlist != known->playlist || wall_ns < known->start_ns || wall_ns >= known->end_ns) {
		*known = (struct epoch){playlist, moment};
		find_ends(known, timetable->set, wall_ns);
	}
	struct epoch epoch = *known;
	epoch.start_ns = max_int64(epoch.start_ns, timetable->origin_ns);
	return epoch;
}

static struct sequence sequence_of(const struct timetable *timetable, const struct epoch *epoch)
{
	return (struct sequence){timetable->media, &epoch->moment, timetable->seed};
}

/* How much of each round a slide has. Broken and missing files keep their time. */
static int64_t share_ns(const struct sequence *sequence, const struct slide *slide)
{
	return schedule_allows(slide, sequence->moment) ? media_total_ns(sequence->media, slide) : 0;
}

static void find_slide(struct slot *slot, const struct sequence *sequence, int64_t wall_ns)
{
	const struct slide_list *slides = &slot->epoch.playlist->slides;
	int64_t round_ns = 0, elapsed_ns = wall_ns - slot->epoch.start_ns;
	for (size_t i = 0; i < slides->count; i++)
		round_ns += min_int64(share_ns(sequence, slides->items[i]), TIME_NEVER - round_ns);
	round_ns = max_int64(round_ns, 1);

	/* Counted from a number that differs between epochs, so that each day shuffles anew. */
	struct cursor *cursor = &slot->cursor;
	cursor->round = (uint32_t)(slot->epoch.start_ns / NS_PER_MINUTE + elapsed_ns / round_ns);
	slot->slide_start_ns = wall_ns - elapsed_ns % round_ns;
	for (;; cursor->position++) {
		cursor->slide = sequence_slide_at(cursor);
		int64_t slide_ns = share_ns(sequence, cursor->slide);
		if (wall_ns - slot->slide_start_ns < slide_ns)
			return;
		slot->slide_start_ns += slide_ns;
	}
}

static void find_item(struct slot *slot, const struct sequence *sequence, int64_t wall_ns)
{
	const struct slide *slide = slot->cursor.slide;
	int64_t each_ns = media_duration_ns(sequence->media, slide, NULL);
	size_t step = media_has_clips(sequence->media, slide)
	                  ? 0
	                  : (size_t)((wall_ns - slot->slide_start_ns) / each_ns);
	slot->end_ns = slot->slide_start_ns + (int64_t)step * each_ns;
	do {
		if (media_item_count(sequence->media, slide) > 0)
			sequence_take_item(sequence, &slot->cursor, step++);
		slot->start_ns = slot->end_ns;
		slot->end_ns += media_duration_ns(sequence->media, slide, slot->cursor.item);
	} while (slot->end_ns <= wall_ns);
	slot->end_ns = min_int64(slot->end_ns, slot->epoch.end_ns);
}

/* What the slides of a run have in common. */
struct trait {
	const struct slide *slide; /* they are this one, */
	const struct layer *layer; /* or have this */
	bool in_zone;
};

static bool has_trait(const struct slide *slide, const struct trait *trait)
{
	const struct layer_list *layers = trait->in_zone ? &slide->zone_layers : &slide->layers;
	return slide == trait->slide || layer_list_find(layers, trait->layer) < layers->count;
}

static bool all_have_trait(const struct epoch *epoch, const struct trait *trait)
{
	for (size_t i = 0; i < epoch->playlist->slides.count; i++) {
		const struct slide *slide = epoch->playlist->slides.items[i];
		if (schedule_allows(slide, &epoch->moment) && !has_trait(slide, trait))
			return false;
	}
	return true;
}

/* Some slide of the epoch lacks the trait, so this goes back less than two rounds. */
static int64_t run_start_ns(const struct slot *slot, const struct sequence *sequence,
                            const struct trait *trait)
{
	struct cursor cursor = slot->cursor;
	int64_t start_ns = slot->slide_start_ns;
	while (start_ns > slot->epoch.start_ns) {
		sequence_leave_slide(sequence, &cursor, -1);
		const struct slide *slide = sequence_slide_at(&cursor);
		int64_t slide_ns = share_ns(sequence, slide);
		if (slide_ns > 0 && !has_trait(slide, trait))
			break;
		start_ns -= slide_ns;
	}
	return start_ns;
}

struct slot timetable_slot(const struct timetable *timetable, int64_t wall_ns)
{
	struct epoch epoch = epoch_at(timetable, wall_ns);
	struct slot slot = {epoch,
	                    {epoch.playlist, .seed = timetable->seed},
	                    .start_ns = epoch.start_ns,
	                    .end_ns = epoch.end_ns,
	                    .since_ns = epoch.start_ns};
	if (!epoch.playlist)
		return slot;

	struct sequence sequence = sequence_of(timetable, &epoch);
	find_slide(&slot, &sequence, wall_ns);
	find_item(&slot, &sequence, wall_ns);
	struct trait itself = {slot.cursor.slide};
	if (media_item_count(timetable->media, itself.slide) > 1)
		slot.since_ns = slot.start_ns;
	else if (!all_have_trait(&epoch, &itself))
		slot.since_ns = run_start_ns(&slot, &sequence, &itself);

	bool is_shown = timetable->shown && cursors_look_alike(timetable->shown, &slot.cursor);
	slot.stands_in =
		sequence_availability(&sequence, &slot.cursor) < (is_shown ? MEDIA_SLOW : MEDIA_PENDING);
	if (slot.stands_in)
		sequence_move(&sequence, &slot.cursor, -1);
	return slot;
}

int64_t timetable_layer_since(const struct timetable *timetable, const struct slot *slot,
                              const struct layer *layer, bool in_zone)
{
	struct sequence sequence = sequence_of(timetable, &slot->epoch);
	struct trait trait = {NULL, layer, in_zone};
	return all_have_trait(&slot->epoch, &trait) ? timetable->origin_ns
	                                            : run_start_ns(slot, &sequence, &trait);
}
