#pragma once

#include <stdint.h>

/* Mixes every bit into every other; a bijection. The constants are MurmurHash3's finaliser's. */
static inline uint32_t hash32(uint32_t value)
{
	value = (value ^ value >> 16) * 0x85ebca6bu;
	value = (value ^ value >> 13) * 0xc2b2ae35u;
	return value ^ value >> 16;
}

static inline uint32_t hash_pair(uint32_t a, uint32_t b)
{
	return hash32(hash32(a + 0x9e3779b9u) ^ b);
}

static inline uint32_t hash_text(const char *text)
{
	uint32_t hash = 0;
	for (; *text; text++)
		hash = hash_pair(hash, (uint8_t)*text);
	return hash;
}

/* From 0 up to, but not including, 1. */
static inline float unit_from_bits(uint32_t bits)
{
	return (float)(bits >> 8) * 0x1p-24f;
}

/* A repeatable sequence: any value of `state` is a seed. */
struct random {
	uint32_t state;
};

static inline uint32_t random_bits(struct random *random)
{
	return hash32(random->state += 0x9e3779b9u);
}

static inline uint32_t random_below(struct random *random, uint32_t limit)
{
	return (uint32_t)((uint64_t)random_bits(random) * limit >> 32);
}

static inline float random_between(struct random *random, float low, float high)
{
	return low + (high - low) * unit_from_bits(random_bits(random));
}
