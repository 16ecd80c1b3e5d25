/* The daemon's own frame loop, headless, with an eighth of one processor. */

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "assets/media_index.h"
#include "bench_fixture.h"
#include "daemon/screen.h"

#define SLICE_NS NS_PER_MS
#define SHARE 8
#define SETTLING_S 4
#define WATCHED_S 10

/* Slices this short make a slow processor, where a scheduler's would make a jerky one. */
static void waste_most_of_a_slice(int signal UNUSED)
{
	while (monotonic_ns() % SLICE_NS < SLICE_NS - SLICE_NS / SHARE)
		continue;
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
	sleep(WATCHED_S);
	screen_get_status(screen, &after);
	struct quality quality = after.painter.quality;
	printf("%-34s %4.1f frames a second, each for %d refreshes, at %d%%; %d missed in %d s\n", name,
	       (double)(after.display.frames - before.display.frames) / WATCHED_S, quality.interval,
	       quality.percent, (int)(after.display.missed_frames - before.display.missed_frames),
	       WATCHED_S);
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
	screen_set_show(screen, show, show->displays[0]);

	/* That leaves the screen's thread as the only one to take the signal. */
	sigset_t alarm;
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarm, NULL);
	timer_t timer = start_slicing();
	watch(screen, name);
	timer_delete(timer);
	pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);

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
	starve("starved: tunnel with a caption", "[slide a]\neffect = tunnel\ntext = Welcome");
	starve("starved: rotozoom", "[slide a]\neffect = rotozoom");
	starve("starved: plasma", "[slide a]\neffect = plasma");
	starve("starved: torus", "[slide a]\nmodel = torus");
}
