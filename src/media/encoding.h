#pragma once

#include "base/error.h"

#define BYTE_ORDER_MARK "\ufeff"

/*
 * A file's bytes as UTF-8 text without a byte-order mark, for the caller to free. `encoding` is a
 * name that iconv knows. A mark overrules it, since the key may be meant for other files.
 */
char *text_decode(const char *bytes, size_t size, const char *encoding, struct error *error);
