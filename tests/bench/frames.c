/* Whole frames, from the player to the panel's buffers. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void check_layers_show(const struct surface *with, const struct surface *without)
{
	static const struct rect places[] = {{0, 0, 960, 540}, {960, 0, 960, 540}, {0, 540, 1920, 540}};
	for (size_t i = 0; i < LENGTH_OF(places); i++) {
		struct surface a = surface_part(with, places[i]), b = surface_part(without, places[i]);
		require_premise(difference_of(&a, &b).worst > 0, "layer %zu was not drawn", i + 1);
	}
}

void bench_layers(void)
{
	static const char *const effects[] = {"tunnel", "rotozoom", "planes", "wave", "plasma"};
	write_picture("logo.png", (struct size){400, 400}, logo_at);
	for (size_t i = 0; i < LENGTH_OF(effects); i++) {
		struct sign signs[] = {sign_with_layers(effects[i], "logo, clock, ticker"),
		                       sign_with_layers(effects[i], "none")};
		struct contender contenders[] = {{sign_draw_later, &signs[0], signs[0].buffers},
		                                 {sign_draw_later, &signs[1], signs[1].buffers}};
		race(contenders, 2);
		check_layers_show(signs[0].buffers, signs[1].buffers);
		sign_close(&signs[0]);
		sign_close(&signs[1]);
		char work[64];
		snprintf(work, sizeof(work), "%s, logo, clock and ticker", effects[i]);
		report_cost(work, contenders[0].median_ms, "alone", contenders[1].median_ms, 1.2);
	}
}

struct timing {
	double ms;
	int slide; /* its place in the show */
	bool in_transition;
};

static int place_of(const struct show *show, const char *name)
{
	int place = 0;
	while (place < (int)show->slides.count &&
	       strcmp(show->slides.items[place]->heading.name, name) != 0)
		place++;
	require_premise(place < (int)show->slides.count, "a slide played that is not the show's");
	return place;
}

/* From the first frame until the first slide is back. Returns how many frames that was. */
static int time_loop(const struct show *show, struct timing *timings)
{
	struct sign sign = sign_open(fixture_open(default_show()));
	const struct bench_fixture *fixture = sign.fixture;
	int count = 0;
	for (; fixture->status.slide_starts <= show->slides.count ||
	       frame_has_transition(&fixture->frame);
	     count++) {
		require_premise(count < MAX_FRAMES, "the default show did not come round");
		if (count % RELOAD_FRAMES == RELOAD_FRAMES - 1)
			fixture_reload(sign.fixture, default_show());
		double ms = time_frame_ms(&(struct contender){sign_draw, &sign}, count);
		timings[count] = (struct timing){ms, place_of(show, fixture->status.slide),
		                                 frame_has_transition(&fixture->frame)};
	}
	sign_close(&sign);
	return count;
}

/* The median of a slide's frames outside transitions. */
static double steady_ms(const struct show *show, int slide, const struct timing *timings, int count)
{
	static double times_ms[MAX_FRAMES];
	int steady = 0;
	for (int i = 0; i < count; i++) {
		if (timings[i].slide == slide && !timings[i].in_transition)
			times_ms[steady++] = timings[i].ms;
	}
	const struct slide *config = show->slides.items[slide];
	require_premise(steady > config->duration_ns / PERIOD_NS / 2, "%s played for only %d frames",
	                config->heading.name, steady);
	sort_times(times_ms, steady);
	return times_ms[steady / 2];
}

/* Each frame counts with its better time of two loops, which leaves out the machine's hiccups. */
void bench_loop(void)
{
	static struct timing timings[MAX_FRAMES], again[MAX_FRAMES];
	struct show *show = default_show();
	int count = time_loop(show, timings), slowest = 0;
	require_premise(time_loop(show, again) == count,
	                "a slide was late in one loop; is the machine busy?");
	for (int i = 0; i < count; i++) {
		timings[i].ms = fmin(timings[i].ms, again[i].ms);
		slowest = timings[i].ms > timings[slowest].ms ? i : slowest;
	}

	double most_steady_ms = 0;
	for (int slide = 0; slide < (int)show->slides.count; slide++) {
		double ms = steady_ms(show, slide, timings, count), worst_ms[2] = {0};
		for (int i = 0; i < count; i++) {
			if (timings[i].slide == slide)
				worst_ms[timings[i].in_transition] =
					fmax(worst_ms[timings[i].in_transition], timings[i].ms);
		}
		printf("%-34s %6.2f ms when steady, at most %.2f ms; at most %.2f ms on entering\n",
		       show->slides.items[slide]->heading.name, ms, worst_ms[false], worst_ms[true]);
		most_steady_ms = fmax(most_steady_ms, ms);
	}
	printf("Of %d frames, the slowest is at %.2f s, %s %s.\n", count, slowest / 60.0,
	       timings[slowest].in_transition ? "entering" : "in",
	       show->slides.items[timings[slowest].slide]->heading.name);
	report_cost("default show, slowest frame", timings[slowest].ms, "its slowest steady slide",
	            most_steady_ms, 1.5);
	show_unref(show);
}
