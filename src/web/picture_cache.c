#include "web/picture_cache.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "web/draft.h"

#define FOLDER "thumbnails"
#define PICTURE_MAX_BYTES (1 << 20)

/*
 * A key has one of 4096 files, which ends with the digest of the key that has it now. So the cache
 * has a limit, and never needs sweeping.
 */
struct slot {
	unsigned char digest[crypto_generichash_BYTES_MIN];
	char name[32];
};

static struct slot slot_of(const char *key)
{
	struct slot slot;
	crypto_generichash(slot.digest, sizeof(slot.digest), (const unsigned char *)key, strlen(key),
	                   NULL, 0);
	snprintf(slot.name, sizeof(slot.name), FOLDER "/%02x%x", slot.digest[0], slot.digest[1] & 15);
	return slot;
}

void *picture_cache_get(int state, const char *key, size_t *size)
{
	struct slot slot = slot_of(key);
	struct error error;
	char *bytes = file_read(state, slot.name, PICTURE_MAX_BYTES, size, &error);
	if (bytes && *size > sizeof(slot.digest)) {
		*size -= sizeof(slot.digest);
		if (memcmp(bytes + *size, slot.digest, sizeof(slot.digest)) == 0)
			return bytes;
	}
	free(bytes);
	return NULL;
}

/* A picture that cannot be kept is drawn again. */
void picture_cache_put(int state, const char *key, const void *bytes, size_t size)
{
	struct slot slot = slot_of(key);
	struct error error;
	struct draft draft;
	mkdirat(state, FOLDER, 0700);
	if (draft_open(&draft, state, 0600, &error) && draft_write(&draft, bytes, size, &error) &&
	    draft_write(&draft, slot.digest, sizeof(slot.digest), &error))
		draft_commit(&draft, state, slot.name, &error);
	draft_close(&draft);
}
