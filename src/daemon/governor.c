#include "daemon/governor.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/time.h"

/*
 * Costs are in refresh periods. A quality is given up when frames take more than TOO_SLOW of their
 * time, and a better one is taken only if it should need less than ROOMY. The gap between the two
 * keeps noise from moving it, and patience does the same for loads that come and go.
 */
#define TOO_SLOW 0.9f
#define ENOUGH 0.8f
#define ROOMY 0.7f

/* The cost of a run of frames is that of its third slowest, so two hiccups count for nothing. */
#define SLOWEST_KEPT 3
#define RUN_FRAMES 60
#define FIRST_RUN_FRAMES 10

#define LEAST_PATIENCE_NS (2 * NS_PER_S)
#define MOST_PATIENCE_NS (600 * NS_PER_S)
#define DOUBT_AFTER_NS (20 * NS_PER_S)

/* Below the first, half the rate looks better than more blur; the second is the least of all. */
#define LEAST_SIDE_AT_FULL_RATE 500
#define LEAST_SIDE 240
#define MAX_INTERVAL 6
/* Of the cost of a size that has not been tried, the part that is taken not to shrink with it. */
#define FIXED_SHARE 0.25f

#define MAX_SUBJECTS 256

static const int percents[] = {100, 75, 50, 33, 25};
#define LEVELS ((int)LENGTH_OF(percents))
/* Enlarging from more than this in software costs about as much as drawing smaller saves. */
#define MOST_PERCENT_IN_SOFTWARE 50

struct rung {
	uint8_t level; /* in `percents` */
	int interval;
};

/* A slide, or the transition from one slide to another. */
struct subject {
	uint32_t key;
	uint64_t last_use; /* 0 if the entry is free */
	bool is_transition, reducible;
	bool enlarged_in_software; /* in any of its frames */
	struct rung rung;

	/* For each level, 0 if it is unknown. They move together as the machine's speed does. */
	float costs[LEVELS];
	bool measured;   /* at its level, since it came there */
	bool on_trial;   /* its rung is a guess from another subject's cost */
	bool doubtful;   /* the level above may have been measured at a bad moment, or never */
	bool climbed;    /* rather than fell, to its rung */
	int64_t held_ns; /* how long it has played on its rung */
	int64_t roomy_ns, patience_ns; /* how long a better rung has seemed to fit, and must */
};

/* The frames since the last verdict. */
struct run {
	int frames;
	float slowest[SLOWEST_KEPT]; /* from the slowest down */
};

struct governor {
	struct governor_setup setup;
	struct subject *subject;
	struct run run;
	uint32_t slide, slide_before; /* hashes of names */
	struct {
		int level;
		float cost;
	} last_slide;
	enum enlarger best_enlarger; /* of all subjects */
	uint64_t uses;
	struct subject subjects[MAX_SUBJECTS];
};

struct governor *governor_create(struct error *error)
{
	return allocate(1, sizeof(struct governor), error);
}

void governor_destroy(struct governor *governor)
{
	free(governor);
}

void governor_set_up(struct governor *governor, const struct governor_setup *setup)
{
	if (memcmp(setup, &governor->setup, sizeof(*setup)) == 0)
		return;
	memset(governor, 0, sizeof(*governor));
	governor->setup = *setup;
}

static struct quality quality_of(const struct governor *governor)
{
	struct rung rung = governor->subject->rung;
	int fixed = governor->setup.fixed_percent;
	return (struct quality){fixed ? fixed : percents[rung.level], rung.interval};
}

static bool is_worth_enlarging(const struct governor *governor, int level)
{
	bool in_software =
		governor->subject->enlarged_in_software || governor->best_enlarger == ENLARGER_SOFTWARE;
	return level == 0 || !in_software || percents[level] <= MOST_PERCENT_IN_SOFTWARE;
}

static bool is_allowed(const struct governor *governor, struct rung rung)
{
	int side = governor->setup.shorter_side * percents[rung.level] / 100;
	return rung.level == 0 || (governor->subject->reducible && !governor->setup.fixed_percent &&
	                           is_worth_enlarging(governor, rung.level) &&
	                           side >= (rung.interval == 1 ? LEAST_SIDE_AT_FULL_RATE : LEAST_SIDE));
}

