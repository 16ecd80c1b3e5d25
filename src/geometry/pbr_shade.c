#include "geometry/pbr_shade.h"

#include <string.h>

#include "geometry/solid.h"
#include "pixel/srgb.h"

void pbr_shader_init(struct pbr_shader *shader, const struct block *block, struct scratch *scratch)
{
	*shader = (struct pbr_shader){block};
	shader->points = scratch_take(scratch, sizeof(*shader->points));
	shader->runs = scratch_take(scratch, PBR_CHUNK * sizeof(*shader->runs));
	shader->spans = scratch_take(scratch, PBR_CHUNK * sizeof(*shader->spans));
}

/* Of the texels in a square of the vertices' texture coordinates. */
static float texel_density(const struct pbr_map *map)
{
	const float(*m)[3] = map->sampler.transform;
	return fabsf(m[0][0] * m[1][1] - m[0][1] * m[1][0]) * map->texture->levels->width *
	       map->texture->levels->height;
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
	const struct pbr_map *main_map = pbr_main_map(pbr);
	shader->batch = batch;
	struct pbr_job *job = &shader->job;
	*job = (struct pbr_job){
		.material = pbr,
		.alpha = pbr->factors.alpha,
		.has_body = material->solid || material->vertex_colors,
		.has_maps = main_map,
		.has_tangents = pbr->maps[MAP_NORMAL].texture,
		.has_slopes = material->slopes,
		.translucent = batch->translucent,
		.filter = renderer->params.filter,
		.environment = renderer->params.environment,
		.exposure = renderer->params.exposure,
	};
	color_to_linear(job->color, material->color);
	find_eye(job, renderer, batch->pose);
	for (int kind = 0; main_map && kind < MAP_COUNT; kind++) {
		if (!pbr->maps[kind].texture)
			continue;
		const struct surface *size = main_map->texture->levels;
		job->has_second_uv |= pbr->maps[kind].sampler.second_uv;
		job->level_offsets[kind] =
			log2f(max_float(texel_density(&pbr->maps[kind]), 1) / size->width / size->height) / 2;
		/* Nobody sees the finest grain of these, and a smaller level is far kinder to the cache. */
		job->level_offsets[kind] +=
			kind == MAP_METAL_ROUGHNESS || kind == MAP_OCCLUSION ? 0.75f : 0;
	}
}

/* Replaces the points of a solid by its colours. A cubic stands in for the sRGB curve. */
static void carve(struct pbr_points *points, const struct solid *solid, int count)
{
	solid_sample(solid, points->pixels, points->color[0], points->color[1], points->color[2],
	             count);
	for (int i = 0; i < count; i++) {
		for (int k = 0; k < 3; k++) {
			float value = color_channel(points->pixels[i], 2 - k) / 255.0f;
			points->color[k][i] = value * value * (0.7f + 0.3f * value);
		}
		points->color[3][i] = 1;
	}
}

static void paint(const struct pbr_shader *shader, const struct pbr_run *runs, int run_count,
                  int count)
{
	pbr_kernels()->sweep(shader->points, &shader->job, runs, run_count);
	if (shader->batch->material->solid)
		carve(shader->points, shader->batch->material->solid, count);
	pbr_kernels()->paint(shader->points, &shader->job, count);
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
	for (const struct pbr_span *span = shader->spans; span < shader->spans + shader->span_count;
	     span++)
		to = mempcpy(to, shader->block->pixels + span->at, span->count * sizeof(*to));
}

static void cue_depth(const struct pbr_shader *shader, const struct pbr_span *span)
{
	const struct renderer *renderer = shader->block->renderer;
	const struct pose *pose = shader->batch->pose;
	uint32_t *pixels = shader->block->pixels;
	for (ptrdiff_t at = span->at; at < span->at + span->count; at++) {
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
	paint(shader, shader->runs, shader->run_count, shader->count);
	if (shader->job.translucent)
		prepare_blending(shader);
	pbr_kernels()->shade(shader->points, &shader->job, shader->count);
	const uint32_t *from = shader->points->pixels;
	for (const struct pbr_span *span = shader->spans; span < shader->spans + shader->span_count;
	     span++) {
		memcpy(shader->block->pixels + span->at, from, span->count * sizeof(*from));
		from += span->count;
		if ((instance->depth_cue > 0 || instance->depth_colors) && !shader->job.translucent)
			cue_depth(shader, span);
	}
	shader->count = shader->run_count = shader->span_count = 0;
}

void pbr_shader_add(struct pbr_shader *shader, const struct pbr_run *first,
                    const struct pbr_run *end)
{
	for (int x = first->x; first < end;) {
		int start = x, limit = x + PBR_CHUNK - shader->count, y = first->y;
		struct pbr_run *out = shader->runs + shader->run_count;
		while (first < end && x < limit) {
			int right = first->x + first->count, stop = min_int(right, limit);
			*out++ = (struct pbr_run){first->planes, x, y, stop - x};
			first += stop == right;
			x = stop;
		}
		shader->run_count = (int)(out - shader->runs);
		shader->spans[shader->span_count++] =
			(struct pbr_span){depth_buffer_offset(&shader->block->buffer, start, y), x - start};
		if ((shader->count += x - start) == PBR_CHUNK)
			pbr_shader_flush(shader);
	}
}

void pbr_shader_find_alphas(struct pbr_shader *shader, uint32_t *out, struct facet *facet, int x,
                            int y, int count)
{
	if (shader->batch != facet->batch)
		pbr_shader_begin(shader, facet->batch);
	for (int done = 0; done < count; done += PBR_CHUNK) {
		struct pbr_run run = {facet_pbr_planes(facet), x + done, y,
		                      min_int(count - done, PBR_CHUNK)};
		paint(shader, &run, 1, run.count);
		for (int i = 0; i < run.count; i++)
			out[done + i] = (uint32_t)(255 * shader->points->color[3][i] + 0.5f) << 24;
	}
}
