#pragma once

#include <jansson.h>
#include <sys/un.h>

#include "daemon/loop.h"

/*
 * The control socket. A client sends one JSON object on one line, and gets one back; a reply with
 * an "error" member is a failure. No client is ever waited for. A request may have a "deadline", in
 * nanoseconds of the monotonic clock, after which its client no longer listens.
 */
struct control;

#define CONTROL_MAX_REQUEST_BYTES 65536
#define CONTROL_TIMEOUT_S 20

struct control_call {
	const json_t *request;
	uint64_t ticket; /* the handler's, to remember what it waits for; 0 at first */
	int stage;       /* likewise */
	int reply_fd;    /* set to send a descriptor with the reply; it is not closed */
	bool follows;    /* set to be asked again after each reply, for as long as the client stays */
	bool is_overdue; /* the handler must answer now; after an error nothing more may come of it */
};

/* Returns the reply; or NULL, to be asked again by each control_retry. */
typedef json_t *control_handler(void *context, struct control_call *call);

struct control *control_create(sd_event *loop, const char *path, control_handler *handler,
                               void *context, struct error *error);
void control_destroy(struct control *control);

/* Until this is called, clients wait in the socket's queue. */
void control_open(struct control *control);
void control_retry(struct control *control);

/* Like json_string, but a file name that is not UTF-8 is kept, as far as it is ASCII. */
json_t *control_text(const char *text);
json_t *control_error(const char *message);

/* NULL unless the object has that member, and it is a string. */
static inline const char *member_text(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name));
}

bool control_address(struct sockaddr_un *address, const char *path, struct error *error);
/* Returns a connected socket; or -1, with errno set. */
int control_connect(const struct sockaddr_un *address);
