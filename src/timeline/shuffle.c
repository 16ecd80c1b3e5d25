#include "timeline/shuffle.h"

#include "base/random.h"

#define FEISTEL_ROUNDS 6
#define FEWEST_HALF_BITS 3

/* A Feistel network permutes a power of four; applied until it lands below `count`, any range. */
static size_t permute(size_t position, size_t count, uint32_t key)
{
	int half_bits = FEWEST_HALF_BITS;
	while (count > (size_t)1 << 2 * half_bits)
		half_bits++;
	uint32_t mask = (1u << half_bits) - 1, value = (uint32_t)position;
	do {
		uint32_t left = value >> half_bits, right = value & mask;
		for (uint32_t i = 0; i < FEISTEL_ROUNDS; i++) {
			uint32_t mixed = left ^ (hash_pair(key + i, right) & mask);
			left = right;
			right = mixed;
		}
		value = left << half_bits | right;
	} while (value >= count);
	return value;
}

size_t shuffled(size_t position, size_t count, uint32_t round, uint32_t seed)
{
	/* Two things can only alternate. */
	if (count < 3)
		return permute(position, count, seed);

	uint32_t key = hash_pair(seed, round);
	if (position < 2 &&
	    permute(0, count, key) == permute(count - 1, count, hash_pair(seed, round - 1)))
		position = 1 - position;
	return permute(position, count, key);
}
