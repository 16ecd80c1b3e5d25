#pragma once

#include "web/media_path.h"

/*
 * What is deleted waits for an hour in a hidden folder among the media, which the player passes
 * over. It gives way sooner to an upload that needs the room. The caller holds the media lock.
 */

struct trash_id {
	char text[32];
};

/* Failures leave their cause in errno too. */
bool trash_put(const struct site *site, const struct media_path *path, struct trash_id *id,
               struct error *error);
bool trash_take_back(const struct site *site, const char *id, const struct media_path *path,
                     struct error *error);

/* How much room emptying it would make on that device. */
int64_t trash_bytes(const struct site *site, dev_t device);
void trash_empty(const struct site *site);
void trash_expire(const struct site *site);
