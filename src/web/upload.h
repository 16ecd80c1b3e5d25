#pragma once

#include "web/http.h"

/* A PUT below the media folder. Its body goes to the disk as it comes. */

/* Sets the request's `upload`, which is to be destroyed even if this refuses. */
struct reply upload_begin(struct request *request);
struct reply upload_write(const struct request *request, const char *bytes, size_t size);
struct reply upload_finish(const struct request *request);
/* One that has not finished leaves nothing behind. Takes NULL too. */
void upload_destroy(struct upload *upload);

/* The most that could be uploaded into that folder. The caller holds the media lock. */
int64_t upload_room(const struct site *site, int folder);
