#pragma once

#include <limits.h>

#include "base/error.h"

/*
 * A loader is a child process that answers requests, one at a time, on a SOCK_SEQPACKET socket
 * until that closes. Each message is one of the two structures below, and may carry a blob or,
 * where its kind says so, other descriptors.
 */

/* Raise it with any change to a structure in this folder: an upgrade replaces loaders in use. */
#define PROTOCOL_VERSION 10

/* The descriptors that a loader starts with. */
#define PROTOCOL_SOCKET_FD 3
#define PROTOCOL_BUDGET_FD 4 /* see budget.h */

#define PROTOCOL_DEADLINE_S 60 /* for each answer */
#define PROTOCOL_BODY_BYTES 1280
#define PROTOCOL_NOTE_BYTES 16384
#define PROTOCOL_TYPE_BYTES 128
#define PROTOCOL_MAX_DESCRIPTORS 4
#define PROTOCOL_MAX_BLOB_BYTES ((size_t)1 << 30)

/* The one kind that all loaders share: it gives the file's bytes as they are. */
#define REQUEST_COPY_FILE UINT32_MAX

struct request_message {
	uint32_t version;
	uint32_t kind;       /* each loader numbers its own */
	uint32_t lends;      /* its descriptor is not a blob */
	uint32_t is_spare;   /* its last descriptor is to be read in place of the file */
	char path[PATH_MAX]; /* may be empty */
	char root[PATH_MAX]; /* unless empty, the folder outside which no file may be read */
	char content_type[PROTOCOL_TYPE_BYTES]; /* as an address's server gave it; else empty */
	_Alignas(8) uint8_t parameters[PROTOCOL_BODY_BYTES];
};

enum outcome {
	OUTCOME_DONE,
	OUTCOME_REFUSED,  /* the same file would fail again */
	OUTCOME_TROUBLE,  /* an I/O error or the like, which may pass */
	OUTCOME_UPGRADED, /* never sent: the loader is of another version, and no file is to blame */
};

/* A note is one of these letters, some text and a NUL. */
enum note_kind {
	NOTE_WARNING = 'w',
	NOTE_FILE = 'f', /* another file that was read, or looked for */
};

struct reply_message {
	uint32_t version;
	uint32_t outcome;
	struct error error;
	char notes[PROTOCOL_NOTE_BYTES]; /* up to an empty one */
	_Alignas(8) uint8_t info[PROTOCOL_BODY_BYTES];
};

/* Zero is none. */
struct descriptors {
	int count;
	int fds[PROTOCOL_MAX_DESCRIPTORS];
};

void descriptors_close(struct descriptors *descriptors);

bool message_send(int socket, const void *message, size_t size, struct descriptors descriptors,
                  struct error *error);

enum receipt {
	RECEIPT_MESSAGE,
	RECEIPT_CLOSED,
	RECEIPT_INVALID,
	RECEIPT_OTHER_VERSION,
};

/* Checks size and version. The caller closes the descriptors, whatever the receipt. */
enum receipt message_receive(int socket, void *message, size_t size,
                             struct descriptors *descriptors, struct error *error);
