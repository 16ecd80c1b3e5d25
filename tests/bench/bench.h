#pragma once

#include "compose/compositor.h"
#include "support/stage.h"

#define FULL_HD ((struct size){1920, 1080})

/* Something that draws frames, into its two buffers in turn as the daemon does. */
struct contender {
	void (*draw)(void *context, int frame_number);
	void *context;
	const struct surface *buffers; /* the two; NULL if its caller checks its work in another way */
	double median_ms, slow_ms;     /* set by `race`; one frame in ten is slower than `slow_ms` */
};

/*
 * Times them in alternating short bursts, so that a noisy machine slows them alike. It refuses a
 * contender that leaves a pixel of its buffers as it was, or whose picture stands still.
 */
void race(struct contender *contenders, int count);

/* Time that other programs took from the thread is left out, but not time that it spent waiting. */
double time_frame_ms(const struct contender *contender, int frame_number);
/* From the quickest up. */
void sort_times(double *times_ms, int count);

/* Each prints a row with a ratio. `least` and `most` are its target, or 0 if it has none. */
void report_speedup(const char *work, double own_ms, const char *peer, double peer_ms,
                    double least);
void report_cost(const char *work, double own_ms, const char *base, double base_ms, double most);

_Noreturn void bench_fail(const struct error *error);
/* Ends the run without a figure, unless what a measurement rests on is true. */
void require_premise(bool holds, const char *cause_format, ...) PRINTF_LIKE(2, 3);

/* Vitrine as a contender: one slide or a transition between two, through the compositor. */
struct rig {
	struct stage stages[2];
	struct surface buffers[2];
	struct compositor *compositor;
	struct frame frame;
	int64_t step_ns; /* between frames; at first so long that a race sees a whole slide */
	int percent;
};

struct rig_options {
	const char *slide, *next_slide; /* INI lines; the second is optional and names the transition */
	struct size size;               /* of the canvas; zero for 1080p */
	enum rotation rotation;
	int threads; /* 0 for one */
	int percent; /* as in `quality`; 0 for full */
};

struct rig *rig_create(struct rig_options options);
void rig_destroy(struct rig *rig);
struct contender rig_contender(struct rig *rig);

void bench_rotozoom(void);
void bench_crossfade(void);
void bench_plasma(void);
void bench_formula(void);
void bench_effects(void);
void bench_transitions(void);
void bench_scaling(void);
void bench_palette(void);
void bench_content(void);
void bench_torus(void);
void bench_products(void);
void bench_layers(void);
void bench_loop(void);
void bench_quality(void);
void bench_starved(void);
void bench_yuv(void);
