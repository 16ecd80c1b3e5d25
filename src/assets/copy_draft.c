#include "assets/copy_draft.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "assets/copy_cache.h"
#include "media/budget.h"

/* Beyond either of these, a copy goes to disk as it arrives. */
#define MOST_IN_MEMORY ((int64_t)(32 * MIB))
#define MACHINE_SHARE 8

#define COMPARED_BYTES 16384

static bool spill(struct copy *copy, struct error *error)
{
	int fd = copy_cache_create_file(copy->info.size, error);
	if (fd < 0)
		return false;
	if (!copy_file_bytes(fd, copy->fd, copy->info.size, error)) {
		close(fd);
		return false;
	}
	copy_move_to_file(copy, fd);
	return true;
}

static bool append(struct copy *copy, const void *bytes, size_t size, struct error *error)
{
	bool fits = copy->info.size + (int64_t)size <= MOST_IN_MEMORY &&
	            copy_bytes_in_memory() < (int64_t)(budget_machine_bytes() / MACHINE_SHARE);
	if ((!copy->is_on_disk && !fits && !spill(copy, error)) ||
	    (copy->is_on_disk && !copy_cache_permit_write(copy->fd, (int64_t)size, error)))
		return false;
	return copy_append(copy, bytes, size, error);
}

static bool start_own_copy(struct copy_draft *draft, struct error *error)
{
	if (!(draft->copy = copy_create(error)))
		return false;
	char shared[COMPARED_BYTES];
	for (int64_t done = 0; draft->earlier && done < draft->size; done += COMPARED_BYTES) {
		size_t size = (size_t)min_int64(draft->size - done, COMPARED_BYTES);
		if (pread(draft->earlier->fd, shared, size, done) != (ssize_t)size)
			return error_set(error, "cannot read the earlier copy");
		if (!append(draft->copy, shared, size, error))
			return false;
	}
	return true;
}

static bool continues_earlier(const struct copy_draft *draft, const char *bytes, size_t size)
{
	char old[COMPARED_BYTES];
	for (size_t done = 0; draft->earlier && done < size; done += COMPARED_BYTES) {
		size_t part = size - done < COMPARED_BYTES ? size - done : COMPARED_BYTES;
		if (pread(draft->earlier->fd, old, part, draft->size + (int64_t)done) != (ssize_t)part ||
		    memcmp(old, bytes + done, part) != 0)
			return false;
	}
	return draft->earlier;
}

bool copy_draft_add(struct copy_draft *draft, const void *bytes, size_t size, struct error *error)
{
	if (!draft->copy && !continues_earlier(draft, bytes, size) && !start_own_copy(draft, error))
		return false;
	draft->size += (int64_t)size;
	return !draft->copy || append(draft->copy, bytes, size, error);
}

struct copy *copy_draft_complete(struct copy_draft *draft, const char *content_type,
                                 struct error *error)
{
	if (!draft->copy && draft->earlier && draft->size == draft->earlier->info.size &&
	    strcmp(content_type, draft->earlier->info.content_type) == 0)
		return copy_ref(draft->earlier);
	if (!draft->copy && !start_own_copy(draft, error))
		return NULL;
	snprintf(draft->copy->info.content_type, PROTOCOL_TYPE_BYTES, "%s", content_type);
	/* Loaders use a sealed file in place, and would copy any other. */
	if (!draft->copy->is_on_disk)
		fcntl(draft->copy->fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
	return copy_ref(draft->copy);
}

void copy_draft_finish(struct copy_draft *draft)
{
	copy_unref(draft->copy);
}
