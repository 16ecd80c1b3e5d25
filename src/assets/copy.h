#pragma once

#include <stdatomic.h>

#include "media/fetch.h"

/* What a server said of a body, and when. It is saved as it is, so it has no padding. */
struct copy_info {
	int64_t size;
	int64_t confirmed_ns, confirmed_wall_ns; /* when it last sent or vouched for it */
	int64_t wait_s;                          /* as in the reply of that time */
	uint32_t network;                        /* enum network */
	uint32_t is_from_earlier_boot;           /* so `confirmed_ns` means nothing */
	struct validators validators;
	char content_type[PROTOCOL_TYPE_BYTES];
};

/* One version of what an address holds: a file without a name, in memory unless it is large. */
struct copy {
	atomic_int references;
	int fd;
	uint64_t serial; /* later copies have greater ones */
	bool is_on_disk;

	/* Under the lock of the downloads, once it has been handed to them. */
	struct copy_info info;
	int64_t arrived_ns;
	bool has_loaded;
	char *refusal; /* NULL unless a loader has refused it */
	bool is_saved;
};

/* An empty one, in memory. */
struct copy *copy_create(struct error *error);
/* Takes over the descriptor of a file on disk, even if it fails. */
struct copy *copy_of_file(int fd, const struct copy_info *info, struct error *error);
/* Both take NULL too. */
struct copy *copy_ref(struct copy *copy);
void copy_unref(struct copy *copy);

/* A descriptor with a position of its own, for reading; or -1. */
int copy_open(const struct copy *copy, struct error *error);
bool copy_append(struct copy *copy, const void *bytes, size_t size, struct error *error);
/* Of all copies together. */
int64_t copy_bytes_in_memory(void);
/* Frees its memory: `fd`, which it takes over, has the same bytes on disk. */
void copy_move_to_file(struct copy *copy, int fd);

/* Whether it is a web page, as login portals and sharing links give in place of a file. */
bool copy_is_web_page(const struct copy *copy);

/* Writes the first `size` bytes of `from` at the position of `to`. It blocks. */
bool copy_file_bytes(int to, int from, int64_t size, struct error *error);
