#pragma once

#include "mqtt/broker.h"

/* Turns each status of the daemon's into what the broker is told. The rest starts as zero. */
struct news {
	const struct settings *settings;
	struct broker *broker;

	json_t *status;  /* the last; NULL while the daemon is away */
	json_t *devices; /* what Home Assistant was last told, by topic */
};

/* `status` is NULL if the daemon has gone. */
void news_update(struct news *news, json_t *status);
/* Publishes again all that is retained. */
void news_repeat(struct news *news);
void news_finish(struct news *news);
