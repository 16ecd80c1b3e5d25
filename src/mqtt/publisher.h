#pragma once

#include "mqtt/broker.h"

/* Turns each status of the daemon's into what the broker is told. The rest starts as zero. */
struct publisher {
	const struct settings *settings;
	struct broker *broker;

	json_t *status;  /* the last; NULL while the daemon is away */
	json_t *devices; /* what Home Assistant was last told, by topic */
};

/* `status` is NULL if the daemon has gone. */
void publisher_update(struct publisher *publisher, json_t *status);
/* Publishes again all that is retained. */
void publisher_repeat(struct publisher *publisher);
void publisher_finish(struct publisher *publisher);
