/* The daemon's own frame loop, headless, with an eighth of one processor. */

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "assets/media_index.h"
#include "bench_fixture.h"
#include "daemon/screen.h"

#define SLICE_NS NS_PER_MS
#define SHARE 8
#define SETTLING_S 4
#define WATCHED_S 10

/* How far the measured share may be from the one that is claimed. */
#define SHARE_TOLERANCE 0.25

static atomic_int wasted_us;
static const struct scene_class *plain_class;

/* Slices this short make a slow processor, where a scheduler's would make a jerky one. */
static void waste_most_of_a_slice(int signal UNUSED)
{
	int64_t start_ns = monotonic_ns(), now_ns = start_ns;
	int64_t end_ns = start_ns + SLICE_NS - SLICE_NS / SHARE;
	while (now_ns < end_ns)
		now_ns = monotonic_ns();
	wasted_us += (int)((now_ns - start_ns + 500) / 1000);
}

static void mask_alarm(int how)
{
	sigset_t alarm;
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	pthread_sigmask(how, &alarm, NULL);
}

/* Threads start with every signal blocked, so only the one that draws will take the alarm. */
static void prepare_taking_alarm(struct scene *scene, const struct scene_frame *frame,
                                 struct scene_report *report)
{
	mask_alarm(SIG_UNBLOCK);
	plain_class->prepare(scene, frame, report);
}

static timer_t start_slicing(void)
{
	timer_t timer;
	struct itimerspec slices = {timespec_from_ns(SLICE_NS),
	                            timespec_from_ns((monotonic_ns() / SLICE_NS + 1) * SLICE_NS)};
	if (timer_create(CLOCK_MONOTONIC, NULL, &timer) != 0 ||
	    timer_settime(timer, TIMER_ABSTIME, &slices, NULL) != 0)
		bench_fail(&(struct error){"cannot set a timer"});
	return timer;
}

static void watch(struct screen *screen, const char *name)
{
	struct screen_status before, after;
	sleep(SETTLING_S);
	screen_get_status(screen, &before);
	int64_t start_ns = monotonic_ns();
	clock_t processor_before = clock();
	wasted_us = 0;
	sleep(WATCHED_S);
	double share = 1 - 1000.0 * wasted_us / (double)(monotonic_ns() - start_ns);
	double busy = (double)(clock() - processor_before) / CLOCKS_PER_SEC / WATCHED_S;
	screen_get_status(screen, &after);
	require_premise(fabs(share * SHARE - 1) <= SHARE_TOLERANCE,
	                "the frame loop had %.0f%% of a processor, not an eighth", 100 * share);
	/* What the signal leaves is only worth that much if no other program takes from it. */
	require_premise(busy > 1 - 1.5 / SHARE,
	                "other programs took the processor from the frame loop");
	require_premise(after.player.has_played && !after.player.standby &&
	                    after.display.frames > before.display.frames,
	                "the slide did not play");
	struct quality quality = after.painter.quality;
	printf(
		"%-34s %4.1f frames a second, each for %d refreshes, at %d%%; %d missed in %d s, with %.1f%% of a processor\n",
		name, (double)(after.display.frames - before.display.frames) / WATCHED_S, quality.interval,
		quality.percent, (int)(after.display.missed_frames - before.display.missed_frames),
		WATCHED_S, 100 * share);
}

static void starve(const char *name, const char *text)
{
	struct error error;
	struct mailbox mailbox;
	struct screen_options options = {
		NULL, FULL_HD, 1, media_index_create(&(struct media_index_options){0}, &error), &mailbox};
	struct screen *screen =
		options.index && mailbox_init(&mailbox, &error) ? screen_create(&options, &error) : NULL;
	if (!screen)
		bench_fail(&error);
	struct show *show = show_of(text);
	struct source *source = (struct source *)&show->slides.items[0]->source;
	struct scene_class class = *(plain_class = source->class);
	class.prepare = prepare_taking_alarm;
	source->class = &class;
	screen_set_show(screen, show, show->displays[0]);

	timer_t timer = start_slicing();
	watch(screen, name);
	timer_delete(timer);

	screen_destroy(screen);
	show_unref(show);
	media_index_destroy(options.index);
	mailbox_finish(&mailbox);
}

void bench_starved(void)
{
	sigaction(SIGALRM,
	          &(struct sigaction){.sa_handler = waste_most_of_a_slice, .sa_flags = SA_RESTART},
	          NULL);
	mask_alarm(SIG_BLOCK);
	starve("starved: tunnel with a caption", "[slide a]\neffect = tunnel\ntext = Welcome");
	starve("starved: rotozoom", "[slide a]\neffect = rotozoom");
	starve("starved: plasma", "[slide a]\neffect = plasma");
	starve("starved: torus", "[slide a]\nmodel = torus");
}
