#include "geometry/ground.h"

#include "pixel/kernels.h"

#define SHADOW_CORNERS 12
#define MOST_SHIFT 4
/* Taken at a time. Whole groups of them are sampled, with one to spare for the kernel. */
#define SHADOW_SAMPLES 128

static vec3s shadow_point(const struct lens *lens, const mat4s *to_view, float x, float z)
{
	struct clip_point point = lens_project(lens, transform_point(to_view, (vec3s){{x, 0, z}}));
	return (vec3s){{point.x + (lens->centre_x - 0.5f) * point.w,
	                point.y + (lens->centre_y - 0.5f) * point.w, point.w}};
}

/* Of a polygon round the shadow's circle; or all the canvas, if that reaches behind the camera. */
static struct rect shadow_bounds(const mat3s *to_screen, struct size canvas)
{
	struct rect bounds = {0};
	for (int i = 0; i < SHADOW_CORNERS; i++) {
		float angle = 2 * GLM_PIf * i / SHADOW_CORNERS, reach = 1 / cosf(GLM_PIf / SHADOW_CORNERS);
		vec3s at =
			glms_mat3_mulv(*to_screen, (vec3s){{reach * cosf(angle), reach * sinf(angle), 1}});
		if (!(at.z > 1e-6f))
			return rect_of_size(canvas);
		bounds = rect_union(bounds,
		                    (struct rect){(int)clamp_float(at.x / at.z, -1, canvas.width),
		                                  (int)clamp_float(at.y / at.z, -1, canvas.height), 2, 2});
	}
	return rect_intersection(bounds, rect_of_size(canvas));
}

static void place_shadow(struct ground *ground, const struct floor_shadow *shadow,
                         const struct lens *lens, const mat4s *view, struct size canvas)
{
	mat4s to_view = glms_mat4_mul(*view, shadow->placement);
	vec3s middle = shadow_point(lens, &to_view, 0, 0);
	mat3s to_screen = {.col = {glms_vec3_sub(shadow_point(lens, &to_view, 1, 0), middle),
	                           glms_vec3_sub(shadow_point(lens, &to_view, 0, 1), middle), middle}};
	if (!(glms_mat3_det(to_screen) > 1e-3f))
		return;
	mat3s to_floor = glms_mat3_inv(to_screen);
	quad *columns[] = {&ground->dx, &ground->dy, &ground->at};
	for (int k = 0; k < 3; k++)
		*columns[k] = (quad){to_floor.raw[k][0], to_floor.raw[k][1], to_floor.raw[k][2]};
	ground->shadow = shadow->texture;
	ground->shadow_bounds = shadow_bounds(&to_screen, canvas);
	while (ground->shift < MOST_SHIFT &&
	       shadow->texture->levels->width << (ground->shift + 1) <= ground->shadow_bounds.width)
		ground->shift++;
}

struct ground ground_for(const struct render_params *params, const struct lens *lens,
                         const mat4s *view, struct size canvas)
{
	const struct halo *halo = &params->halo;
	float width = (float)canvas.width, height = (float)canvas.height;
	struct ground ground = {params->background, {0, 0, 1, 1}};
	if (halo->levels > 0)
		ground.halo =
			(struct halo_shape){halo->x * width, halo->y * height, halo->half_width * width,
		                        halo->half_height * height, halo->levels};
	if (params->shadow.texture)
		place_shadow(&ground, &params->shadow, lens, view, canvas);
	return ground;
}

struct columns {
	int start, end;
};

/* Of the columns within `reach` of `middle`, those that lie among the others. */
static struct columns chord(float middle, float reach, struct columns within)
{
	int start = (int)clamp_float(middle - reach, within.start, within.end);
	return (struct columns){start, (int)clamp_float(middle + reach, start, within.end)};
}

