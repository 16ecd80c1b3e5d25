#pragma once

#include "daemon/actions.h"
#include "daemon/head.h"

#define MAX_HEADS 16

/* A head for each display of the show, in its order. There is always at least one. */
struct head_list {
	struct screen_options options;
	int count;
	struct head *items[MAX_HEADS];
	struct head *retired; /* being destroyed, by jobs */
	uint64_t ticket;      /* the latest that any screen was given */
	uint64_t show_ticket; /* the first since the show was set */
};

/* It takes over the options' `hotplug`. Call head_list_finish whether it fails or not. */
bool head_list_init(struct head_list *heads, const struct screen_options *options,
                    struct error *error);
/* Restores the console. */
void head_list_finish(struct head_list *heads);

/* Adds and retires heads to match. Those that stay play on, whatever else changes. */
void head_list_match(struct head_list *heads, const struct show *show);
/* After that. */
void head_list_set_show(struct head_list *heads, struct show *show, bool clock_trusted);
/* Collects the heads whose retirement is over. */
void head_list_tidy(struct head_list *heads);

/* Heads that stand next to each other in the list: in practice one, or all. */
struct targets {
	struct head *const *heads;
	int count;
};

struct targets head_list_all(const struct head_list *heads);
/* With a wrong name there are none. */
struct targets head_list_find(const struct head_list *heads, const char *name, struct error *error);

/* `pause_ns` is how long a pause lasts, and may be TIME_NEVER. */
void targets_act(struct targets targets, enum action action, int64_t pause_ns);
