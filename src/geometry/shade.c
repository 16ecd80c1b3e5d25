#include "geometry/shade.h"

#include <string.h>

#include "geometry/facet.h"
#include "geometry/lighting/studio.h"
#include "geometry/mappers.h"
#include "geometry/solid.h"
#include "pixel/dither.h"
#include "pixel/kernels.h"

/* A stretch on its way through the shader. */
struct job {
	const struct shader *shader;
	const struct stretch *stretch;
	const struct renderer *renderer;
	const struct pose *pose;
	const struct material *material;
	int x, count;
	/* Textures are sampled in whole groups of the canvas, from this many pixels before `x`. */
	int lead, sample_count;
	enum texture_filter filter;
};

void shader_init(struct shader *shader, const struct block *block, struct scratch *scratch)
{
	size_t length = align_up(block->buffer.stride + LOD_GROUP, 16);
	size_t row_bytes = length * sizeof(float);
	*shader = (struct shader){block, (ptrdiff_t)length};
	shader->positions = scratch_take(scratch, row_bytes);
	shader->colors = scratch_take(scratch, row_bytes);
	shader->spare = scratch_take(scratch, row_bytes);
	shader->pixel_levels = scratch_take(scratch, row_bytes);
	shader->changes = scratch_take(scratch, (length + ID_SLACK) * sizeof(int));
	shader->levels = scratch_take(scratch, length / LOD_GROUP * sizeof(*shader->levels));
	shader->light = scratch_take(scratch, length * sizeof(*shader->light));
	shader->bytes = scratch_take(scratch, 2 * length);
	shader->lit = scratch_take(scratch, 2 * row_bytes);
	shader->normals = scratch_take(scratch, 3 * row_bytes);
	shader->to_eye_x = scratch_take(scratch, row_bytes);
	shader->to_eye_y = scratch_take(scratch, row_bytes);
	shader->bodies = scratch_take(scratch, BODY_Q * row_bytes);

	const struct lens *lens = &block->renderer->lens;
	float step = lens_eye_step(lens), first = block->buffer.area.x + 0.5f - lens->centre_x;
	for (int i = 0; i < (int)length; i++)
		shader->to_eye_x[i] = (first + (float)i) * step;
}

static void fill_floats(float *row, float value, int count)
{
	uint32_t bits;
	memcpy(&bits, &value, sizeof(bits));
	pixel_kernels()->fill((void *)row, bits, count);
}

/* Each group takes the finer level of the pixels at its ends, so that outlines stay sharp. */
static void choose_levels(const struct job *job)
{
	const float *levels = job->shader->pixel_levels;
	int16_t *level = job->shader->levels;
	for (int start = -job->lead, last = job->count - 1; start <= last; start += LOD_GROUP)
		*level++ = (int16_t)(LOD_ONE * min_float(levels[max_int(start, 0)],
		                                         levels[min_int(start + LOD_GROUP - 1, last)]));
}

/* Fills the rows of texture positions, and of light or normals. */
static void sweep(const struct job *job)
{
	const struct shader *shader = job->shader;
	const struct block *block = shader->block;
	const struct mapper mapper = job->renderer->params.mapper;
	bool mapped = material_is_mapped(job->material), exact = mapper.mapping == MAPPING_EXACT;
	bool has_normals = job->pose->shading >= SHADING_PIXEL,
		 has_levels = job->filter == FILTER_MIPMAP;
	uint32_t *positions = shader->positions + job->lead;
	struct sweep_rows rows = {
		.positions = has_levels || (mapped && exact) ? positions : NULL,
		.levels = has_levels ? shader->pixel_levels : NULL,
		.shades = has_normals ? shader->normals : shader->lit,
		.stride = shader->stride,
		.has_normals = has_normals,
	};
	if (has_levels)
		material_classic_texels(job->material, rows.texels);
	fill_kernels()->sweep(&rows, block->planes, job->stretch);
	if (mapped && block->positions)
		memcpy(positions, block->positions + (job->stretch->ids - block->buffer.ids),
		       job->count * sizeof(*positions));
	else if (mapped && !exact)
		map_stretch(positions, block, job->stretch, shader->changes);
	if (has_levels)
		choose_levels(job);
}

