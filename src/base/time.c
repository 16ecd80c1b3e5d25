#include "base/time.h"

#include <math.h>

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t monotonic_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t realtime_ns(void)
{
	return read_clock(CLOCK_REALTIME);
}

struct timespec timespec_from_ns(int64_t time_ns)
{
	return (struct timespec){.tv_sec = time_ns / NS_PER_S, .tv_nsec = time_ns % NS_PER_S};
}

uint32_t phase_at(int64_t time_ns, double hertz)
{
	uint64_t turns_per_ns_q64 = (uint64_t)llround(hertz * (0x1p64 / (double)NS_PER_S));
	return (uint32_t)(((uint64_t)time_ns * turns_per_ns_q64) >> 32);
}

float turns_at(int64_t time_ns, double hertz)
{
	return (float)(phase_at(time_ns, hertz) >> 8) * 0x1p-24f;
}
