#include <string.h>

#include "harness.h"
#include "planes.h"

#define FACES 12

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

/*
 * Small and large ones, which tiers rasterise in different ways; some pass through pixel centres.
 */
static void any_triangle(struct trial *trial, struct rect area, struct screen_vertex corners[3])
{
	static const int reaches[] = {2, 6, 25, 60, GUARD_PIXELS};
	do {
		int32_t middle[] = {trial_int(trial, area.x, rect_right(area)), area.y + 6}, at[3][2];
		for (int axis = 0; axis < 2; axis++) {
			int reach = reaches[random_below(&trial->random, LENGTH_OF(reaches))];
			for (int k = 0; k < 3; k++) {
				at[k][axis] = pixel_centre(middle[axis] + trial_int(trial, 1 - reach, reach));
				at[k][axis] += trial_int(trial, 0, SUBPIXELS);
			}
		}
		for (int k = 0; k < 3; k++) {
			corners[k] = (struct screen_vertex){{at[k][0], at[k][1]}, any_float(trial, 1, 1.1f)};
			corners[k].depth = DEPTH_FARTHEST + any_float(trial, 0, DEPTH_RANGE);
		}
	} while (signed_area(corners[0].at, corners[1].at, corners[2].at) == 0);
}

static void check_project(struct trial *trial)
{
	struct projection_job job;
	float numbers[3 * (3 * FACES + FILL_SLACK)];
	for (size_t i = 0; i < LENGTH_OF(numbers); i++)
		numbers[i] = any_float(trial, -3, 3) * (trial_int(trial, 0, 7) ? 1 : 1e5f);
	memcpy(&job, numbers + 5, sizeof(job));
	job.centre[0] = 960 * SUBPIXELS;
	job.centre[1] = 540.5f * SUBPIXELS;
	job.depth[3] = DEPTH_FARTHEST;
	int count = min_int(trial->count, 3 * FACES);
	struct screen_vertex *out = trial_buffer(trial, count, sizeof(*out));
	fill_kernels()->project(out, numbers, LENGTH_OF(numbers) / 3, &job, count);
}

static struct depth_buffer any_one_row(struct trial *trial)
{
	return (struct depth_buffer){{0, 0, trial->count, 1},
	                             trial->count + FILL_SLACK,
	                             any_row(trial, trial->count),
	                             any_row(trial, trial->count)};
}

static void check_fill_row(struct trial *trial)
{
	struct depth_buffer buffer = any_one_row(trial);
	struct layers layers = {0};
	for (int i = 0; i < MAX_LAYERS; i++)
		layers.buffers[i] = any_one_row(trial);
	uint32_t *texels = any_row(trial, trial->count), *shown = any_row(trial, 12);
	for (int i = 0; i < 12; i++) {
		struct depth_row row = {0, trial_int(trial, 0, trial->count), .id = i + 1, texels};
		row.cutoff = trial_int(trial, 0, 1) * 100;
		row.depth = 0x30000000 + (random_bits(&trial->random) >> 3);
		row.step = (random_bits(&trial->random) >> 14) - 0x20000;
		shown[i] = fill_kernels()->fill_row(&buffer, i % 6 ? &layers : NULL, &row);
	}
	/* Where a layer holds nothing, its depth means nothing. */
	for (int i = 0; i < layers.count; i++)
		for (int x = 0; x < buffer.stride; x++)
			layers.buffers[i].depths[x] *= layers.buffers[i].ids[x] != 0;
}

static void check_measure_faces(struct trial *trial)
{
	struct rect reach = {20, 10, 60, 50};
	struct screen_vertex vertices[3 * FACES];
	struct mesh_triangle triangles[FACES];
	uint16_t faces[FACES + FILL_SLACK] = {0};
	int count = trial_int(trial, 1, FACES);
	for (int i = 0; i < count; i++) {
		struct screen_vertex corners[3];
		any_triangle(trial, (struct rect){0, 0, 100, 100}, corners);
		for (int k = 0; k < 3; k++) {
			vertices[3 * i + k] = corners[k];
			triangles[i].corners[k] = 3 * i + (trial_int(trial, 0, 15) ? k : 0);
			triangles[i].edges[k] = trial_int(trial, 0, count - 1);
			triangles[i].edges[k] |= trial_int(trial, 0, 15) << EDGE_FLAG_SHIFT;
		}
		faces[i] = count - 1 - i;
	}
	uint8_t *facings = trial_buffer(trial, count, 1);
	fill_kernels()->find_facings(facings, vertices, triangles, count);
	uint32_t flags = random_bits(&trial->random);
	facings[0] |= flags & FACING_CLIPPED;
	struct bin_job job = {vertices,  triangles, facings,    reach,      flags & 1,
	                      flags & 2, flags & 8, EDGE_SHARP, flags & 512};
	struct face_measures measures;
	fill_kernels()->measure_faces(&measures, &job, faces, count);
	const uint32_t *rows[] = {measures.values, measures.columns, measures.rows};
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		memcpy(trial_buffer(trial, count, sizeof(uint32_t)), rows[i], count * sizeof(uint32_t));
}

