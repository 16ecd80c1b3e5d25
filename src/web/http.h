#pragma once

#include <jansson.h>
#include <microhttpd.h>

#include "base/error.h"
#include "web/site.h"

/* Each request has a thread to itself, so its handler may block. */

enum http_status {
	HTTP_OK = 200,
	HTTP_CREATED = 201,
	HTTP_BAD_REQUEST = 400,
	HTTP_UNAUTHORIZED = 401,
	HTTP_FORBIDDEN = 403,
	HTTP_NOT_FOUND = 404,
	HTTP_METHOD_NOT_ALLOWED = 405,
	HTTP_CONFLICT = 409,
	HTTP_PRECONDITION_FAILED = 412,
	HTTP_TOO_LARGE = 413,
	HTTP_UNPROCESSABLE = 422,
	HTTP_TOO_MANY_REQUESTS = 429,
	HTTP_INTERNAL_ERROR = 500,
	HTTP_UNAVAILABLE = 503,
	HTTP_INSUFFICIENT_STORAGE = 507,
};

struct request {
	const struct site *site;
	struct MHD_Connection *connection;
	const char *method;
	const char *rest; /* of the path, after its route's; decoded */
	const char *body; /* with a NUL after it */
	size_t body_size;
	struct upload *upload; /* in place of a body that is kept in memory */
};

/* With no status, there is nothing to say yet. With no response, memory ran out. */
struct reply {
	enum http_status status;
	struct MHD_Response *response;
};

#define NO_REPLY ((struct reply){0})

/* These give NULL for what is absent. */
const char *request_header(const struct request *request, const char *name);
const char *request_argument(const struct request *request, const char *name);
json_t *request_json(const struct request *request);

/*
 * Whether If-Match and If-None-Match allow a change to something with this entity tag, which is
 * NULL if it does not exist.
 */
bool request_may_change(const struct request *request, const char *tag);

/* These two take what they are given. */
struct reply reply_json(enum http_status status, json_t *value);
struct reply reply_bytes(const char *type, void *bytes, size_t size);

struct reply reply_error(enum http_status status, const char *format, ...) PRINTF_LIKE(2, 3);
/* With the status that suits errno. */
struct reply reply_failure(const struct error *error);
struct reply reply_with(struct reply reply, const char *header, const char *value);
