#pragma once

#include <sodium.h>

#include "base/error.h"

#define PASSWORD_MIN_CHARACTERS 8
#define PASSWORD_MAX_BYTES 1024

struct password_hash {
	char text[crypto_pwhash_STRBYTES];
};

/* Reads a password from standard input, and stores its hash in the state folder. */
bool password_set_from_input(int state, struct error *error);

/* Returns false if no password is set. */
bool password_load_hash(int state, struct password_hash *hash);

/* This is slow, and takes much memory, on purpose. */
bool password_matches(const struct password_hash *hash, const char *password);
