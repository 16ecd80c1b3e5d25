#include "display/finder.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/task.h"
#include "base/thread.h"
#include "base/time.h"
#include "display/allot.h"

/* The finder's mutex covers it. */
struct seeker {
	struct finder *finder;
	int wakeup_fd;
	bool has_asked, has_offer;
	struct allotment allotment;
	struct offer offer;
};

struct requests {
	bool survey, probe, reopen, quit;
};

struct finder {
	enum output_kind kind;
	pthread_t thread;
	bool running;
	int wakeup_fd;

	pthread_mutex_t mutex;
	struct requests requests;
	int seeker_count;
	struct seeker *seekers[FINDER_MAX_SEEKERS]; /* the oldest first */

	/* The thread's own. */
	struct device_watch *watch;
	struct card_set held;
};

void offer_finish(struct offer *offer)
{
	free(offer->panel.modes);
	if (offer->panel.card)
		kms_card_unref(offer->panel.card);
}

static void withdraw_offer(struct seeker *seeker)
{
	if (seeker->has_offer)
		offer_finish(&seeker->offer);
	seeker->has_offer = false;
}

static void make_offer(struct seeker *seeker, struct offer offer)
{
	withdraw_offer(seeker);
	seeker->offer = offer;
	seeker->has_offer = true;
	wakeup_signal(seeker->wakeup_fd);
}

static struct offer offer_of(const struct allotment *allotment, bool obstructed)
{
	struct offer offer = {OFFER_WAIT, .obstructed = obstructed, .problem = allotment->problem};
	const struct panel *panel = allotment->panel;
	if (!panel)
		return offer;
	size_t count = (size_t)panel->mode_count;
	struct mode *modes = allocate(count + 1, sizeof(*modes), &offer.problem);
	if (!modes) {
		offer.obstructed = true;
		return offer;
	}
	offer.kind = allotment->usable ? OFFER_USE : OFFER_WAIT;
	offer.panel = *panel;
	offer.panel.modes = memcpy(modes, panel->modes, count * sizeof(*modes));
	if (panel->card)
		kms_card_ref(panel->card);
	return offer;
}

static bool is_held(const struct finder *finder, const struct panel *panel)
{
	for (int i = 0; i < finder->seeker_count; i++) {
		if (panel_identity_equal(&finder->seekers[i]->allotment.held, &panel->identity))
			return true;
	}
	return false;
}

/* A panel changes hands in two surveys, so that two outputs never have it at once. */
static void answer(struct seeker *seeker, const struct survey *survey)
{
	struct allotment *allotment = &seeker->allotment;
	const struct panel *panel = allotment->panel;
	bool stays = panel && panel_identity_equal(&allotment->held, &panel->identity);
	if (*allotment->held.name && !stays) {
		make_offer(seeker, (struct offer){OFFER_LEAVE});
	} else if (stays || !panel || !is_held(seeker->finder, panel)) {
		if (panel)
			allotment->held = panel->identity;
		make_offer(seeker, offer_of(allotment, survey->obstructed));
	}
}

static bool all_have_asked(const struct finder *finder)
{
	for (int i = 0; i < finder->seeker_count; i++) {
		if (!finder->seekers[i]->has_asked)
			return false;
	}
	return finder->seeker_count > 0;
}

/* Returns whether every display has a panel that works. */
static bool share_out(struct finder *finder, const struct survey *survey)
{
	/* What was asked for while the survey ran may have made it useless. */
	if (finder->requests.reopen || !all_have_asked(finder)) {
		finder->requests.survey = true;
		return false;
	}
	struct allotment *allotments[FINDER_MAX_SEEKERS];
	for (int i = 0; i < finder->seeker_count; i++)
		allotments[i] = &finder->seekers[i]->allotment;
	allot_panels(survey, finder->kind, allotments, finder->seeker_count);

	bool all_served = true;
	for (int i = 0; i < finder->seeker_count; i++) {
		answer(finder->seekers[i], survey);
		all_served &= allotments[i]->usable;
	}
	return all_served;
}

/* A card that is in use has a reference in an offer or in a display. */
static void drop_unused_cards(struct finder *finder)
{
	struct card_set *held = &finder->held;
	for (int i = held->count - 1; i >= 0; i--) {
		if (!kms_card_is_shared(held->cards[i])) {
			kms_card_unref(held->cards[i]);
			held->cards[i] = held->cards[--held->count];
		}
	}
}

static void take_survey(struct finder *finder, struct requests requests)
{
	if (requests.reopen)
		drop_unused_cards(finder);
	struct survey survey = {0};
	survey_take(&survey, finder->kind, &finder->held, requests.probe);
	card_set_clear(&finder->held);
	for (int i = 0; i < survey.cards.count; i++)
		card_set_add(&finder->held, survey.cards.cards[i]);

	pthread_mutex_lock(&finder->mutex);
	bool all_served = share_out(finder, &survey);
	pthread_mutex_unlock(&finder->mutex);
	survey_finish(&survey);
	/* Until then, being master keeps the console away from a monitor that is plugged in. */
	if (all_served)
		drop_unused_cards(finder);
}

static struct requests await_requests(struct finder *finder)
{
	struct pollfd fds[] = {{device_watch_fd(finder->watch), POLLIN}, {finder->wakeup_fd, POLLIN}};
	poll_until(fds, LENGTH_OF(fds), TIME_NEVER);
	wakeup_clear(finder->wakeup_fd);
	if (fds[0].revents)
		device_watch_drain(finder->watch);

