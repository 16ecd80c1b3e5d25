#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/scratch.h"
#include "pixel/color.h"

#define TRIALS 400
#define EVERY_WIDTH_BELOW 70
#define GUARD_BYTES 64
#define MEMORY_BYTES (8 << 20)

static const struct kernel_check *const check_lists[] = {
	pixel_checks, warp_checks, yuv_checks, fill_checks, pbr_checks,
};

struct trial_memory {
	struct trial trial;
	struct scratch free;
};

void *trial_buffer(struct trial *trial, size_t count, size_t item_size)
{
	struct scratch *memory = &CONTAINER_OF(trial, struct trial_memory, trial)->free;
	size_t lead = GUARD_BYTES + random_below(&trial->random, 8) * item_size;
	size_t bytes = align_up(lead + count * item_size + GUARD_BYTES, 64);
	uint32_t *words = scratch_take(memory, bytes);
	for (size_t i = 0; i < bytes / sizeof(*words); i++)
		words[i] = random_bits(&trial->random);
	return (uint8_t *)words + lead;
}

uint32_t *trial_pixels(struct trial *trial, size_t count)
{
	uint32_t *pixels = trial_buffer(trial, count, sizeof(*pixels));
	uint32_t kind = 0;
	for (size_t i = 0; i < count; i++) {
		if (random_below(&trial->random, 12) == 0)
			kind = random_below(&trial->random, 5);
		const uint32_t choices[] = {color_premultiply(pixels[i]), pixels[i] | COLOR_BLACK, 0,
		                            COLOR_WHITE, pixels[i] & 1 ? COLOR_WHITE : 0};
		pixels[i] = choices[kind];
	}
	return pixels;
}

int trial_int(struct trial *trial, int low, int high)
{
	uint32_t kind = random_below(&trial->random, 8);
	if (kind < 2)
		return kind ? low : high;
	return (int)(low + (int64_t)random_below(&trial->random, (uint32_t)high - (uint32_t)low + 1));
}

/* Returns how many bytes of `memory` the check used. */
static size_t run_trial(const struct kernel_check *check, int number, enum cpu_tier tier,
                        uint8_t *memory)
{
	struct trial_memory state = {{.random = {hash32(number)}}, {memory, memory + MEMORY_BYTES}};
	state.trial.count = number < EVERY_WIDTH_BELOW ? number : trial_int(&state.trial, 1, 700);
	cpu_choose_tier(tier);
	check->run(&state.trial);
	return state.free.next - memory;
}

static bool tiers_agree(const struct kernel_check *check, enum cpu_tier tier)
{
	static _Alignas(64) uint8_t memory[MEMORY_BYTES], expected[MEMORY_BYTES];
	for (int number = 0; number < TRIALS; number++) {
		size_t used = run_trial(check, number, CPU_TIER_C, memory);
		memcpy(expected, memory, used);
		run_trial(check, number, tier, memory);
		if (used == 0 || memcmp(memory, expected, used) != 0) {
			printf("# trial %d differs\n", number);
			return false;
		}
	}
	return true;
}

int main(void)
{
	enum cpu_tier tier = cpu_best_tier();
	if (tier == CPU_TIER_C) {
		puts("1..0 # SKIP this processor has no vector tier");
		return EXIT_SUCCESS;
	}
	int number = 0, failures = 0;
	for (size_t list = 0; list < LENGTH_OF(check_lists); list++) {
		for (const struct kernel_check *check = check_lists[list]; check->name; check++) {
			bool agree = tiers_agree(check, tier);
			failures += !agree;
			printf("%sok %d - %s %s\n", agree ? "" : "not ", ++number, cpu_tier_name(tier),
			       check->name);
		}
	}
	printf("1..%d\n", number);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
