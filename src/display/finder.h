#pragma once

#include <poll.h>

#include "display/survey.h"

#define FINDER_POLL_COUNT 2

/* Takes surveys, on another thread, whenever devices change. It holds the cards in between. */
struct finder;

struct finder *finder_create(enum output_kind kind, struct error *error);
/* Puts the console back on the cards that it holds. */
void finder_destroy(struct finder *finder);

/* Asks for a survey by `time_ns` at the latest. */
void finder_schedule(struct finder *finder, int64_t time_ns, bool probe);

/* Lets go of all cards but one, which may be NULL. A survey under way no longer counts. */
void finder_keep_only(struct finder *finder, struct kms_card *card);

int64_t finder_deadline(const struct finder *finder);
void finder_prepare_poll(const struct finder *finder, struct pollfd fds[FINDER_POLL_COUNT]);

/* Returns a new survey, if there is one, which stays valid until finder_end_turn. */
struct survey *finder_begin_turn(struct finder *finder, const struct pollfd fds[FINDER_POLL_COUNT]);
void finder_end_turn(struct finder *finder);
