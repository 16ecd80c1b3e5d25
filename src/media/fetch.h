#pragma once

#include <limits.h>

#include "media/address.h"
#include "media/protocol.h"

/*
 * vitrine-fetch reads requests from PROTOCOL_SOCKET_FD, which is also where systemd puts a socket.
 * Each request carries two descriptors: a SOCK_SEQPACKET socket for the reply, and a SOCK_STREAM
 * socket for the body, which comes first. Closing them abandons the request.
 */

#define FETCH_PACKAGE "vitrine-fetch"
#define FETCH_VALIDATOR_BYTES 256

enum fetch_descriptor {
	FETCH_REPLY_FD,
	FETCH_BODY_FD,
	FETCH_DESCRIPTOR_COUNT,
};

/* What tells the server which version is at hand, exactly as it sent them. Either may be empty. */
struct validators {
	char etag[FETCH_VALIDATOR_BYTES], modified[FETCH_VALIDATOR_BYTES];
};

struct fetch_request {
	uint32_t version;
	uint32_t innermost; /* enum network */
	int64_t max_bytes, timeout_s;
	struct validators validators;
	/* All but the URL may be empty. */
	char url[ADDRESS_URL_BYTES], base[ADDRESS_URL_BYTES];
	char header_file[PATH_MAX], contact[ADDRESS_CONTACT_BYTES];
};

enum fetch_outcome {
	FETCH_FAILED,
	FETCH_UNREACHABLE, /* no server was troubled */
	FETCH_UNCHANGED,
	FETCH_BODY,
};

struct fetch_reply {
	uint32_t version;
	uint32_t outcome;
	uint32_t network; /* the outermost that had a part in it */
	uint32_t status;  /* HTTP's; 0 if there was none */
	int64_t size;     /* of the body */
	int64_t wait_s;   /* by Expires, or after a failure by Retry-After; 0 if the server is silent */
	struct validators validators;
	char content_type[PROTOCOL_TYPE_BYTES];
	struct error error; /* has no secrets */
};
