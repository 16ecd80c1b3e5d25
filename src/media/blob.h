#pragma once

#include "base/error.h"
#include "media/budget.h"

/* Bytes that came from another process in a sealed memfd, so they cannot change. Zero is empty. */
struct blob {
	const void *bytes; /* aligned to a page */
	size_t size;
	struct reservation reservation; /* of BUDGET_MEDIA, unless its holder moves it */
};

/* Refuses a descriptor that is not sealed, or is larger than `max_size`. It stays open. */
bool blob_map(struct blob *blob, int fd, size_t max_size, struct error *error);
void blob_finish(struct blob *blob);

/* A blob being written. Zero is none. */
struct blob_draft {
	void *bytes; /* zeroed at first */
	size_t size;
	int fd;
};

/* `size` is not 0. */
bool blob_draft_init(struct blob_draft *draft, size_t size, struct error *error);
void blob_draft_finish(struct blob_draft *draft);
/* Finishes the draft and returns its sealed descriptor, or -1. */
int blob_draft_seal(struct blob_draft *draft, struct error *error);
