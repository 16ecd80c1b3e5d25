#include "geometry/pbr_shade.h"

#include <string.h>

#include "geometry/solid.h"
#include "pixel/srgb.h"

void pbr_shader_init(struct pbr_shader *shader, const struct block *block, struct scratch *scratch)
{
	*shader = (struct pbr_shader){block};
	shader->points = scratch_take(scratch, sizeof(*shader->points));
	shader->stretches = scratch_take(scratch, PBR_CHUNK * sizeof(*shader->stretches));
}

static void find_eye(struct pbr_job *job, const struct renderer *renderer, const struct pose *pose)
{
	const struct lens *lens = &renderer->lens;
	mat4s turn = pose_view_to_light(renderer, pose);
	float step = lens_eye_step(lens);
	vec3s first = transform_direction(
		&turn, (vec3s){{(0.5f - lens->centre_x) * step, (lens->centre_y - 0.5f) * step, 1}});
	for (int k = 0; k < 3; k++) {
		job->eye_at[k] = first.raw[k];
		job->eye_dx[k] = turn.raw[0][k] * step;
		job->eye_dy[k] = turn.raw[1][k] * -step;
	}
}

void pbr_shader_begin(struct pbr_shader *shader, const struct batch *batch)
{
	const struct renderer *renderer = shader->block->renderer;
	const struct material *material = batch->material;
	const struct pbr_material *pbr = &material->pbr;
	shader->batch = batch;
	struct pbr_job *job = &shader->job;
	*job = (struct pbr_job){
		.material = pbr,
		.alpha = pbr->factors.alpha,
		.has_body = material->solid || material->vertex_colors,
		.planes = shader->block->planes,
		.bodies = shader->block->bodies,
		.has_slopes = material->slopes,
		.translucent = batch->translucent,
		.needs_alpha = batch->translucent || batch->cutoff > 0,
		.environment = renderer->params.environment,
		.exposure = renderer->params.exposure,
	};
	color_to_linear(job->color, material->color);
	find_eye(job, renderer, batch->pose);
	pbr_job_find_layouts(job, renderer->params.filter);
}

/* Replaces the points of a solid by its colours. A cubic stands in for the sRGB curve. */
static void carve(struct pbr_points *points, const struct solid *solid, int count)
{
	solid_sample(solid, points->pixels, points->body[0], points->body[1], points->body[2], count);
	for (int i = 0; i < count; i++) {
		for (int k = 0; k < 3; k++) {
			float value = color_channel(points->pixels[i], 2 - k) / 255.0f;
			points->body[k][i] = value * value * (0.7f + 0.3f * value);
		}
	}
}

static void paint(const struct pbr_shader *shader, const struct stretch *stretches,
                  int stretch_count, int count)
{
	pbr_kernels()->sweep(shader->points, &shader->job, stretches, stretch_count);
	if (shader->batch->material->solid)
		carve(shader->points, shader->batch->material->solid, count);
	pbr_kernels()->paint(shader->points, &shader->job, count);
}

static ptrdiff_t place_of(const struct pbr_shader *shader, const struct stretch *stretch)
{
	return stretch->ids - shader->block->buffer.ids;
}

/* Sets the row of alpha to how much each pixel covers, and the pixels to what lies behind. */
static void prepare_blending(const struct pbr_shader *shader)
{
	struct pbr_points *points = shader->points;
	bool blended = shader->job.material->flags & MATERIAL_BLENDED;
	float opacity = pose_opacity(shader->batch->pose);
	for (int i = 0; i < shader->count; i++)
		points->color[3][i] = blended ? points->color[3][i] * opacity : opacity;
	uint32_t *to = points->pixels;
	for (const struct stretch *at = shader->stretches;
	     at < shader->stretches + shader->stretch_count; at++)
		to = mempcpy(to, shader->block->pixels + place_of(shader, at), at->count * sizeof(*to));
}

static void cue_depth(const struct pbr_shader *shader, ptrdiff_t start, int count)
{
	const struct renderer *renderer = shader->block->renderer;
	const struct pose *pose = shader->batch->pose;
	uint32_t *pixels = shader->block->pixels;
	for (ptrdiff_t at = start; at < start + count; at++) {
		float depth = (float)shader->block->buffer.depths[at];
		if (pose->instance->depth_colors)
			pixels[at] =
				renderer_depth_color(renderer, pose->instance->depth_colors, pixels[at], depth);
		float clarity = pose_clarity(renderer, pose, lens_distance(&renderer->lens, depth));
		pixels[at] = color_mix(renderer->background, pixels[at], (int)(256 * clarity));
	}
}

void pbr_shader_flush(struct pbr_shader *shader)
{
	if (shader->count == 0)
		return;
	const struct instance *instance = shader->batch->pose->instance;
	paint(shader, shader->stretches, shader->stretch_count, shader->count);
	if (shader->job.translucent)
		prepare_blending(shader);
	pbr_kernels()->shade(shader->points, &shader->job, shader->count);
	const uint32_t *from = shader->points->pixels;
	for (const struct stretch *at = shader->stretches;
	     at < shader->stretches + shader->stretch_count; at++) {
		memcpy(shader->block->pixels + place_of(shader, at), from, at->count * sizeof(*from));
		from += at->count;
		if ((instance->depth_cue > 0 || instance->depth_colors) && !shader->job.translucent)
			cue_depth(shader, place_of(shader, at), at->count);
	}
	shader->count = shader->stretch_count = 0;
}

/* Cuts up to `most` pixels off the front of a stretch. */
static struct stretch take_front(struct stretch *rest, int most)
{
	struct stretch front = {rest->ids, rest->x, rest->y, min_int(rest->count, most)};
	*rest = (struct stretch){rest->ids + front.count, rest->x + front.count, rest->y,
	                         rest->count - front.count};
	return front;
}

void pbr_shader_add(struct pbr_shader *shader, struct stretch stretch)
{
	while (stretch.count > 0) {
		struct stretch front = take_front(&stretch, PBR_CHUNK - shader->count);
		shader->stretches[shader->stretch_count++] = front;
		if ((shader->count += front.count) == PBR_CHUNK)
			pbr_shader_flush(shader);
	}
}

void pbr_shader_find_alphas(struct pbr_shader *shader, uint32_t *out, struct stretch stretch)
{
	while (stretch.count > 0) {
		struct stretch front = take_front(&stretch, PBR_CHUNK);
		paint(shader, &front, 1, front.count);
		for (int i = 0; i < front.count; i++)
			*out++ = (uint32_t)(255 * shader->points->color[3][i] + 0.5f) << 24;
	}
}
