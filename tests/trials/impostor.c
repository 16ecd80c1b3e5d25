/*
 * Stands in for a loader. IMPOSTOR says how it answers: as a "newer" version, or with "nonsense".
 */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "media/blob.h"
#include "media/protocol.h"

/* Mostly small numbers, which get further into the checks. */
static void scramble(uint8_t *bytes, size_t size, struct random *random)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (uint8_t)(random_below(random, i % 4 ? 16 : 2) ? 0 : random_bits(random));
}

static void answer(bool newer, struct random *random)
{
	static struct reply_message reply;
	struct error error;
	struct blob_draft draft;
	if (!blob_draft_init(&draft, 1 + random_below(random, 4096), &error))
		exit(EXIT_FAILURE);
	scramble(draft.bytes, draft.size, random);
	scramble((uint8_t *)&reply, sizeof(reply), random);
	reply.version = PROTOCOL_VERSION + newer;
	reply.outcome = random_below(random, 4) ? OUTCOME_DONE : random_below(random, 5);
	struct descriptors blob = {1, {blob_draft_seal(&draft, &error)}};
	message_send(PROTOCOL_SOCKET_FD, &reply, sizeof(reply), blob, &error);
	descriptors_close(&blob);
}

int main(void)
{
	const char *manner = getenv("IMPOSTOR");
	static struct request_message request;
	struct descriptors lent;
	struct error error;
	while (message_receive(PROTOCOL_SOCKET_FD, &request, sizeof(request), &lent, &error) ==
	       RECEIPT_MESSAGE) {
		struct random random = {request.kind};
		for (const char *c = basename(request.path); *c; c++)
			random = (struct random){random_bits(&random) + (uint8_t)*c};
		answer(manner && strcmp(manner, "newer") == 0, &random);
		descriptors_close(&lent);
	}
	return EXIT_SUCCESS;
}
