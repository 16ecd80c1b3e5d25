#pragma once

#include "assets/stamp.h"
#include "base/thread.h"
#include "media/address.h"
#include "media/protocol.h"

/*
 * Keeps copies of addresses, for the whole process. While an address is open, its name works as
 * the path of a file: it has a stamp, and loaders can read it. Every call is safe on any thread,
 * and only those that say so block.
 */

/* Some addresses that are open. */
struct downloads;

/*
 * Opens a list of addresses, which may be empty. With `follow` they are kept fresh from now on;
 * otherwise each is fetched once, when it is first awaited.
 */
struct downloads *downloads_open(const struct address *first, bool follow, struct error *error);
/* Opens an address that was found in the data of `source`, which is a path or an open address. */
struct downloads *downloads_open_link(const char *source, const char *link, bool follow,
                                      struct error *error);
/* The name of the first. */
const char *downloads_name(const struct downloads *downloads);
/* Takes NULL too. */
void downloads_close(struct downloads *downloads);

/* Before any is opened: keep copies in the subfolder `cache`, through restarts. */
void downloads_keep_in(const char *state_folder);
void downloads_trust_clock(bool trusted);
/* Ends all fetching, and blocks for a moment while the latest copies are saved. */
void downloads_finish(void);

struct download_status {
	int64_t age_ns;     /* since the server last vouched for the copy in use; -1 if there is none */
	struct error error; /* why that is not the server's latest; empty if it is */
};

/* Returns false unless the path is the name of an open address. */
bool download_get_status(const char *path, struct download_status *status);
/* Each address of a show that is open. `visit` runs under a lock, so it only copies. */
void downloads_visit(void (*visit)(void *context, const char *name,
                                   const struct download_status *status),
                     void *context);

/* The rest is for the media index. */

/* ENOENT while there is no copy that is young enough. */
struct stamp download_stamp(const char *name);
/* Blocks while the first copy is on its way; if the address is followed, only briefly. */
void download_await(const char *name, const struct cancel *cancel);

enum copy_choice {
	COPY_BEST,   /* the latest, unless loaders have only refused it */
	COPY_LATEST, /* whatever they said of it; if it loads, it becomes the good one */
	COPY_GOOD,   /* the last that loaded, if that is not the latest */
};

struct opened_copy {
	struct copy *copy;
	int fd;
	char content_type[PROTOCOL_TYPE_BYTES];
};

/* The error says why there is no such copy. */
bool download_open_copy(const char *name, enum copy_choice choice, struct opened_copy *opened,
                        struct error *error);
/* A loader's verdict: `refusal` is NULL if the copy loaded. */
void download_judge(const char *name, const struct opened_copy *opened, const char *refusal);
void download_close_copy(struct opened_copy *opened);
