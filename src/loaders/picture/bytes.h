#pragma once

#include <string.h>

#include "base/util.h"

/* Part of a file in memory. What lies past its end reads as zeros. */
struct bytes {
	const uint8_t *at;
	size_t size;
};

static inline uint32_t bytes_little_endian(struct bytes bytes, uint64_t offset, unsigned size)
{
	uint32_t value = 0;
	for (unsigned i = 0; bytes.at && i < size && offset + i < bytes.size; i++)
		value |= (uint32_t)bytes.at[offset + i] << 8 * i;
	return value;
}

static inline uint32_t bytes_big_endian(struct bytes bytes, uint64_t offset, unsigned size)
{
	return __builtin_bswap32(bytes_little_endian(bytes, offset, size)) >> 8 * (4 - size);
}

static inline void put_big_endian(uint8_t *out, uint32_t value, unsigned size)
{
	for (unsigned i = 0; i < size; i++)
		out[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

/* As much of that part as there is. */
static inline struct bytes bytes_part(struct bytes bytes, uint64_t offset, uint64_t size)
{
	if (offset >= bytes.size)
		return (struct bytes){0};
	size_t rest = bytes.size - (size_t)offset;
	return (struct bytes){bytes.at + offset, size < rest ? (size_t)size : rest};
}

static inline bool bytes_match(struct bytes bytes, uint64_t offset, const char *text)
{
	struct bytes part = bytes_part(bytes, offset, strlen(text));
	return part.at && part.size == strlen(text) && memcmp(part.at, text, part.size) == 0;
}
