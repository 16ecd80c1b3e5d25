#pragma once

#include "player/player.h"

/* Decides whether a screen is on, and how bright: by its rules, its visitors and commands. */
struct power {
	struct screen_overrides overrides;
	bool visited; /* since the last frame */
	int keys_held;

	bool running;
	int64_t awake_since_ns;
	enum off_cause off_cause;

	/* The fade that is under way, or the last. */
	int percent;
	float from_percent, shown_percent;
	int64_t fade_start_ns;
};

struct power_input {
	const struct display_config *display; /* NULL if there is no show */
	struct player_clock clock;
	bool offline;  /* nobody visits, and nothing may depend on the frames before */
	bool stays_on; /* whatever the rules say */
};

/* These lower `next_ns` to when their answer next changes, unless a rule is the cause. */
enum off_cause power_update(struct power *power, const struct power_input *input, int64_t *next_ns);
/* After that. Returns the frame's dimming, as in a player_report. */
int power_fade(struct power *power, const struct power_input *input, enum message_style message,
               int64_t *next_ns);
