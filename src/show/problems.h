#pragma once

#include "base/arena.h"

/* A file with more than this is no show; reading it stops. */
#define PROBLEMS_MAX 500

struct problem {
	int line;
	const char *cause;
	struct problem *next;
};

/* What is wrong with a file, in the order of its lines. Zero but for the arena is empty. */
struct problems {
	struct arena *arena;
	struct problem *first;
	int count; /* also counts those that there was no memory for */
};

/* Says each thing once, however often it is found. Returns false. */
bool problems_add(struct problems *problems, int line, const char *format, ...) PRINTF_LIKE(3, 4);

bool problems_include(const struct problems *problems, int line);

static inline bool problems_full(const struct problems *problems)
{
	return problems->count >= PROBLEMS_MAX;
}

/* Like arena_allocate, but failure is a problem of `line`. */
void *problems_allocate(struct problems *problems, int line, size_t count, size_t size);
