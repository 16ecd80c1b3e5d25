/* Timing contenders side by side, and checking that they did the work. */

#include <stdlib.h>
#include <sys/resource.h>

#include "bench.h"
#include "support/pictures.h"

#define BURSTS 8
#define BURST_FRAMES 4
#define FRAMES (BURSTS * BURST_FRAMES)

/* No premultiplied colour is brighter than its alpha. */
#define UNDRAWN 0x01fe02fdu

struct usage {
	int64_t wall_ns, processor_ns;
	long waits;
};

static struct usage usage_now(void)
{
	struct rusage usage;
	struct timespec time;
	getrusage(RUSAGE_THREAD, &usage);
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (struct usage){monotonic_ns(), time.tv_sec * NS_PER_S + time.tv_nsec, usage.ru_nvcsw};
}

double time_frame_ms(const struct contender *contender, int frame_number)
{
	struct usage before = usage_now();
	contender->draw(contender->context, frame_number);
	struct usage after = usage_now();
	int64_t time_ns = after.waits == before.waits ? after.processor_ns - before.processor_ns
	                                              : after.wall_ns - before.wall_ns;
	return (double)time_ns / NS_PER_MS;
}

static int count_undrawn(const struct surface *buffer)
{
	int count = 0;
	for (int y = 0; y < buffer->height; y++) {
		for (int x = 0; x < buffer->width; x++)
			count += pixel_at(buffer, x, y) == UNDRAWN;
	}
	return count;
}

static void check_pictures(const struct surface buffers[2], int index)
{
	int undrawn = count_undrawn(&buffers[0]) + count_undrawn(&buffers[1]);
	require_premise(undrawn == 0, "contender %d left %d pixels undrawn", index + 1, undrawn);
	require_premise(difference_of(&buffers[0], &buffers[1]).worst > 0,
	                "contender %d drew the same picture twice", index + 1);
}

static int compare_times(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;
	return (first > second) - (first < second);
}

void sort_times(double *times_ms, int count)
{
	qsort(times_ms, count, sizeof(*times_ms), compare_times);
}

void race(struct contender *contenders, int count)
{
	struct error error;
	double(*times_ms)[FRAMES] = allocate(count, sizeof(*times_ms), &error);
	if (!times_ms)
		bench_fail(&error);
	for (int i = 0; i < 2 * count; i++) {
		if (contenders[i / 2].buffers)
			surface_fill(&contenders[i / 2].buffers[i % 2], UNDRAWN);
	}
	for (int burst = 0; burst < BURSTS; burst++) {
		for (int i = 0; i < count; i++) {
			/* Each burst starts with a frame that warms the caches and does not count. */
			int number = burst * (BURST_FRAMES + 1);
			contenders[i].draw(contenders[i].context, number);
			for (int frame = 0; frame < BURST_FRAMES; frame++)
				times_ms[i][burst * BURST_FRAMES + frame] = time_frame_ms(&contenders[i], ++number);
		}
	}
	for (int i = 0; i < count; i++) {
		if (contenders[i].buffers)
			check_pictures(contenders[i].buffers, i);
		sort_times(times_ms[i], FRAMES);
		contenders[i].median_ms = times_ms[i][FRAMES / 2];
		contenders[i].slow_ms = times_ms[i][FRAMES - 1 - FRAMES / 10];
	}
	free(times_ms);
}
