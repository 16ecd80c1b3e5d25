#pragma once

#include "base/random.h"

static inline uint32_t hash_text(const char *text)
{
	uint32_t hash = 0;
	for (; *text; text++)
		hash = hash_pair(hash, (uint8_t)*text);
	return hash;
}