static void check_fill_depth(struct trial *trial)
{
	struct rect area = {.x = trial_int(trial, 0, 99), .width = trial->count};
	area.y = trial_int(trial, 0, 99);
	area.height = trial_int(trial, 1, 34);
	struct depth_buffer buffer = {area, area.width + FILL_SLACK};
	buffer.depths = trial_buffer(trial, buffer.stride * area.height, sizeof(int32_t));
	buffer.ids = trial_buffer(trial, buffer.stride * area.height, sizeof(uint32_t));
	/* Nothing is nearer than the slack, so that no tier counts a face that shows only there. */
	for (int i = 0; i < buffer.stride * area.height; i++)
		buffer.depths[i] =
			i % buffer.stride < area.width ? buffer.depths[i] & 0x3fffffff : INT32_MAX;
	struct screen_vertex corners[FACES][3];
	struct depth_face faces[FACES + FILL_SLACK];
	int count = trial_int(trial, 1, FACES);
	for (int i = 0; i < count; i++) {
		any_triangle(trial, area, corners[i]);
		faces[i] = (struct depth_face){{corners[i], corners[i] + 1, corners[i] + 2},
		                               i,
		                               i << ID_LOOK_SHIFT,
		                               0,
		                               CANVAS_MAX_SIDE};
	}
	struct facet *facets = trial_buffer(trial, FACES + 2, sizeof(*facets));
	facets->name = fill_kernels()->fill_depth(&buffer, facets, 1, faces, count);
	memset(facets + facets->name, 0, sizeof(*facets));
}

static void check_find_changes(struct trial *trial)
{
	uint32_t *ids = any_row(trial, trial->count + ID_SLACK);
	for (int i = 1; i < trial->count; i++)
		ids[i] = trial_int(trial, 0, 3) ? ids[i - 1] : ids[i];
	int *changes = any_row(trial, trial->count + 1);
	changes[0] = fill_kernels()->find_changes(
		changes + 1, ids, trial_int(trial, 0, 1) ? UINT32_MAX : 0x30000, trial->count);
}

static void check_find_occluders(struct trial *trial)
{
	struct depth_buffer buffer = {{.width = trial->count}, trial->count + FILL_SLACK};
	buffer.area.height = trial_int(trial, 1, 4);
	buffer.depths = trial_buffer(trial, buffer.stride * buffer.area.height, sizeof(int32_t));
	int32_t *rows = trial_buffer(trial, OCCLUDER_ROWS * buffer.stride, sizeof(*rows));
	fill_kernels()->find_occluders(rows, &buffer);
	for (int k = 0; k < OCCLUDER_ROWS; k++)
		for (int x = max_int(trial->count + 1 - (1 << k), 0); x < buffer.stride; x++)
			rows[k * buffer.stride + x] = 0;
}

static void check_find_contrasts(struct trial *trial)
{
	int step = trial_int(trial, 1, 20), start = trial_int(trial, 0, 9), end = start + trial->count;
	uint32_t *ids = any_row(trial, end + step + ID_SLACK),
			 *pixels = any_row(trial, end + step + ID_SLACK);
	for (int i = 0; i < end + step; i++) {
		ids[i] %= 3;
		pixels[i] &= 0x1f3f1f2f;
	}
	int *places = any_row(trial, trial->count + 1);
	places[0] = fill_kernels()->find_contrasts(places + 1, ids, pixels, step, start, end);
}

static void check_fill_ground(struct trial *trial)
{
	struct halo_shape halo = {any_float(trial, 0, 200), 100, 150, 70};
	halo.levels = any_float(trial, 0, 128);
	uint32_t *out = trial_buffer(trial, trial->count, sizeof(*out));
	int x = trial_int(trial, 0, 200), y = trial_int(trial, 0, 200);
	struct shadow_samples shadow = {any_row(trial, trial->count + 2), trial_int(trial, 0, 4)};
	fill_kernels()->fill_ground(out, 0xff102030, &halo, trial_int(trial, 0, 1) ? &shadow : NULL, x,
	                            y, trial->count);
}