/* The levels of detail for one of the material's textures, or NULL if the filter needs none. */
static const uint8_t *levels_for(const struct job *job, const struct texture *texture)
{
	if (job->filter != FILTER_MIPMAP)
		return NULL;
	int finer =
		(texture->level_count - material_main_texture(job->material)->level_count) * LOD_ONE;
	uint8_t *lods = job->shader->bytes + job->shader->stride;
	for (int group = 0; group < job->sample_count / LOD_GROUP; group++)
		lods[group] = clamp_int(job->shader->levels[group] + finer, 0, UINT8_MAX);
	return lods;
}

/* Returns where in `row` the stretch's own texels start. */
static uint32_t *sample(const struct job *job, const struct texture *texture, uint32_t *row)
{
	texture_sample(texture, job->filter, row, job->shader->positions, levels_for(job, texture),
	               job->sample_count);
	return row + job->lead;
}

static void multiply_each(uint32_t *colors, const uint32_t *factors, int count)
{
	uint8_t *restrict bytes = (uint8_t *)colors;
	const uint8_t *restrict by = (const uint8_t *)factors;
	for (int i = 0; i < 4 * count; i++)
		bytes[i] = (uint16_t)(bytes[i] * by[i] + 255) >> 8;
}

static void multiply_all(const struct job *job, uint32_t *colors, uint32_t factor)
{
	if (factor == COLOR_WHITE)
		return;
	pixel_kernels()->fill(job->shader->spare, factor, job->count);
	multiply_each(colors, job->shader->spare, job->count);
}

/* What is left of a cut-out is solid, even where filtering has mixed in some of a hole. */
static void make_opaque(uint32_t *colors, int count)
{
	for (int i = 0; i < count; i++) {
		if (color_alpha(colors[i]) == 255)
			continue;
		int gain_q8 = (255 << 8) / max_int(color_alpha(colors[i]), 1);
		colors[i] = color_pack(255, min_int(color_red(colors[i]) * gain_q8 >> 8, 255),
		                       min_int(color_green(colors[i]) * gain_q8 >> 8, 255),
		                       min_int(color_blue(colors[i]) * gain_q8 >> 8, 255));
	}
}

/*
 * Keeps positions half a texel inside the picture, in the coarser of the levels that are blended.
 */
static void clamp_positions(const struct job *job)
{
	const struct texture *texture = job->material->texture;
	const uint8_t *lods = levels_for(job, texture);
	for (int group = 0; group < job->sample_count / LOD_GROUP; group++) {
		const struct surface *level =
			&texture
				 ->levels[lods ? min_int(divide_up(lods[group], LOD_ONE), texture->level_count - 1)
		                       : 0];
		int across = 0x7fff / level->width, down = 0x7fff / level->height;
		uint32_t *positions = job->shader->positions + group * LOD_GROUP;
		for (int i = 0; i < LOD_GROUP; i++)
			positions[i] =
				texture_position(clamp_int((int)(positions[i] & 0xffff), across, 0xffff - across),
			                     clamp_int((int)(positions[i] >> 16), down, 0xffff - down));
	}
}

static uint32_t *texture_colors(const struct job *job)
{
	if (job->material->clamps && job->filter != FILTER_NEAREST)
		clamp_positions(job);
	uint32_t *colors = sample(job, job->material->texture, job->shader->colors);
	if (job->material->alpha == TEXELS_DECAL) {
		pixel_kernels()->fill(job->shader->spare, job->material->color, job->count);
		pixel_kernels()->over(colors, colors, job->shader->spare, 255, job->count);
	} else if (job->material->alpha == TEXELS_CUTOUT) {
		make_opaque(colors, job->count);
	}
	return colors;
}

static void body_colors(const struct job *job, uint32_t *restrict out)
{
	const struct shader *shader = job->shader;
	float *restrict x = shader->bodies, *restrict y = x + shader->stride;
	float *restrict z = y + shader->stride;
	int count = job->count;
	fill_kernels()->sweep_body(x, shader->stride, shader->block->bodies, job->stretch);
	if (job->material->solid)
		solid_sample(job->material->solid, out, x, y, z, count);
	else
		for (int i = 0; i < count; i++)
			out[i] = color_pack(255, (int)clamp_float(x[i] + 0.5f, 0, 255),
			                    (int)clamp_float(y[i] + 0.5f, 0, 255),
			                    (int)clamp_float(z[i] + 0.5f, 0, 255));
}

