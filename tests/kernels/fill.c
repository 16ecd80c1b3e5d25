#include <string.h>

#include "geometry/fill.h"
#include "harness.h"

#define MAX_RUNS 40

static float any_float(struct trial *trial, float low, float high)
{
	return random_between(&trial->random, low, high);
}

static void *any_row(struct trial *trial, int count)
{
	return trial_buffer(trial, count + FILL_SLACK, sizeof(uint32_t));
}

/* What a tier leaves in a row's slack is its own affair. */
static void forget_slack(void *row, int count)
{
	memset((uint32_t *)row + count, 0, FILL_SLACK * sizeof(uint32_t));
}

static float *float_row(struct trial *trial, int count, float low, float high)
{
	float *row = any_row(trial, count);
	for (int i = 0; i < count; i++)
		row[i] = trial_int(trial, 0, 15) ? any_float(trial, low, high) : 0;
	return row;
}

static void check_fill_depth(struct trial *trial)
{
	struct rect area = {trial_int(trial, 0, 99), trial_int(trial, 0, 99), trial->count};
	area.height = trial_int(trial, 1, 18);
	struct depth_buffer buffer = {area, area.width + FILL_SLACK};
	buffer.depths = trial_buffer(trial, buffer.stride * area.height, sizeof(int32_t));
	buffer.ids = trial_buffer(trial, buffer.stride * area.height, sizeof(uint32_t));
	for (int i = 0; i < 8; i++) {
		struct depth_triangle triangle = {.id = i};
		int reach = i % 2 ? 6 : 60, x = trial_int(trial, area.x, rect_right(area));
		for (int k = 0; k < 3; k++) {
			triangle.corners[k].x =
				x * SUBPIXELS + trial_int(trial, -reach * SUBPIXELS, reach * SUBPIXELS);
			triangle.corners[k].y =
				(area.y + 6) * SUBPIXELS + trial_int(trial, -reach * SUBPIXELS, reach * SUBPIXELS);
		}
		triangle.depth = random_bits(&trial->random);
		triangle.depth_dx = random_bits(&trial->random);
		triangle.depth_dy = random_bits(&trial->random);
		fill_kernels()->fill_depth(&buffer, &triangle);
	}
}

static void check_find_changes(struct trial *trial)
{
	uint32_t *ids = any_row(trial, trial->count);
	for (int i = 1; i < trial->count; i++)
		ids[i] = trial_int(trial, 0, 3) ? ids[i - 1] : ids[i];
	int *changes = any_row(trial, trial->count + 1);
	changes[0] = fill_kernels()->find_changes(changes + 1, ids, trial->count);
}

/* Runs that total `trial->count` pixels. Some planes reach the clamps, as a sliver's can. */
static struct stretch any_stretch(struct trial *trial, struct run *runs, struct planes *planes)
{
	struct stretch stretch = {runs, 0, trial_int(trial, 0, 2000)};
	for (int x = trial_int(trial, 0, 2000), left = trial->count; left > 0; stretch.run_count++) {
		struct planes *plane = &planes[stretch.run_count];
		float wildness = trial_int(trial, 0, 7) ? 1 : 1e6f;
		*plane = (struct planes){x - 20, stretch.y - 9, any_float(trial, 0.01f, 0.5f)};
		for (int i = 0; i < PLANE_COUNT; i++) {
			float size = wildness * (i <= PLANE_V ? 2e5f : 1);
			plane->at[i] = any_float(trial, 0, size);
			plane->dx[i] = any_float(trial, -size, size) / 100;
			plane->dy[i] = any_float(trial, -size, size) / 100;
		}
		int count =
			stretch.run_count == MAX_RUNS - 1 ? left : trial_int(trial, 1, min_int(left, 30));
		runs[stretch.run_count] = (struct run){plane, x, count};
		x += count;
		left -= count;
	}
	return stretch;
}

static void check_map_exact(struct trial *trial)
{
	struct run runs[MAX_RUNS];
	struct planes planes[MAX_RUNS];
	struct stretch stretch = any_stretch(trial, runs, planes);
	uint32_t *positions = any_row(trial, trial->count);
	fill_kernels()->map_exact(positions, &stretch);
	forget_slack(positions, trial->count);
}

static void check_map_linear(struct trial *trial)
{
	uint32_t *positions = any_row(trial, trial->count), *given = any_row(trial, 0);
	fill_kernels()->map_linear(positions, given[0], given[1], given[2], given[3], trial->count);
	forget_slack(positions, trial->count);
}

static void check_interpolate(struct trial *trial)
{
	struct run runs[MAX_RUNS];
	struct planes planes[MAX_RUNS];
	struct stretch stretch = any_stretch(trial, runs, planes);
	int stride = trial->count + FILL_SLACK, row_count = trial_int(trial, 1, 3);
	float *rows = trial_buffer(trial, row_count * stride, sizeof(*rows));
	fill_kernels()->interpolate(rows, stride, trial_int(trial, 0, PLANE_BODY), row_count, &stretch);
	for (int i = 0; i < row_count; i++)
		forget_slack(rows + i * stride, trial->count);
}

static struct surface_rows any_surface(struct trial *trial)
{
	struct surface_rows rows;
	for (int axis = 0; axis < 3; axis++)
		rows.normal[axis] = float_row(trial, trial->count, -3, 3);
	for (int axis = 0; axis < 2; axis++)
		rows.to_eye[axis] = float_row(trial, trial->count, -2, 2);
	return rows;
}

static void check_light(struct trial *trial)
{
	struct surface_rows surface = any_surface(trial);
	struct light_rig rig = {
		{0.6f, 0, 0.8f}, {0, -0.8f, 0.6f}, {0.9f, 0.4f, -0.1f}, 0.2f, 0.1f, 0.7f};
	rig.fill_power = any_float(trial, 0, 1);
	struct sheen sheen = {any_float(trial, 0, 1)};
	sheen.shininess = any_float(trial, 8, 256);
	float *diffuse = any_row(trial, trial->count), *gloss = any_row(trial, trial->count);
	fill_kernels()->light(diffuse, gloss, &surface, &rig, sheen, trial->count);
	forget_slack(diffuse, trial->count);
	forget_slack(gloss, trial->count);
}

static void check_reflect(struct trial *trial)
{
	struct surface_rows surface = any_surface(trial);
	uint32_t *positions = any_row(trial, trial->count);
	fill_kernels()->reflect(positions, &surface, trial->count);
	forget_slack(positions, trial->count);
}

static void check_apply_light(struct trial *trial)
{
	struct tint tint;
	for (int channel = 0; channel < 3; channel++) {
		tint.shadow[channel] = any_float(trial, 0, 0.2f);
		tint.lit[channel] = any_float(trial, 0, 1);
		tint.shine[channel] = any_float(trial, 0, 255);
	}
	uint32_t *out = any_row(trial, trial->count), *colors = any_row(trial, trial->count);
	float *diffuse = float_row(trial, trial->count, -0.5f, 2);
	float *gloss = float_row(trial, trial->count, -0.5f, 1);
	fill_kernels()->apply_light(out, colors, diffuse, gloss, &tint, trial->count);
	forget_slack(out, trial->count);
}

const struct kernel_check fill_checks[] = {
	{"fill_depth", check_fill_depth},
	{"find_changes", check_find_changes},
	{"map_exact", check_map_exact},
	{"map_linear", check_map_linear},
	{"interpolate", check_interpolate},
	{"light", check_light},
	{"reflect", check_reflect},
	{"apply_light", check_apply_light},
	{0},
};
