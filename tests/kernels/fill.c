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

/* Small and large ones, which tiers rasterise in different ways; some pass through pixel centres.
 */
static struct depth_triangle any_triangle(struct trial *trial, struct rect area, uint32_t id)
{
	static const int reaches[] = {2, 6, 25, 60, GUARD_PIXELS};
	int32_t middle[] = {trial_int(trial, area.x, rect_right(area)), area.y + 6}, at[3][2];
	for (int axis = 0; axis < 2; axis++) {
		int reach = reaches[random_below(&trial->random, LENGTH_OF(reaches))];
		for (int k = 0; k < 3; k++) {
			at[k][axis] = pixel_centre(middle[axis] + trial_int(trial, 1 - reach, reach));
			at[k][axis] += trial_int(trial, 0, SUBPIXELS);
		}
	}
	struct screen_point a = {at[0][0], at[0][1]}, b = {at[1][0], at[1][1]},
						c = {at[2][0], at[2][1]};
	bool turned = signed_area(a, b, c) < 0;
	struct depth_triangle triangle = {{a, turned ? c : b, turned ? b : c}, .id = id};
	triangle.depth = random_bits(&trial->random);
	triangle.depth_dx = random_bits(&trial->random);
	triangle.depth_dy = random_bits(&trial->random);
	return triangle;
}

static void check_fill_depth(struct trial *trial)
{
	struct rect area = {.x = trial_int(trial, 0, 99), .width = trial->count};
	area.y = trial_int(trial, 0, 99);
	area.height = trial_int(trial, 1, 18);
	struct depth_buffer buffer = {area, area.width + FILL_SLACK};
	buffer.depths = trial_buffer(trial, buffer.stride * area.height, sizeof(int32_t));
	buffer.ids = trial_buffer(trial, buffer.stride * area.height, sizeof(uint32_t));
	struct depth_triangle triangles[12];
	for (int count = 0; count < (int)LENGTH_OF(triangles);) {
		triangles[count] = any_triangle(trial, area, count);
		const struct screen_point *corners = triangles[count].corners;
		count += signed_area(corners[0], corners[1], corners[2]) > 0;
	}
	fill_kernels()->fill_depth(&buffer, triangles, LENGTH_OF(triangles));
	for (int y = 0; y < area.height; y++) {
		forget_slack(buffer.depths + y * buffer.stride, area.width);
		forget_slack(buffer.ids + y * buffer.stride, area.width);
	}
}

static void check_find_changes(struct trial *trial)
{
	uint32_t *ids = any_row(trial, trial->count + ID_SLACK);
	for (int i = 1; i < trial->count; i++)
		ids[i] = trial_int(trial, 0, 3) ? ids[i - 1] : ids[i];
	int *changes = any_row(trial, trial->count + 1);
	changes[0] = fill_kernels()->find_changes(changes + 1, ids, trial->count);
}

static void check_find_farthest(struct trial *trial)
{
	struct depth_buffer buffer = {{.width = trial->count}, trial->count + FILL_SLACK};
	buffer.area.height = trial_int(trial, 1, 18);
	buffer.depths = trial_buffer(trial, buffer.stride * buffer.area.height, sizeof(int32_t));
	int32_t *depths = any_row(trial, trial->count);
	fill_kernels()->find_farthest(depths, &buffer);
	forget_slack(depths, trial->count);
}

static void check_find_contrasts(struct trial *trial)
{
	int step = trial_int(trial, 1, 20), start = trial_int(trial, 0, 9), end = start + trial->count;
	uint32_t *ids = any_row(trial, end + step), *pixels = any_row(trial, end + step);
	for (int i = 0; i < end + step; i++) {
		ids[i] %= 3;
		pixels[i] &= 0x1f3f1f2f;
	}
	int *places = any_row(trial, trial->count + 1);
	places[0] = fill_kernels()->find_contrasts(places + 1, ids, pixels, step, start, end);
	places[1 + places[0]] = 0;
}

static void check_fill_halo(struct trial *trial)
{
	struct halo_shape halo = {any_float(trial, 0, 200), 100, 150, 70};
	halo.levels = any_float(trial, 0, 128);
	uint32_t *out = trial_buffer(trial, trial->count, sizeof(*out));
	int x = trial_int(trial, 0, 200), y = trial_int(trial, 0, 200);
	fill_kernels()->fill_halo(out, 0xff102030, &halo, x, y, trial->count);
}

static struct gradients any_gradients(struct trial *trial, quad sizes)
{
	struct gradients gradients;
	for (int i = 0; i < 4; i++) {
		gradients.at[i] = trial_int(trial, 0, 15) ? any_float(trial, 0, sizes[i]) : 0;
		gradients.dx[i] = any_float(trial, -sizes[i], sizes[i]) / 100;
		gradients.dy[i] = any_float(trial, -sizes[i], sizes[i]) / 100;
	}
	return gradients;
}

/* Runs that total `trial->count` pixels. Some planes leave every range, as a sliver's can. */
static struct stretch any_stretch(struct trial *trial, struct run *runs, struct face_planes *planes)
{
	struct stretch stretch = {runs, 0, trial_int(trial, 0, 2000)};
	for (int x = trial_int(trial, 0, 2000), left = trial->count; left > 0; stretch.run_count++) {
		struct face_planes *plane = &planes[stretch.run_count];
		float size = trial_int(trial, 0, 7) ? 1 : 1e6f;
		*plane = (struct face_planes){x - 20, stretch.y - 9};
		plane->mapped = any_gradients(trial, (quad){2e5f * size, 2e5f * size, 1});
		plane->shade = any_gradients(trial, (quad){size, size, size});
		plane->body = any_gradients(trial, (quad){size, size, size});
		int count =
			stretch.run_count == MAX_RUNS - 1 ? left : trial_int(trial, 1, min_int(left, 30));
		runs[stretch.run_count] = (struct run){plane, x, count};
		x += count;
		left -= count;
	}
	return stretch;
}

static void check_sweep(struct trial *trial)
{
	struct run runs[MAX_RUNS];
	struct face_planes planes[MAX_RUNS];
	struct stretch stretch = any_stretch(trial, runs, planes);
	int stride = trial->count + FILL_SLACK;
	uint32_t *positions = any_row(trial, trial->count);
	struct sweep_rows rows = {trial_int(trial, 0, 1) ? positions : NULL, .stride = stride};
	rows.values = trial_buffer(trial, 3 * stride, sizeof(*rows.values));
	fill_kernels()->sweep(&rows, trial_int(trial, SWEEP_NOTHING, SWEEP_BODY), &stretch);
	forget_slack(positions, trial->count);
	for (int i = 0; i < 3; i++)
		forget_slack(rows.values + i * stride, trial->count);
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
	{"fill_depth", check_fill_depth},
	{"find_changes", check_find_changes},
	{"find_farthest", check_find_farthest},
	{"find_contrasts", check_find_contrasts},
	{"fill_halo", check_fill_halo},
	{"sweep", check_sweep},
	{"map_linear", check_map_linear},
	{"light", check_light},
	{"reflect", check_reflect},
	{"apply_light", check_apply_light},
	{"polish", check_polish},
	{0},
};