static void color_by_depth(const struct job *job, uint32_t *colors)
{
	const struct ramp *ramp = job->pose->instance->depth_colors;
	const struct depth_buffer *buffer = &job->shader->block->buffer;
	const int32_t *depths = buffer->depths + depth_buffer_offset(buffer, job->x, job->stretch->y);
	for (int i = 0; ramp && i < job->count; i++)
		colors[i] = renderer_depth_color(job->renderer, ramp, colors[i], (float)depths[i]);
}

/* The surface's own colours, which are still to be multiplied by `material_tint`. */
static uint32_t *surface_colors(const struct job *job)
{
	const struct material *material = job->material;
	bool has_body = material->solid || material->vertex_colors;
	uint32_t *colors = job->shader->colors;
	if (material->texture) {
		colors = texture_colors(job);
		if (has_body) {
			body_colors(job, job->shader->spare);
			multiply_each(colors, job->shader->spare, job->count);
		}
	} else if (has_body) {
		body_colors(job, colors);
	} else {
		pixel_kernels()->fill(colors, COLOR_WHITE, job->count);
	}
	color_by_depth(job, colors);
	return colors;
}

static uint32_t material_tint(const struct material *material)
{
	return material->alpha == TEXELS_DECAL ? COLOR_WHITE : material->color;
}

static struct surface_rows surface_points(const struct job *job)
{
	const struct shader *shader = job->shader;
	const struct lens *lens = &job->renderer->lens;
	if (job->material->slopes)
		fill_kernels()->bump(shader->normals, shader->stride,
		                     sample(job, job->material->slopes, shader->spare),
		                     job->material->bump_depth, shader->block->planes, job->stretch);
	fill_floats(shader->to_eye_y, (lens->centre_y - 0.5f - job->stretch->y) * lens_eye_step(lens),
	            job->count + FILL_SLACK);
	return (struct surface_rows){
		{shader->normals, shader->normals + shader->stride, shader->normals + 2 * shader->stride},
		{shader->to_eye_x + (job->x - shader->block->buffer.area.x), shader->to_eye_y},
	};
}

static void find_light(const struct job *job)
{
	float *diffuse = job->shader->lit, *gloss = diffuse + job->shader->stride;
	if (job->pose->shading == SHADING_PIXEL) {
		struct surface_rows points = surface_points(job);
		fill_kernels()->light(diffuse, gloss, &points, &job->renderer->rig,
		                      (struct sheen){job->material->gloss, job->material->shininess},
		                      job->count);
	}
}

/* Leaves the positions of reflections in the shader's row. */
static void reflect(const struct job *job)
{
	struct surface_rows points = surface_points(job);
	fill_kernels()->reflect(job->shader->positions, &points, job->count);
}

static bool is_lit(const struct job *job)
{
	return job->pose->shading != SHADING_UNLIT && job->pose->shading != SHADING_MIRROR;
}

static void mirror_colors(const struct job *job, uint32_t *out)
{
	const struct shader *shader = job->shader;
	reflect(job);
	/* The kernels are slow on what does not fill a vector. */
	texture_sample(job->material->sphere_map,
	               job->renderer->params.filter == FILTER_NEAREST ? FILTER_NEAREST
	                                                              : FILTER_BILINEAR,
	               shader->colors, shader->positions, NULL, (int)align_up(job->count, FILL_SLACK));
	fill_kernels()->polish(out, shader->colors, job->material->color, job->count);
	color_by_depth(job, out);
}

static uint32_t *unlit_colors(const struct job *job)
{
	if (job->pose->shading == SHADING_MIRROR) {
		mirror_colors(job, job->shader->colors);
		return job->shader->colors;
	}
	uint32_t *colors = surface_colors(job);
	multiply_all(job, colors, material_tint(job->material));
	return colors;
}