static void check_fit(struct trial *trial)
{
	struct screen_vertex projected[3 * FACES];
	quad lights[3 * FACES];
	struct mesh_vertex vertices[3 * FACES];
	struct fit_faces faces = {trial_int(trial, 1, FACES)};
	for (int i = 0; i < 3 * faces.count; i++) {
		struct screen_vertex corners[3];
		if (i % 3 == 0) {
			any_triangle(trial, (struct rect){0, 0, 2000, 2000}, corners);
			for (int k = 0; k < 3; k++)
				projected[i + k] = corners[k];
		}
		float numbers[sizeof(*vertices) / sizeof(float)];
		for (size_t k = 0; k < LENGTH_OF(numbers); k++)
			numbers[k] = any_float(trial, -3, 3);
		memcpy(&vertices[i], numbers, sizeof(numbers));
		lights[i] = quad_load(numbers + 3);
		faces.facets[i / 3] = i / 3;
		faces.corners[i % 3][i / 3] = i;
	}
	uint32_t flags = random_bits(&trial->random);
	struct face_planes planes[2][FACES] = {0};
	struct fit_job job = {
		.planes = planes[0],
		.bodies = planes[1],
		.projected = projected,
		.vertices = vertices,
		.lights = flags & 512 ? lights : NULL,
		.mirrored = flags & 1,
		.affine = flags & 2,
		.physical = flags & 4,
		.has_normals = flags & 8,
		.has_maps = flags & 16,
		.has_tangents = flags & 32,
		.has_second_uv = flags & 64,
		.tangents_follow_second_uv = flags & 128,
		.body = trial_int(trial, BODY_NONE, BODY_SOLID),
		.texels = {(float)(flags & 256), 100},
		.to_light = {{1, 2, 3}, {0, 1, -2}, {-1, 0, 1}},
		.normals_to_light = {{2, 0, 1}, {1, 1, 0}, {0, -1, 3}},
		.normal_map = {{2, 1}, {-1, 3}},
		.centre = {1, 0, -1},
		.radius = 3,
	};
	fill_kernels()->fit(&job, &faces);
	memcpy(trial_buffer(trial, sizeof(planes), 1), planes, sizeof(planes));
}

static void check_sweep(struct trial *trial)
{
	struct face_planes planes[ANY_FACETS];
	any_planes(trial, planes, 2e5f);
	struct stretch stretch = any_stretch(trial, trial->count);
	int stride = trial->count + FILL_SLACK, wanted = trial_int(trial, 0, 2);
	uint32_t *positions = any_row(trial, trial->count);
	float *values = trial_buffer(trial, (BODY_Q + 4) * stride, sizeof(*values));
	struct sweep_rows rows = {wanted > 0 ? positions : NULL,
	                          wanted > 1 ? values : NULL,
	                          {0.01f, 0.002f},
	                          values + stride,
	                          stride,
	                          trial_int(trial, 0, 1)};
	fill_kernels()->sweep(&rows, planes, &stretch);
	fill_kernels()->sweep_body(values + 4 * stride, stride, planes, &stretch);
	forget_slack(positions, trial->count);
	for (int i = 0; i < BODY_Q + 4; i++)
		forget_slack(values + i * stride, trial->count);
}

static void check_bump(struct trial *trial)
{
	struct face_planes planes[ANY_FACETS];
	any_planes(trial, planes, 1);
	struct stretch stretch = any_stretch(trial, trial->count);
	int stride = trial->count + FILL_SLACK;
	float *normals = float_row(trial, 3 * stride, -3, 3);
	fill_kernels()->bump(normals, stride, any_row(trial, trial->count), 1.5f, planes, &stretch);
	for (int i = 0; i < 3; i++)
		forget_slack(normals + i * stride, trial->count);
}

static void check_map_linear(struct trial *trial)
{
	uint32_t *positions = any_row(trial, trial->count), *given = any_row(trial, 0);
	fill_kernels()->map_linear(positions, given[0], given[1], given[2], given[3], trial->count);
	forget_slack(positions, trial->count);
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
	}
	uint32_t *out = any_row(trial, trial->count), *colors = any_row(trial, trial->count);
	float *diffuse = float_row(trial, trial->count, -0.5f, 2);
	float *gloss = float_row(trial, trial->count, -0.5f, 1);
	fill_kernels()->apply_light(out, colors, diffuse, gloss, &tint, trial->count);
	forget_slack(out, trial->count);
}

static void check_polish(struct trial *trial)
{
	uint32_t *out = any_row(trial, trial->count), *colors = any_row(trial, trial->count);
	fill_kernels()->polish(out, colors, random_bits(&trial->random), trial->count);
	forget_slack(out, trial->count);
}

const struct kernel_check fill_checks[] = {
	{"project", check_project},
	{"fill_row", check_fill_row},
	{"measure_faces", check_measure_faces},
	{"fill_depth", check_fill_depth},
	{"find_changes", check_find_changes},
	{"find_occluders", check_find_occluders},
	{"find_contrasts", check_find_contrasts},
	{"fill_ground", check_fill_ground},
	{"fit", check_fit},
	{"bump", check_bump},
	{"sweep", check_sweep},
	{"map_linear", check_map_linear},
	{"light", check_light},
	{"reflect", check_reflect},
	{"apply_light", check_apply_light},
	{"polish", check_polish},
	{0},
};
