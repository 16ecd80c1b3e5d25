#include "scenes/effects/stamps.h"

#include "pixel/kernels.h"

/* Beads on a curve that keeps changing, each a small spot of the texture. */
static void place_beads(struct stamps *stamps, const struct motion *motion)
{
	float turn = cycle(motion, 0.11), breath = cycle(motion, 0.37), drift = cycle(motion, 0.03);
	stamps->count = MAX_STAMPS;
	for (int i = 0; i < MAX_STAMPS; i++) {
		float share = (float)i / MAX_STAMPS, swing = sin_turns(breath + 3 * share);
		float reach = 0.26f + 0.17f * swing, radius = 0.013f + 0.005f * swing;
		stamps->list[i] = (struct stamp){
			.x = reach * cos_turns(turn + share),
			.y = reach * sin_turns(turn + share),
			.half_width = radius,
			.half_height = radius,
			.u = drift + share,
			.v = share,
			.half_u = 0.02f,
			.half_v = 0.02f,
		};
	}
}

struct stamps stamps_at(const struct skin *skin, const struct motion *motion, struct size canvas)
{
	float unit = (float)min_int(canvas.width, canvas.height), aspect = skin->loaded.aspect;
	float half_width = 0.5f * (float)canvas.width / unit,
		  half_height = 0.5f * (float)canvas.height / unit;
	float zoom = skin->config->zoom;
	struct stamps stamps = {&skin->paint, skin->loaded.opaque, 255, 1};
	struct stamp *only = &stamps.list[0];
	*only = (struct stamp){0.07f * sway(motion, 0.11), 0.05f * sway(motion, 0.17), .u = 0.5f,
	                       .v = 0.5f};

	if (skin->config->texture.pattern) {
		place_beads(&stamps, motion);
		for (int i = 0; i < stamps.count; i++)
			stamps.list[i].half_width = stamps.list[i].half_height *= zoom;
	} else if (stamps.discs) {
		only->half_width = only->half_height = 0.3f * zoom;
		only->half_u = 0.49f * min_float(1 / aspect, 1);
		only->half_v = 0.49f * min_float(aspect, 1);
	} else {
		only->half_height = 0.5f * zoom * min_float(half_height, half_width / aspect);
		only->half_width = only->half_height * aspect;
		only->half_u = only->half_v = 0.5f;
	}
	return stamps;
}

/* A stamp in pixels. */
struct imprint {
	struct rect area;
	float x, y, half_width, half_height;
	const struct stamp *stamp;
};

static struct imprint imprint_of(const struct stamp *stamp, struct size canvas, struct rect clip)
{
	float unit = (float)min_int(canvas.width, canvas.height);
	struct imprint imprint = {{0},
	                          0.5f * (float)canvas.width + stamp->x * unit,
	                          0.5f * (float)canvas.height + stamp->y * unit,
	                          stamp->half_width * unit,
	                          stamp->half_height * unit,
	                          stamp};
	struct rect area = {(int)lroundf(imprint.x - imprint.half_width),
	                    (int)lroundf(imprint.y - imprint.half_height)};
	area.width = (int)lroundf(imprint.x + imprint.half_width) - area.x;
	area.height = (int)lroundf(imprint.y + imprint.half_height) - area.y;
	imprint.area = rect_intersection(area, clip);
	return imprint;
}

/* Where up to SPAN_PIXELS pixels from (x, y) look, and their colours, clear outside the stamp. */
static void sample_span(const struct stamps *stamps, const struct imprint *imprint, int x, int y,
                        int count, uint32_t *positions, uint32_t *colors)
{
	const struct stamp *stamp = imprint->stamp;
	const struct texture *texture = stamps->paint->texture;
	float period = texture->wrap == TEXTURE_MIRROR ? 0x1p15f : 0x1p16f;
	float down = ((float)y + 0.5f - imprint->y) / imprint->half_height;
	uint32_t v = (uint32_t)(int)(period * (stamp->v + down * stamp->half_v));
	uint8_t coverage[SPAN_PIXELS], lods[SPAN_PIXELS / LOD_GROUP];
	for (int i = 0; i < count; i++) {
		float across = ((float)(x + i) + 0.5f - imprint->x) * (1 / imprint->half_width);
		positions[i] =
			texture_position((uint32_t)(int)(period * (stamp->u + across * stamp->half_u)), v);
		coverage[i] =
			(uint8_t)(int)(255 * clamp_float((1 - across * across - down * down) * 7, 0, 1));
	}
	float texels_per_pixel = stamp->half_u * (float)texture->levels[0].width / imprint->half_width;
	memset(lods, level_of_detail(texels_per_pixel, 0, 0, 0), sizeof(lods));

	texture_sample(texture, stamps->paint->filter, colors, positions, lods, count);
	static const uint32_t clear[SPAN_PIXELS];
	if (stamps->discs)
		pixel_kernels()->mix_each(colors, clear, colors, coverage, count);
}

static void stamp_rows(const struct stamps *stamps, struct size canvas, struct rect clip,
                       const struct tile *tile, const struct index_tile *index_tile)
{
	uint32_t positions[SPAN_PIXELS], colors[SPAN_PIXELS];
	uint8_t indices[SPAN_PIXELS];
	for (int n = 0; n < stamps->count; n++) {
		struct imprint imprint = imprint_of(&stamps->list[n], canvas, clip);
		for (int y = imprint.area.y; y < rect_bottom(imprint.area); y++) {
			for (int x = imprint.area.x; x < rect_right(imprint.area); x += SPAN_PIXELS) {
				int count = min_int(SPAN_PIXELS, rect_right(imprint.area) - x);
				sample_span(stamps, &imprint, x, y, count, positions, colors);
				if (tile) {
					pixel_kernels()->over(tile_at(tile, x, y), colors, tile_at(tile, x, y),
					                      stamps->opacity, count);
					continue;
				}
				uint8_t *out = index_tile_at(index_tile, x, y);
				texture_sample_indices(stamps->paint->texture, indices, positions, NULL, count);
				if (stamps->opacity < 255)
					palette_mid(stamps->paint->palette, indices, indices, out, count);
				for (int i = 0; i < count; i++)
					out[i] = color_alpha(colors[i]) >= 128 ? indices[i] : out[i];
			}
		}
	}
}

void stamps_draw(const struct stamps *stamps, struct size canvas, const struct tile *tile)
{
	stamp_rows(stamps, canvas, tile->area, tile, NULL);
}

void stamps_draw_indices(const struct stamps *stamps, struct size canvas,
                         const struct index_tile *tile)
{
	stamp_rows(stamps, canvas, tile->area, NULL, tile);
}