static float clarity_at(const struct job *job, int i)
{
	const struct depth_buffer *buffer = &job->shader->block->buffer;
	int32_t depth = buffer->depths[depth_buffer_offset(buffer, job->x + i, job->stretch->y)];
	return pose_clarity(job->renderer, job->pose,
	                    lens_distance(&job->renderer->lens, (float)depth));
}

static void shade_colors(const struct job *job, uint32_t *out)
{
	const struct shader *shader = job->shader;
	if (is_lit(job)) {
		struct tint tint = studio_tint(material_tint(job->material));
		find_light(job);
		fill_kernels()->apply_light(out, surface_colors(job), shader->lit,
		                            shader->lit + shader->stride, &tint, job->count);
	} else if (job->pose->shading == SHADING_MIRROR) {
		mirror_colors(job, out);
	} else {
		memcpy(out, unlit_colors(job), job->count * sizeof(*out));
	}
	if (job->pose->instance->depth_cue > 0) {
		for (int i = 0; i < job->count; i++)
			shader->bytes[i] = (uint8_t)(255 * clarity_at(job, i));
		pixel_kernels()->fill(shader->spare, job->renderer->background, job->count);
		pixel_kernels()->mix_each(out, shader->spare, out, shader->bytes, job->count);
	}
}

/* Straight from a texture's indices where nothing else colours the surface. */
static uint8_t *surface_indices(const struct job *job, const uint8_t *dither)
{
	const struct material *material = job->material;
	const struct shader *shader = job->shader;
	bool plain = material->color == COLOR_WHITE && material->alpha == TEXELS_OPAQUE &&
	             !material->solid && !material->vertex_colors && !job->pose->instance->depth_colors;
	if (plain && job->pose->shading == SHADING_MIRROR) {
		reflect(job);
		texture_sample_indices(material->sphere_map, shader->bytes, shader->positions, NULL,
		                       job->count);
	} else if (plain && material->texture && material->texture->indices &&
	           job->renderer->params.filter == FILTER_NEAREST) {
		texture_sample_indices(material->texture, shader->bytes, shader->positions + job->lead,
		                       NULL, job->count);
	} else {
		palette_map(job->renderer->params.palette, shader->bytes, unlit_colors(job), dither,
		            job->count);
	}
	return shader->bytes;
}

static void shade_indices(const struct job *job, uint32_t *out)
{
	const struct shader *shader = job->shader;
	const struct render_params *params = &job->renderer->params;
	const uint8_t *dither = params->dither ? dither_at(job->x, job->stretch->y) : dither_none;
	float *diffuse = shader->lit, *gloss = diffuse + shader->stride;
	bool fades = job->pose->instance->depth_cue > 0;
	if (is_lit(job)) {
		find_light(job);
	} else if (fades) {
		fill_floats(diffuse, 1, job->count);
		fill_floats(gloss, 0, job->count);
	}
	uint8_t *indices = surface_indices(job, dither);
	if (is_lit(job) || fades) {
		for (int i = 0; i < job->count; i++) {
			float clarity = fades ? clarity_at(job, i) : 1;
			shader->light[i] = studio_light_value(diffuse[i] * clarity, gloss[i] * clarity);
		}
		palette_shade(params->palette, indices, indices, shader->light, dither, job->count);
	}
	for (int i = 0; i < job->count; i++)
		out[i] = indices[i];
}

void shade_stretch(const struct shader *shader, uint32_t *out, const struct stretch *stretch)
{
	const struct batch *batch = batch_of_id(shader->block->renderer, *stretch->ids);
	int x = stretch->x, count = stretch->count, lead = x % LOD_GROUP;
	struct job job = {shader,
	                  stretch,
	                  shader->block->renderer,
	                  batch->pose,
	                  batch->material,
	                  x,
	                  count,
	                  lead,
	                  (int)align_up(lead + count, LOD_GROUP),
	                  material_filter(batch->material, shader->block->renderer->params.filter)};
	sweep(&job);
	if (shader->block->output == BLOCK_COLORS)
		shade_colors(&job, out);
	else if (shader->block->output == BLOCK_INDICES)
		shade_indices(&job, out);
	else
		memcpy(out, shader->positions + lead, count * sizeof(*out));
}
