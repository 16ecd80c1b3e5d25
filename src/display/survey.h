#pragma once

#include "display/kms_card.h"

#define SURVEY_MAX_PANELS 64

struct card_set {
	int count;
	struct kms_card *cards[DEVICES_MAX];
};

void card_set_add(struct card_set *set, struct kms_card *card);
void card_set_clear(struct card_set *set);

/* Every place where this machine could show a picture. Zero is an empty survey. */
struct survey {
	struct card_set cards; /* those that this process is master of */
	int panel_count;
	struct panel panels[SURVEY_MAX_PANELS]; /* with no card if another program has it */

	bool obstructed; /* a device could not be used, and no event will say when it can */
	struct error obstacle;
};

/*
 * Lists the panels of one kind, or all. It may block. Cards in `held` are not opened again, and
 * their monitors are asked again only with `probe`.
 */
void survey_take(struct survey *survey, enum output_kind kind, const struct card_set *held,
                 bool probe);
void survey_finish(struct survey *survey);
