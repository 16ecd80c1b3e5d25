#pragma once

#include "base/error.h"

/* A set of kernels. Every tier gives exactly the pixels that C gives. */
enum cpu_tier {
	CPU_TIER_C,
	CPU_TIER_AVX2,
	CPU_TIER_NEON,
};

/* Which vector tier this build has, for choosing kernel tables. */
#if defined(__x86_64__)
#define HAVE_AVX2 1
#define HAVE_NEON 0
#elif defined(__aarch64__) || defined(__arm__)
#define HAVE_AVX2 0
#define HAVE_NEON 1
#else
#define HAVE_AVX2 0
#define HAVE_NEON 0
#endif

/* Of a family's tables `prefix_c`, `prefix_avx2` and `prefix_neon`, the one for `tier`. */
#if HAVE_AVX2
#define KERNELS_FOR_TIER(prefix, tier) ((tier) == CPU_TIER_AVX2 ? &prefix##_avx2 : &prefix##_c)
#elif HAVE_NEON
#define KERNELS_FOR_TIER(prefix, tier) ((tier) == CPU_TIER_NEON ? &prefix##_neon : &prefix##_c)
#else
#define KERNELS_FOR_TIER(prefix, tier) ((void)(tier), &prefix##_c)
#endif

/*
 * For a function whose loops the compiler vectorises: a second copy, for AVX2, is picked when the
 * program loads. Both give the same bits. Clang and ThreadSanitizer mishandle the attribute.
 */
#if HAVE_AVX2 && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define WIDEST_VECTORS
#endif

/* The tier in use: the best that this processor runs, unless another was chosen. */
enum cpu_tier cpu_tier(void);
enum cpu_tier cpu_best_tier(void);
const char *cpu_tier_name(enum cpu_tier tier);

/* Only while nothing draws. */
void cpu_choose_tier(enum cpu_tier tier);
/* Obeys VITRINE_SIMD, if it is set; fails if it names no tier that this processor runs. */
bool cpu_choose_tier_from_environment(struct error *error);

/* How many processors this process may run on. */
int cpu_count(void);
