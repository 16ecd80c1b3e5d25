#include "base/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

static enum cpu_tier chosen_tier;

enum cpu_tier cpu_best_tier(void)
{
#if defined(__x86_64__)
	__builtin_cpu_init();
	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? CPU_TIER_AVX2
	                                                                       : CPU_TIER_C;
#elif defined(__aarch64__)
	return CPU_TIER_NEON;
#elif defined(__arm__)
	const unsigned long needed = HWCAP_ARM_NEON | HWCAP_ARM_VFPv4;
	return (getauxval(AT_HWCAP) & needed) == needed ? CPU_TIER_NEON : CPU_TIER_C;
#else
	return CPU_TIER_C;
#endif
}

__attribute__((constructor)) static void choose_best_tier(void)
{
	chosen_tier = cpu_best_tier();
}

enum cpu_tier cpu_tier(void)
{
	return chosen_tier;
}

const char *cpu_tier_name(enum cpu_tier tier)
{
	static const char *const names[] = {
		[CPU_TIER_C] = "c",
		[CPU_TIER_AVX2] = "avx2",
		[CPU_TIER_NEON] = "neon",
	};
	return names[tier];
}

void cpu_choose_tier(enum cpu_tier tier)
{
	chosen_tier = tier;
}

bool cpu_choose_tier_from_environment(struct error *error)
{
	const char *name = getenv("VITRINE_SIMD");
	if (!name || !*name)
		return true;

	enum cpu_tier best = cpu_best_tier();
	if (strcasecmp(name, cpu_tier_name(best)) == 0)
		chosen_tier = best;
	else if (strcasecmp(name, cpu_tier_name(CPU_TIER_C)) == 0)
		chosen_tier = CPU_TIER_C;
	else
		return error_set(error, "VITRINE_SIMD is '%s', but this processor runs only c%s%s", name,
		                 best == CPU_TIER_C ? "" : " and ",
		                 best == CPU_TIER_C ? "" : cpu_tier_name(best));
	return true;
}

int cpu_count(void)
{
	cpu_set_t set;
	return sched_getaffinity(0, sizeof(set), &set) == 0 ? CPU_COUNT(&set) : 1;
}
