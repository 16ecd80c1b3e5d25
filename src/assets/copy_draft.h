#pragma once

#include "assets/copy.h"

/* A body as it arrives. Nothing is written for as long as it equals the earlier copy. */
struct copy_draft {
	struct copy *earlier; /* optional; the caller keeps it alive */
	struct copy *copy;    /* NULL until they differ */
	int64_t size;
};

/* These block. */
bool copy_draft_add(struct copy_draft *draft, const void *bytes, size_t size, struct error *error);
/* A reference to the whole body, which may be the earlier copy. */
struct copy *copy_draft_complete(struct copy_draft *draft, const char *content_type,
                                 struct error *error);
void copy_draft_finish(struct copy_draft *draft);
