#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_cause(struct error *error, const char *cause)
{
	size_t used = strlen(error->message);
	size_t room = sizeof(error->message) - used;
	if (snprintf(error->message + used, room, ": %s", cause) >= (int)room)
		memcpy(error->message + sizeof(error->message) - sizeof("..."), "...", sizeof("..."));
}

bool error_set(struct error *error, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	return false;
}

bool error_set_errno(struct error *error, int code, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);

	char buffer[128];
	append_cause(error, strerror_r(code, buffer, sizeof(buffer)));
	errno = code;
	return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
	struct error cause = *error;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);

	append_cause(error, cause.message);
	return false;
}

bool error_no_memory(struct error *error)
{
	return error_set(error, "out of memory");
}

void *allocate(size_t count, size_t size, struct error *error)
{
	void *memory = calloc(count ? count : 1, size);
	if (!memory)
		error_no_memory(error);
	return memory;
}
