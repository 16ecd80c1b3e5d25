#pragma once

#include "base/util.h"

/*
 * One budget for the memory that media take, shared by a program and all its loaders. What a
 * process has reserved returns when it ends, however it ends. Every call is safe on any thread,
 * and none blocks.
 */

#define MIB ((uint64_t)1 << 20)

enum budget_account {
	BUDGET_MEDIA,    /* bytes for decoding, and for what was loaded: half of the machine's */
	BUDGET_LOOPS,    /* bytes for frames that are kept only to save decoding them again */
	BUDGET_DECODERS, /* open hardware decoders, whose own memory is the firmware's */
	BUDGET_ACCOUNTS,
};

/* The machine's memory in bytes, unless a control group or VITRINE_MEMORY allows less. */
uint64_t budget_machine_bytes(void);
uint64_t budget_limit(enum budget_account account);
uint64_t budget_used(enum budget_account account);

/* Zero is none. */
struct reservation {
	enum budget_account account;
	uint64_t amount;
};

/* Changes a reservation to this, or leaves it alone and returns false if there is no room. */
bool budget_reserve(struct reservation *reservation, enum budget_account account, uint64_t amount);
/* The same even if there is no room, for memory that is in use already. */
void budget_charge(struct reservation *reservation, enum budget_account account, uint64_t amount);
void budget_release(struct reservation *reservation);

/* For a loader to inherit. It lies above PROTOCOL_BUDGET_FD, or is -1 if it cannot be made yet. */
int budget_fd(void);
/* A loader's first call, with what it inherited. */
void budget_join(int fd);
