#pragma once

#include "assets/deps.h"
#include "assets/download.h"
#include "media/blob.h"
#include "media/protocol.h"

/* What a load does with a file's spare copy: see spare_copy.h. */
enum spare_use {
	SPARE_NONE,
	SPARE_READ, /* it falls back on the copy, and reads too little to vouch for a version */
	SPARE_KEEP, /* and since it reads all of the file, a version that loads becomes the copy */
};

/* One request to a loader, and where its answer goes. */
struct load {
	const char *loader;  /* such as "picture", for vitrine-load-picture */
	const char *package; /* the one that holds the loader, if it is optional */
	uint32_t kind;
	const char *path; /* absolute, or an address's name; NULL if no file is read */
	int part; /* such as a page. Each part of a file, and each kind of request, fails separately */
	bool brief; /* the file is written in a moment, so it settles sooner */
	enum spare_use spare;
	bool is_spare;         /* the input is the spare copy */
	enum copy_choice copy; /* of an address; asset_load chooses it */

	const void *parameters; /* at most PROTOCOL_BODY_BYTES, as is the info */
	size_t parameters_size;
	const void *input; /* optional, and of any size */
	size_t input_size;
	struct descriptors lent; /* in place of input: one, for the loader to use as it is */

	void *info;
	size_t info_size;
	struct blob blob;          /* the caller finishes it after a load that succeeded */
	struct descriptors *given; /* optional, in place of the blob; the caller closes them */
};

/*
 * Blocks. `deps` takes the file, any others that the loader opened, and its warnings. Errors
 * begin with the path. The info and the blob are as the loader sent them: check them.
 */
bool asset_load(struct asset_deps *deps, struct load *load, struct error *error);
