#include "show/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "show/show.h"

bool problems_add(struct problems *problems, int line, const char *format, ...)
{
	if (problems_full(problems))
		return false;

	struct error cause, error;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause.message, sizeof(cause.message), format, arguments);
	va_end(arguments);

	struct problem **place = &problems->first;
	for (; *place && (*place)->line <= line; place = &(*place)->next) {
		if ((*place)->line == line && strcmp((*place)->cause, cause.message) == 0)
			return false;
	}

	problems->count++;
	struct problem *problem = arena_allocate(problems->arena, 1, sizeof(*problem), &error);
	const char *copy =
		arena_copy_text(problems->arena, cause.message, strlen(cause.message), &error);
	if (problem && copy) {
		*problem = (struct problem){line, copy, *place};
		*place = problem;
	}
	return false;
}

bool problems_include(const struct problems *problems, int line)
{
	const struct problem *problem = problems->first;
	while (problem && problem->line != line)
		problem = problem->next;
	return problem;
}

void *problems_allocate(struct problems *problems, int line, size_t count, size_t size)
{
	struct error error;
	void *memory = arena_allocate(problems->arena, count, size, &error);
	if (!memory)
		problems_add(problems, line, "%s", error.message);
	return memory;
}