static float area_ratio(int level, int other)
{
	float side = (float)percents[level] / (float)percents[other];
	return side * side;
}

/* A larger picture never costs more than its area says, whatever was once measured. */
static float estimate(const struct subject *subject, int level)
{
	const float *costs = subject->costs;
	int own = subject->rung.level;
	if (level < own) {
		float most = costs[own] * area_ratio(level, own);
		return costs[level] > 0 ? min_float(costs[level], most) : most;
	}
	int known = own;
	for (int other = own + 1; other <= level; other++) {
		if (costs[other] > 0)
			known = other;
	}
	return costs[known] * (FIXED_SHARE + (1 - FIXED_SHARE) * area_ratio(level, known));
}

/* The best rung on which frames should take at most `share` of their time; else the easiest. */
static struct rung best_rung(const struct governor *governor, float share)
{
	const struct subject *subject = governor->subject;
	struct rung easiest = {0, MAX_INTERVAL};
	for (int interval = 1; interval <= MAX_INTERVAL; interval++) {
		for (int level = 0; level < LEVELS; level++) {
			struct rung rung = {level, interval};
			if (!is_allowed(governor, rung))
				continue;
			if (estimate(subject, level) <= share * (float)interval)
				return rung;
			if (estimate(subject, level) < estimate(subject, easiest.level))
				easiest.level = level;
		}
	}
	return easiest;
}

static bool is_better(struct rung a, struct rung b)
{
	return a.interval != b.interval ? a.interval < b.interval : a.level < b.level;
}

static void move(struct subject *subject, struct rung rung)
{
	subject->measured &= rung.level == subject->rung.level;
	subject->rung = rung;
	subject->held_ns = subject->roomy_ns = 0;
}

static void learn(struct subject *subject, float cost)
{
	float *own = &subject->costs[subject->rung.level];
	float slowdown = subject->measured ? cost / *own : 1;
	for (int level = 0; level < LEVELS; level++)
		subject->costs[level] *= slowdown;
	*own = cost;
	subject->measured = true;
}

static void fall(struct governor *governor)
{
	struct subject *subject = governor->subject;
	if (subject->climbed)
		subject->patience_ns = min_int64(4 * subject->patience_ns, MOST_PATIENCE_NS);
	subject->doubtful = subject->patience_ns == LEAST_PATIENCE_NS;
	subject->climbed = false;
	move(subject, best_rung(governor, ENOUGH));
}

/* Nothing but trying tells a passing stall from lasting heat, so the level above gets one try. */
static struct rung settle_doubt(const struct governor *governor)
{
	struct subject *subject = governor->subject;
	struct rung rung = subject->rung;
	if (!subject->doubtful || subject->held_ns < DOUBT_AFTER_NS)
		return rung;
	subject->doubtful =
		rung.level > 0 && subject->costs[rung.level] <= ROOMY * (float)rung.interval;
	rung.level -= subject->doubtful;
	while (!is_worth_enlarging(governor, rung.level))
		rung.level--;
	return rung;
}

static void consider_climbing(struct governor *governor, int64_t run_ns)
{
	struct subject *subject = governor->subject;
	subject->held_ns += run_ns;
	if (subject->climbed && subject->held_ns >= MOST_PATIENCE_NS) {
		subject->climbed = false;
		subject->patience_ns = LEAST_PATIENCE_NS;
	}

	struct rung rung = best_rung(governor, ROOMY);
	subject->roomy_ns = is_better(rung, subject->rung) ? subject->roomy_ns + run_ns : 0;
	if (subject->roomy_ns < subject->patience_ns && !subject->on_trial)
		rung = settle_doubt(governor);
	if (is_better(rung, subject->rung)) {
		subject->climbed = !subject->on_trial;
		move(subject, rung);
	}
}

static float run_cost(const struct run *run)
{
	return run->slowest[SLOWEST_KEPT - 1];
}