	pthread_mutex_lock(&finder->mutex);
	struct requests *pending = &finder->requests, taken = {.quit = pending->quit};
	if (fds[0].revents)
		pending->survey = pending->probe = true;
	if (pending->survey && all_have_asked(finder)) {
		taken = *pending;
		*pending = (struct requests){0};
	}
	pthread_mutex_unlock(&finder->mutex);
	return taken;
}

static void *run(void *argument)
{
	struct finder *finder = argument;
	pthread_setname_np(pthread_self(), "finder");
	for (struct requests requests; !(requests = await_requests(finder)).quit;) {
		if (requests.survey)
			take_survey(finder, requests);
	}
	return NULL;
}

static bool start(struct finder *finder, struct error *error)
{
	if ((finder->wakeup_fd = wakeup_create(error)) < 0 ||
	    !(finder->watch = device_watch_create(1 << DEVICE_CARD | 1 << DEVICE_FRAMEBUFFER, error)))
		return false;
	finder->running = thread_start(&finder->thread, run, finder, error);
	return finder->running;
}

struct finder *finder_create(enum output_kind kind, struct error *error)
{
	struct finder *finder = allocate(1, sizeof(*finder), error);
	if (!finder)
		return NULL;
	finder->kind = kind;
	pthread_mutex_init(&finder->mutex, NULL);
	if (start(finder, error))
		return finder;
	finder_destroy(finder);
	return NULL;
}

static void unlock_and_wake(struct finder *finder)
{
	pthread_mutex_unlock(&finder->mutex);
	wakeup_signal(finder->wakeup_fd);
}

void finder_stop(struct finder *finder)
{
	if (!finder || !finder->running)
		return;
	pthread_mutex_lock(&finder->mutex);
	finder->requests.quit = true;
	unlock_and_wake(finder);
	pthread_join(finder->thread, NULL);
	finder->running = false;
	for (int i = 0; i < finder->held.count; i++)
		kms_card_restore_console(finder->held.cards[i]);
}

void finder_destroy(struct finder *finder)
{
	if (!finder)
		return;
	finder_stop(finder);
	card_set_clear(&finder->held);
	device_watch_destroy(finder->watch);
	if (finder->wakeup_fd >= 0)
		close(finder->wakeup_fd);
	pthread_mutex_destroy(&finder->mutex);
	free(finder);
}

static bool enlist(struct seeker *seeker, struct error *error)
{
	struct finder *finder = seeker->finder;
	pthread_mutex_lock(&finder->mutex);
	bool has_room = finder->seeker_count < FINDER_MAX_SEEKERS;
	if (has_room)
		finder->seekers[finder->seeker_count++] = seeker;
	pthread_mutex_unlock(&finder->mutex);
	return has_room || error_set(error, "there are more than %d displays", FINDER_MAX_SEEKERS);
}

struct seeker *seeker_create(struct finder *finder, struct error *error)
{
	struct seeker *seeker = allocate(1, sizeof(*seeker), error);
	if (!seeker)
		return NULL;
	seeker->finder = finder;
	if ((seeker->wakeup_fd = wakeup_create(error)) >= 0 && enlist(seeker, error))
		return seeker;
	seeker_destroy(seeker);
	return NULL;
}

void seeker_destroy(struct seeker *seeker)
{
	if (!seeker)
		return;
	struct finder *finder = seeker->finder;
	pthread_mutex_lock(&finder->mutex);
	int kept = 0;
	for (int i = 0; i < finder->seeker_count; i++) {
		if (finder->seekers[i] != seeker)
			finder->seekers[kept++] = finder->seekers[i];
	}
	finder->seeker_count = kept;
	withdraw_offer(seeker);
	finder->requests.survey = true;
	unlock_and_wake(finder);
	if (seeker->wakeup_fd >= 0)
		close(seeker->wakeup_fd);
	free(seeker);
}

void seeker_ask(struct seeker *seeker, const char *connector, bool probe)
{
	struct finder *finder = seeker->finder;
	pthread_mutex_lock(&finder->mutex);
	snprintf(seeker->allotment.wanted, sizeof(seeker->allotment.wanted), "%s", connector);
	seeker->has_asked = finder->requests.survey = true;
	finder->requests.probe |= probe;
	unlock_and_wake(finder);
}

void seeker_vacate(struct seeker *seeker)
{
	pthread_mutex_lock(&seeker->finder->mutex);
	withdraw_offer(seeker);
	seeker->allotment.held = (struct panel_identity){0};
	pthread_mutex_unlock(&seeker->finder->mutex);
}

void seeker_distrust_card(struct seeker *seeker)
{
	pthread_mutex_lock(&seeker->finder->mutex);
	withdraw_offer(seeker);
	seeker->finder->requests.reopen = true;
	unlock_and_wake(seeker->finder);
}

int seeker_fd(const struct seeker *seeker)
{
	return seeker->wakeup_fd;
}

bool seeker_take_offer(struct seeker *seeker, struct offer *offer)
{
	pthread_mutex_lock(&seeker->finder->mutex);
	wakeup_clear(seeker->wakeup_fd);
	bool had_offer = seeker->has_offer;
	*offer = seeker->offer;
	seeker->has_offer = false;
	pthread_mutex_unlock(&seeker->finder->mutex);
	return had_offer;
}
