#pragma once

/* Random facets, for the kernels of the 3D fill. */

#include "geometry/kernels/fill.h"
#include "harness.h"

#define ANY_FACETS 16

static inline float any_float(struct trial *trial, float low, float high)
{
	return random_between(&trial->random, low, high);
}

/* `period` is the size of u and v. Some planes leave every range, as a sliver's can. */
static inline void any_planes(struct trial *trial, struct face_planes all[ANY_FACETS], float period)
{
	for (struct face_planes *planes = all; planes < all + ANY_FACETS; planes++) {
		float wildness = trial_int(trial, 0, 7) ? 1 : 1e4f;
		for (int k = 0; k < PLANE_COUNT; k++) {
			float size = wildness * (k < PLANE_Q ? period : 1);
			planes->at[k] = any_float(trial, k == PLANE_Q ? 0 : -size, size);
			planes->dx[k] = any_float(trial, -size, size) / 100;
			planes->dy[k] = any_float(trial, -size, size) / 100;
		}
		planes->at[PLANE_LEVEL] = trial_int(trial, 0, 3) ? any_float(trial, -4, 12) : LEVEL_VARIES;
		planes->at[PLANE_LEAST] = any_float(trial, 0, 1) * (float)trial_int(trial, 0, 1);
		planes->dx[PLANE_LEAST] = planes->dy[PLANE_LEAST] = 0;
		for (int k = 0; k < 3; k++)
			planes->tangents[k] = random_bits(&trial->random);
	}
}

/* Its facets come in short runs or in long ones, which tiers take in different ways. */
static inline struct stretch any_stretch(struct trial *trial, int count)
{
	uint32_t *ids = trial_buffer(trial, count + FILL_SLACK, sizeof(*ids));
	int length = trial_int(trial, 0, 1) ? 2 : 20;
	for (int i = 0; i < count + FILL_SLACK; i++)
		ids[i] = i > 0 && trial_int(trial, 0, length) ? ids[i - 1]
		                                              : 5 << ID_LOOK_SHIFT | ids[i] % ANY_FACETS;
	int x = trial_int(trial, 0, 40);
	return (struct stretch){ids, x, trial_int(trial, 0, 40), count};
}
