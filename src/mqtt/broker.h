#pragma once

#include <jansson.h>
#include <poll.h>

#include "base/mailbox.h"
#include "mqtt/settings.h"

/* The connection to the broker, which is made again whenever it is lost. Nothing here blocks. */
struct broker;

struct broker_listener {
	/* Commands will now arrive. The broker may have forgotten all that it retained. */
	void (*connected)(void *context);
	void (*command)(void *context, const char *payload, size_t length);
	void *context;
};

struct broker *broker_create(const struct settings *settings, struct broker_listener listener,
                             const struct mailbox *mailbox, struct error *error);
/* Sends no DISCONNECT, so that the broker publishes the last will. */
void broker_destroy(struct broker *broker);

/* Says what to poll, and returns when to call broker_dispatch at the latest. */
int64_t broker_prepare(const struct broker *broker, struct pollfd *fd);
void broker_dispatch(struct broker *broker, const struct pollfd *fd);

/* Whether something that was published has yet to leave. */
bool broker_is_busy(const struct broker *broker);

enum retention {
	NOT_RETAINED,
	RETAINED,
};

/* Without a connection these do nothing. A topic that starts with "~/" is under the screen's. */
void broker_publish(struct broker *broker, const char *topic, const void *payload, size_t length,
                    enum retention retention);
void broker_publish_json(struct broker *broker, const char *topic, const json_t *payload,
                         enum retention retention);
