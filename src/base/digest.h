#pragma once

#include <stdint.h>

/* FNV-1a: tells apart what differs by accident, and gives the same answer on every machine. */

#define DIGEST_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t digest_byte(uint64_t digest, uint8_t byte)
{
	return (digest ^ byte) * UINT64_C(0x100000001b3);
}

static inline uint64_t digest_text(uint64_t digest, const char *text)
{
	for (; *text; text++)
		digest = digest_byte(digest, (uint8_t)*text);
	return digest_byte(digest, 0);
}

static inline uint64_t digest_number(uint64_t digest, uint64_t number)
{
	for (int shift = 0; shift < 64; shift += 8)
		digest = digest_byte(digest, (uint8_t)(number >> shift));
	return digest;
}
