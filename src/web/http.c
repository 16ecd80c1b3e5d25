#include "web/http.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/control.h"

const char *request_header(const struct request *request, const char *name)
{
	return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_argument(const struct request *request, const char *name)
{
	const char *value =
		MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
	return value && *value ? value : NULL;
}

json_t *request_json(const struct request *request)
{
	return json_loadb(request->body, request->body_size, 0, NULL);
}

/* A tag comes with its quotes, so it cannot match part of another in a list. */
static bool lists_tag(const char *header, const char *tag)
{
	return tag && (strcmp(header, "*") == 0 || strstr(header, tag));
}

bool request_may_change(const struct request *request, const char *tag)
{
	const char *wanted = request_header(request, "If-Match");
	const char *unwanted = request_header(request, "If-None-Match");
	return (!wanted || lists_tag(wanted, tag)) && !(unwanted && lists_tag(unwanted, tag));
}

struct reply reply_with(struct reply reply, const char *header, const char *value)
{
	if (reply.response && MHD_add_response_header(reply.response, header, value) != MHD_YES) {
		MHD_destroy_response(reply.response);
		reply.response = NULL;
	}
	return reply;
}

struct reply reply_bytes(const char *type, void *bytes, size_t size)
{
	struct reply reply = {HTTP_OK};
	if (bytes &&
	    !(reply.response = MHD_create_response_from_buffer_with_free_callback(size, bytes, free)))
		free(bytes);
	return reply_with(reply, "Content-Type", type);
}

struct reply reply_json(enum http_status status, json_t *value)
{
	char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(9));
	json_decref(value);
	struct reply reply = reply_bytes("application/json", text, text ? strlen(text) : 0);
	reply.status = status;
	return reply;
}

struct reply reply_error(enum http_status status, const char *format, ...)
{
	struct error error;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error.message, sizeof(error.message), format, arguments);
	va_end(arguments);
	return reply_json(status, control_error(error.message));
}

static enum http_status status_of(int cause)
{
	switch (cause) {
	case EINVAL:
	case ENAMETOOLONG:
		return HTTP_BAD_REQUEST;
	case EACCES:
	case EPERM:
	case EROFS:
	case ELOOP:
		return HTTP_FORBIDDEN;
	case ENOENT:
	case ENOTDIR:
		return HTTP_NOT_FOUND;
	case EEXIST:
	case EISDIR:
	case ENOTEMPTY:
	case EXDEV:
		return HTTP_CONFLICT;
	case EFBIG:
		return HTTP_TOO_LARGE;
	case ENOSPC:
	case EDQUOT:
		return HTTP_INSUFFICIENT_STORAGE;
	default:
		return HTTP_INTERNAL_ERROR;
	}
}

struct reply reply_failure(const struct error *error)
{
	return reply_error(status_of(errno), "%s", error->message);
}