static bool is_too_slow(const struct governor *governor)
{
	return run_cost(&governor->run) > TOO_SLOW * (float)governor->subject->rung.interval;
}

static void end_run(struct governor *governor)
{
	struct subject *subject = governor->subject;
	const struct run *run = &governor->run;
	if (is_too_slow(governor) || run->frames >= FIRST_RUN_FRAMES) {
		learn(subject, run_cost(run));
		if (!subject->is_transition) {
			governor->last_slide.level = subject->rung.level;
			governor->last_slide.cost = run_cost(run);
		}
		if (is_too_slow(governor))
			fall(governor);
		else
			consider_climbing(governor,
			                  run->frames * (subject->rung.interval * governor->setup.period_ns));
		subject->on_trial = false;
	}
	governor->run = (struct run){0};
}

/* What is new is taken to cost as much as the slide before it, and a transition twice as much. */
static void guess(struct governor *governor)
{
	struct subject *subject = governor->subject;
	subject->rung = (struct rung){governor->last_slide.level, 1};
	subject->costs[subject->rung.level] =
		governor->last_slide.cost * (subject->is_transition ? 2 : 1);
	subject->rung = best_rung(governor, TOO_SLOW);
	memset(subject->costs, 0, sizeof(subject->costs));
}

static void switch_to(struct governor *governor, uint32_t key, bool is_transition)
{
	struct subject *subject = governor->subjects;
	for (struct subject *other = subject; other < governor->subjects + MAX_SUBJECTS; other++) {
		if (other->last_use && other->key == key) {
			other->last_use = ++governor->uses;
			governor->subject = other;
			return;
		}
		if (other->last_use < subject->last_use)
			subject = other;
	}
	*subject = (struct subject){
		.key = key,
		.last_use = ++governor->uses,
		.is_transition = is_transition,
		.reducible = true,
		.on_trial = true,
		.doubtful = true,
		.patience_ns = LEAST_PATIENCE_NS,
	};
	governor->subject = subject;
	guess(governor);
}

struct quality governor_choose(struct governor *governor, const char *slide, bool in_transition)
{
	uint32_t key = hash_text(slide);
	if (key != governor->slide) {
		governor->slide_before = governor->slide;
		governor->slide = key;
	}
	if (in_transition)
		key = hash32(key + 1) ^ governor->slide_before;
	if (governor->subject && governor->subject->key == key)
		return quality_of(governor);
	if (governor->subject)
		end_run(governor);
	switch_to(governor, key, in_transition);
	return quality_of(governor);
}

static void add_to_run(struct run *run, float cost)
{
	run->frames++;
	for (int i = 0; i < SLOWEST_KEPT; i++) {
		float lesser = min_float(cost, run->slowest[i]);
		run->slowest[i] = max_float(cost, run->slowest[i]);
		cost = lesser;
	}
}

struct quality governor_note(struct governor *governor, struct frame_cost cost)
{
	struct subject *subject = governor->subject;
	subject->reducible = cost.reducible;
	subject->enlarged_in_software |= cost.enlarger == ENLARGER_SOFTWARE;
	if (cost.enlarger == ENLARGER_PLANE || governor->best_enlarger == ENLARGER_NONE)
		governor->best_enlarger = cost.enlarger;

	if (!is_allowed(governor, subject->rung)) {
		struct rung smaller = {subject->rung.level + 1, subject->rung.interval};
		bool goes_on =
			!is_worth_enlarging(governor, subject->rung.level) && is_allowed(governor, smaller);
		move(subject, goes_on ? smaller : (struct rung){0, subject->rung.interval});
		governor->run = (struct run){0};
	} else if (cost.time_ns > 0) {
		add_to_run(&governor->run, (float)cost.time_ns / (float)governor->setup.period_ns);
		/* A transition is too short for a change to be worth seeing: it climbs when it is over. */
		bool is_over = !subject->is_transition &&
		               governor->run.frames >= (subject->on_trial ? FIRST_RUN_FRAMES : RUN_FRAMES);
		if (is_over || is_too_slow(governor))
			end_run(governor);
	}
	return quality_of(governor);
}
