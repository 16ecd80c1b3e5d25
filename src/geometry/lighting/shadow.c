/*
 * A contact shadow: the lowest height over each texel is cut into slices, each blurred for its
 * height.
 */

#include "geometry/lighting/shadow.h"

#include <string.h>

/* In texels. */
static const struct slice {
	float height;
	int blur;
	float strength;
} slices[] = {{2, 1, 0.6f}, {7, 2, 0.45f}, {24, 5, 0.4f}, {300, 9, 0.35f}};

static void lower(struct shadow *shadow, int x, int z, float height)
{
	shadow->heights[z][x] = min_float(height, shadow->heights[z][x]);
}

static int texel_of(float coordinate)
{
	return (int)clamp_float(coordinate, 0, SHADOW_SIDE - 1);
}

/* Its corners always count, since most faces are too small to cover the centre of a texel. */
static void add_triangle(struct shadow *shadow, const vec3s at[3])
{
	for (int k = 0; k < 3; k++)
		lower(shadow, texel_of(at[k].x), texel_of(at[k].z), at[k].y);
	vec3s low = glms_vec3_minv(glms_vec3_minv(at[0], at[1]), at[2]);
	vec3s high = glms_vec3_maxv(glms_vec3_maxv(at[0], at[1]), at[2]);
	vec3s b = glms_vec3_sub(at[1], at[0]), c = glms_vec3_sub(at[2], at[0]);
	float area = b.x * c.z - b.z * c.x;
	if (!(fabsf(area) > 1e-6f))
		return;
	for (int z = texel_of(low.z + 0.5f); z <= texel_of(high.z - 0.5f); z++) {
		for (int x = texel_of(low.x + 0.5f); x <= texel_of(high.x - 0.5f); x++) {
			float across = x + 0.5f - at[0].x, down = z + 0.5f - at[0].z;
			float of_b = (across * c.z - down * c.x) / area,
				  of_c = (b.x * down - b.z * across) / area;
			if (of_b >= 0 && of_c >= 0 && of_b + of_c <= 1)
				lower(shadow, x, z, at[0].y + of_b * b.y + of_c * c.y);
		}
	}
}

static void add_instance(struct shadow *shadow, const struct instance *instance,
                         struct floor_patch patch)
{
	const float half = SHADOW_SIDE / 2.0f;
	mat4s to_map =
		glms_scale_uni(glms_translate_make((vec3s){{half, 0, half}}), half / patch.radius);
	to_map =
		glms_mat4_mul(glms_translate(to_map, glms_vec3_negate(patch.middle)), instance->placement);
	const struct mesh *mesh = instance->mesh;
	for (uint32_t i = 0; i < mesh->header.triangle_count; i++) {
		vec3s at[3];
		for (int k = 0; k < 3; k++)
			at[k] = transform_point(
				&to_map, vector_of(mesh->vertices[mesh->triangles[i].corners[k]].position));
		add_triangle(shadow, at);
	}
}

/* A box, down the columns, so that whole rows are added at once. */
static void blur_down(float out[restrict][SHADOW_SIDE], float in[restrict][SHADOW_SIDE], int reach)
{
	float sums[SHADOW_SIDE] = {0}, scale = 1.0f / (2 * reach + 1);
	for (int y = -reach; y < SHADOW_SIDE; y++) {
		for (int x = 0; y + reach < SHADOW_SIDE && x < SHADOW_SIDE; x++)
			sums[x] += in[y + reach][x];
		for (int x = 0; y >= 0 && x < SHADOW_SIDE; x++)
			out[y][x] = sums[x] * scale;
		for (int x = 0; y >= reach && x < SHADOW_SIDE; x++)
			sums[x] -= in[y - reach][x];
	}
}

/* Three boxes make a bell. It leaves the slice turned over its diagonal. */
static void blur_and_turn(struct shadow *shadow, int reach)
{
	blur_down(shadow->spare, shadow->slice, reach);
	blur_down(shadow->slice, shadow->spare, reach);
	blur_down(shadow->spare, shadow->slice, reach);
	for (int y = 0; y < SHADOW_SIDE; y++)
		for (int x = 0; x < SHADOW_SIDE; x++)
			shadow->slice[y][x] = shadow->spare[x][y];
}

void shadow_cast(struct shadow *shadow, const struct instance *instances, size_t count,
                 struct floor_patch patch)
{
	memset(shadow->darkness, 0, sizeof(shadow->darkness));
	for (int y = 0; y < SHADOW_SIDE; y++)
		for (int x = 0; x < SHADOW_SIDE; x++)
			shadow->heights[y][x] = INFINITY;
	float opacity = 0;
	for (const struct instance *instance = instances; instance < instances + count; instance++) {
		if (!instance->hidden)
			add_instance(shadow, instance, patch);
		opacity = max_float(instance->opacity, opacity);
	}
	for (const struct slice *slice = slices; slice < slices + LENGTH_OF(slices); slice++) {
		for (int y = 0; y < SHADOW_SIDE; y++)
			for (int x = 0; x < SHADOW_SIDE; x++)
				shadow->slice[y][x] = clamp_float(1 - shadow->heights[y][x] / slice->height, 0, 1);
		blur_and_turn(shadow, slice->blur);
		blur_and_turn(shadow, slice->blur);
		for (int y = 0; y < SHADOW_SIDE; y++)
			for (int x = 0; x < SHADOW_SIDE; x++)
				shadow->darkness[y][x] +=
					(1 - shadow->darkness[y][x]) * shadow->slice[y][x] * slice->strength * opacity;
	}
}
