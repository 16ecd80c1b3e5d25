#pragma once

#include <mosquitto.h>

#include "base/jobs.h"
#include "mqtt/settings.h"

/* One attempt to reach the broker. Looking up a name and opening a socket can take minutes. */
struct connect_job {
	struct job job;
	/* Once the job has finished: a client that has sent its CONNECT, to be taken; or NULL. */
	struct mosquitto *client;
	struct error error;

	char *host;
	int port, keepalive_s, version;
};

/* `version` is MQTT_PROTOCOL_V5 or MQTT_PROTOCOL_V311. */
struct connect_job *connect_start(const struct settings *settings, int version,
                                  const struct mailbox *mailbox, struct error *error);

/* Unless a cause is already noted, sets the one for a result of the library's. Returns false. */
bool connect_explain(struct error *error, int result);
