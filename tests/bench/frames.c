/* Whole frames, from the player to the panel's buffers. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "bench_fixture.h"
#include "support/pictures.h"

#define PERIOD_NS (NS_PER_S / 60)
#define MAX_FRAMES 20000
#define RELOAD_FRAMES 1000

/* A panel with two buffers, each of which keeps the damage since it was last drawn. */
struct sign {
	struct bench_fixture *fixture;
	struct pool *pool;
	struct compositor *compositor;
	struct surface buffers[2];
	struct region damage[2];
};

static struct sign sign_open(struct bench_fixture *fixture)
{
	struct error error;
	struct view view = view_centered(FULL_HD, ROTATION_0, FULL_HD);
	struct sign sign = {fixture, pool_create(1, &error)};
	if (!sign.pool || !(sign.compositor = compositor_create(&view, sign.pool, false, &error)))
		bench_fail(&error);
	for (int i = 0; i < 2; i++) {
		sign.buffers[i] = new_surface(FULL_HD);
		surface_fill(&sign.buffers[i], COLOR_BLACK);
	}
	return sign;
}

static void sign_close(struct sign *sign)
{
	compositor_destroy(sign->compositor);
	pool_destroy(sign->pool);
	fixture_close(sign->fixture);
	for (int i = 0; i < 2; i++)
		surface_finish(&sign->buffers[i]);
}

static void sign_draw(void *context, int frame_number)
{
	struct sign *sign = context;
	fixture_describe(sign->fixture, frame_number * PERIOD_NS);
	struct frame_report report = compositor_prepare(sign->compositor, &sign->fixture->frame);
	for (int i = 0; i < 2; i++)
		region_add_region(&sign->damage[i], &report.damage);
	const struct surface *buffer = &sign->buffers[frame_number % 2];
	struct target target = {(uint8_t *)buffer->pixels, FULL_HD, buffer->stride * sizeof(uint32_t)};
	compositor_draw(sign->compositor, &target, &sign->damage[frame_number % 2]);
	sign->damage[frame_number % 2] = (struct region){0};
}

/* Late enough for the ticker to fill its strip. */
static void sign_draw_later(void *context, int frame_number)
{
	sign_draw(context, frame_number + 600);
}

static uint32_t logo_at(int x, int y)
{
	return color_pack(255, x & 255, y & 255, 128);
}

static struct sign sign_with_layers(const char *effect, const char *layers)
{
	char text[512];
	snprintf(
		text, sizeof(text),
		"[slide a]\neffect = %s\nlayers = %s\n"
		"[layer logo]\nimage = logo.png\narea = top-left\nopacity = 90%%\n"
		"[layer clock]\ntext = {time}\narea = top-right\n"
		"[layer ticker]\narea = bottom\nscroll = 10%%\nbackground = #000000a0\n"
		"text = Soup of the day is leek and potato, and the cake is carrot. The garden is open "
		"until six, and the kitchen until half past nine.\n",
		effect, layers);
	return sign_open(fixture_open(show_of(text)));
}

void bench_layers(void)
{
	static const char *const effects[] = {"tunnel", "rotozoom", "planes", "wave", "plasma"};
	write_picture("logo.png", (struct size){400, 400}, logo_at);
	for (size_t i = 0; i < LENGTH_OF(effects); i++) {
		struct sign signs[] = {sign_with_layers(effects[i], "logo, clock, ticker"),
		                       sign_with_layers(effects[i], "none")};
		struct contender contenders[] = {{sign_draw_later, &signs[0]},
		                                 {sign_draw_later, &signs[1]}};
		race(contenders, 2);
		char work[64];
		snprintf(work, sizeof(work), "%s, logo, clock and ticker", effects[i]);
		report_cost(work, contenders[0].median_ms, "alone", contenders[1].median_ms, 1.2);
		sign_close(&signs[0]);
		sign_close(&signs[1]);
	}
}

struct timing {
	double ms;
	int number;
	bool in_transition;
	char slide[SHOW_MAX_NAME_BYTES + 1];
};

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

/* Time that other programs took from the thread is left out, but not time that it spent waiting. */
static struct timing time_frame(struct sign *sign, int number)
{
	struct usage before = usage_now();
	sign_draw(sign, number);
	struct usage after = usage_now();
	int64_t time_ns = after.waits == before.waits ? after.processor_ns - before.processor_ns
	                                              : after.wall_ns - before.wall_ns;
	struct timing timing = {(double)time_ns / NS_PER_MS, number,
	                        frame_has_transition(&sign->fixture->frame)};
	memcpy(timing.slide, sign->fixture->status.slide, sizeof(timing.slide));
	return timing;
}

static struct show *default_show(void)
{
	struct error error;
	struct show *show = show_builtin(&error);
	if (!show)
		bench_fail(&error);
	return show;
}

/* From the first frame until the first slide is back. Returns how many frames that was. */
static int time_loop(struct timing *timings)
{
	struct show *show = default_show();
	uint64_t slide_count = show->slides.count;
	struct sign sign = sign_open(fixture_open(show));
	const struct bench_fixture *fixture = sign.fixture;
	int count = 0;
	for (; count < MAX_FRAMES &&
	       (fixture->status.slide_starts <= slide_count || frame_has_transition(&fixture->frame));
	     count++) {
		if (count % RELOAD_FRAMES == RELOAD_FRAMES - 1)
			fixture_reload(sign.fixture, default_show());
		timings[count] = time_frame(&sign, count);
	}
	sign_close(&sign);
	return count;
}

static int slowest_first(const void *a, const void *b)
{
	double first = ((const struct timing *)a)->ms, second = ((const struct timing *)b)->ms;
	return (first < second) - (first > second);
}

/* Each frame counts with its better time of two loops, which leaves out the machine's own hiccups.
 */
void bench_loop(void)
{
	static struct timing timings[MAX_FRAMES], again[MAX_FRAMES];
	int count = min_int(time_loop(timings), time_loop(again)), in_transitions = 0;
	for (int i = 0; i < count; i++)
		timings[i] = again[i].ms < timings[i].ms ? again[i] : timings[i];
	qsort(timings, count, sizeof(*timings), slowest_first);
	for (int i = 0; i < count; i++)
		in_transitions += timings[i].in_transition;
	const struct timing *median = timings;
	for (int left = in_transitions / 2; left > 0; median++)
		left -= median->in_transition;

	printf("Of %d frames, the slowest is at %.2f s, %s %s.\n", count, timings->number / 60.0,
	       timings->in_transition ? "entering" : "in", timings->slide);
	report_cost("default show, slowest frame", timings->ms, "the median transition frame",
	            median->ms, 2);
}
