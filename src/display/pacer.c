#include "display/pacer.h"

#include "base/time.h"

#define FREE_RUN_NS (60 * NS_PER_S)

struct pacer pacer_make(int64_t period_ns, int64_t now_ns)
{
	return (struct pacer){
		.period_ns = period_ns, .interval = 1, .slot_ns = now_ns, .slot_interval = 1};
}

/* The latest point of the grid at or before `time_ns`, but never one before the latest frame. */
static int64_t slot_before(const struct pacer *pacer, int64_t time_ns)
{
	int64_t ahead_ns = max_int64(time_ns - pacer->slot_ns, 0);
	return pacer->slot_ns + ahead_ns - ahead_ns % pacer->period_ns;
}

int64_t pacer_start_for(const struct pacer *pacer, int64_t wanted_ns)
{
	if (wanted_ns == TIME_NEVER)
		return TIME_NEVER;
	return slot_before(pacer, wanted_ns - 1 - (pacer->interval - 1) * pacer->period_ns);
}

int64_t pacer_begin(struct pacer *pacer, int64_t now_ns, int64_t wanted_ns)
{
	int64_t start_ns = slot_before(pacer, now_ns);
	int64_t late_ns = start_ns - pacer_start_for(pacer, wanted_ns);
	pacer->slot_ns = start_ns + pacer->interval * pacer->period_ns;
	pacer->slot_interval = pacer->interval;
	return max_int64(late_ns, 0) / pacer->period_ns;
}

int64_t pacer_finish(struct pacer *pacer)
{
	if (pacer->interval > pacer->slot_interval) {
		pacer->slot_ns += (pacer->interval - pacer->slot_interval) * pacer->period_ns;
		pacer->slot_interval = pacer->interval;
	}
	/* Safely after the blank before its own. */
	return pacer->slot_interval > 1 ? pacer->slot_ns - pacer->period_ns * 7 / 8 : 0;
}

int64_t pacer_note_flip(struct pacer *pacer, uint32_t sequence, int64_t time_ns)
{
	/* Drivers without a vblank interrupt answer at once, mostly with a sequence of zero. */
	bool counted = sequence != pacer->vblank_sequence;
	/* A late interrupt makes the next flip look a little early, but seldom the one after it too. */
	int64_t gap_ns = time_ns - pacer->vblank_ns;
	bool early = counted && gap_ns < pacer->period_ns * 31 / 32;
	if (early && (pacer->came_early || gap_ns < pacer->period_ns / 2))
		pacer->free_until_ns = time_ns + FREE_RUN_NS;
	pacer->came_early = early;
	pacer->vblank_sequence = sequence;
	pacer->vblank_ns = time_ns;
	if (!counted || time_ns < pacer->free_until_ns)
		return 0;
	int64_t late_ns = time_ns - pacer->slot_ns;
	pacer->slot_ns = time_ns;
	return max_int64(late_ns + pacer->period_ns / 2, 0) / pacer->period_ns;
}