static struct columns shadow_chord(const struct ground *ground, int y, struct columns within)
{
	struct rect bounds = ground->shadow_bounds;
	if (y < bounds.y || y >= rect_bottom(bounds))
		return (struct columns){within.end, within.end};
	/* In the circle, a xx + 2 b x + c is negative. */
	quad at = ground->at + ground->dy * (float)y, signs = {1, 1, -1};
	float a = quad_dot(ground->dx * signs, ground->dx), b = quad_dot(ground->dx * signs, at);
	float c = quad_dot(at * signs, at);
	if (!(a > 0))
		return within;
	/* Whole vectors then lie between two samples. */
	struct columns all = chord(-b / a, sqrtf(max_float(b * b - a * c, 0)) / a,
	                           (struct columns){bounds.x, rect_right(bounds)});
	int start = clamp_int(all.start & -FILL_SLACK, within.start, within.end);
	return (struct columns){start, clamp_int(all.end, start, within.end)};
}

static void paint_lit(const struct ground *ground, uint32_t *out, int x, int y, int count)
{
	if (count <= 0)
		return;
	const struct halo_shape *halo = &ground->halo;
	struct columns lit = {x + count, x + count};
	float down = ((float)y - halo->y) / halo->half_height;
	if (halo->levels > 0 && fabsf(down) < 1)
		lit = chord(halo->x, halo->half_width * sqrtf(1 - down * down),
		            (struct columns){x, x + count});
	if (lit.start > x)
		pixel_kernels()->fill(out, ground->color, lit.start - x);
	if (lit.start < lit.end)
		fill_kernels()->fill_ground(out + (lit.start - x), ground->color, halo, NULL, lit.start, y,
		                            lit.end - lit.start);
	if (lit.end < x + count)
		pixel_kernels()->fill(out + (lit.end - x), ground->color, x + count - lit.end);
}

/* The texture's edges are clear, and stand for all that lies beyond them or behind the camera. */
static void sample_shadow(const struct ground *ground, uint32_t *samples, int first, int y,
                          int count)
{
	uint32_t positions[SHADOW_SAMPLES];
	const quad at = ground->at + ground->dy * (float)y,
			   step = ground->dx * (float)(1 << ground->shift);
	for (int i = 0; i < count; i++) {
		float along = (float)(first + i),
			  scale = 0x1p15f / max_float(at[2] + step[2] * along, 1e-20f);
		positions[i] = texture_position(
			(int)clamp_float((at[0] + step[0] * along) * scale + 0x1p15f, 0, 0xffff),
			(int)clamp_float((at[1] + step[1] * along) * scale + 0x1p15f, 0, 0xffff));
	}
	texture_sample(ground->shadow, FILTER_BILINEAR, samples, positions, NULL, count);
}

static void paint_shaded(const struct ground *ground, uint32_t *out, int x, int y, int count)
{
	uint32_t samples[SHADOW_SAMPLES + FILL_SLACK];
	const struct shadow_samples shadow = {samples, ground->shift};
	for (int taken; count > 0; out += taken, x += taken, count -= taken) {
		int first = x >> shadow.shift;
		taken = min_int(count, ((first + SHADOW_SAMPLES - 1) << shadow.shift) - x);
		sample_shadow(ground, samples, first, y,
		              (int)align_up(((x + taken - 1) >> shadow.shift) - first + 2, LOD_GROUP));
		fill_kernels()->fill_ground(out, ground->color, &ground->halo, &shadow, x, y, taken);
	}
}

void ground_paint(const struct ground *ground, uint32_t *out, int x, int y, int count,
                  bool with_shadow)
{
	struct columns shaded = {x + count, x + count};
	if (with_shadow)
		shaded = shadow_chord(ground, y, (struct columns){x, x + count});
	paint_lit(ground, out, x, y, shaded.start - x);
	if (shaded.start < shaded.end)
		paint_shaded(ground, out + (shaded.start - x), shaded.start, y, shaded.end - shaded.start);
	paint_lit(ground, out + (shaded.end - x), shaded.end, y, x + count - shaded.end);
}
