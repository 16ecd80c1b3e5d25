#include "scenes/effects/sprites.h"

#include "pixel/kernels.h"

/* Beads on a curve that keeps changing, each a small spot of the texture. */
static void place_beads(struct sprites *sprites, const struct motion *motion)
{
	float turn = cycle(motion, 0.11), breath = cycle(motion, 0.37), drift = cycle(motion, 0.03);
	sprites->count = MAX_SPRITES;
	for (int i = 0; i < MAX_SPRITES; i++) {
		float share = (float)i / MAX_SPRITES, swing = sin_turns(breath + 3 * share);
		float reach = 0.26f + 0.17f * swing, radius = 0.013f + 0.005f * swing;
		sprites->list[i] = (struct sprite){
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

struct sprites sprites_at(const struct effect_texture *texture, const struct motion *motion,
                          struct size canvas)
{
	float unit = (float)min_int(canvas.width, canvas.height), aspect = texture->loaded.aspect;
	float half_width = 0.5f * (float)canvas.width / unit,
		  half_height = 0.5f * (float)canvas.height / unit;
	float zoom = motion->zoom;
	struct sprites sprites = {&texture->paint, texture->loaded.opaque, 255, 1};
	struct sprite *only = &sprites.list[0];
	*only = (struct sprite){0.07f * sway(motion, 0.11), 0.05f * sway(motion, 0.17), .u = 0.5f,
	                        .v = 0.5f};

	if (texture->config->texture.pattern) {
		place_beads(&sprites, motion);
		for (int i = 0; i < sprites.count; i++)
			sprites.list[i].half_width = sprites.list[i].half_height *= zoom;
	} else if (sprites.discs) {
		only->half_width = only->half_height = 0.3f * zoom;
		only->half_u = 0.49f * min_float(1 / aspect, 1);
		only->half_v = 0.49f * min_float(aspect, 1);
	} else {
		only->half_height = 0.5f * zoom * min_float(half_height, half_width / aspect);
		only->half_width = only->half_height * aspect;
		only->half_u = only->half_v = 0.5f;
	}
	return sprites;
}

/* A sprite in pixels. */
struct placed_sprite {
	struct rect area;
	float x, y, half_width, half_height;
	const struct sprite *sprite;
};

static struct placed_sprite place_sprite(const struct sprite *sprite, struct size canvas,
                                         struct rect clip)
{
	float unit = (float)min_int(canvas.width, canvas.height);
	struct placed_sprite placed = {{0},
	                               0.5f * (float)canvas.width + sprite->x * unit,
	                               0.5f * (float)canvas.height + sprite->y * unit,
	                               sprite->half_width * unit,
	                               sprite->half_height * unit,
	                               sprite};
	struct rect area = {(int)lroundf(placed.x - placed.half_width),
	                    (int)lroundf(placed.y - placed.half_height)};
	area.width = (int)lroundf(placed.x + placed.half_width) - area.x;
	area.height = (int)lroundf(placed.y + placed.half_height) - area.y;
	placed.area = rect_intersection(area, clip);
	return placed;
}

/* The colours of up to SPAN_PIXELS pixels from (x, y), clear outside the sprite. */
static void sample_span(const struct sprites *sprites, const struct placed_sprite *placed, int x,
                        int y, int count, uint32_t *colors)
{
	const struct sprite *sprite = placed->sprite;
	const struct texture *texture = sprites->paint->texture;
	float period = texture->wrap == TEXTURE_MIRROR ? 0x1p15f : 0x1p16f;
	float down = ((float)y + 0.5f - placed->y) / placed->half_height;
	uint32_t v = (uint32_t)(int)(period * (sprite->v + down * sprite->half_v));
	uint32_t positions[SPAN_PIXELS];
	uint8_t coverage[SPAN_PIXELS], lods[SPAN_PIXELS / LOD_GROUP];
	for (int i = 0; i < count; i++) {
		float across = ((float)(x + i) + 0.5f - placed->x) * (1 / placed->half_width);
		positions[i] =
			texture_position((uint32_t)(int)(period * (sprite->u + across * sprite->half_u)), v);
		coverage[i] =
			(uint8_t)(int)(255 * clamp_float((1 - across * across - down * down) * 7, 0, 1));
	}
	float texels_per_pixel = sprite->half_u * (float)texture->levels[0].width / placed->half_width;
	memset(lods, level_of_detail(texels_per_pixel, 0, 0, 0), sizeof(lods));

	texture_sample(texture, sprites->paint->filter, colors, positions, lods, count);
	static const uint32_t clear[SPAN_PIXELS];
	if (sprites->discs)
		pixel_kernels()->mix_each(colors, clear, colors, coverage, count);
}

void sprites_draw(const struct sprites *sprites, struct size canvas, const struct tile *tile)
{
	uint32_t colors[SPAN_PIXELS];
	for (int n = 0; n < sprites->count; n++) {
		struct placed_sprite placed = place_sprite(&sprites->list[n], canvas, tile->area);
		for (int y = placed.area.y; y < rect_bottom(placed.area); y++) {
			for (int x = placed.area.x; x < rect_right(placed.area); x += SPAN_PIXELS) {
				int count = min_int(SPAN_PIXELS, rect_right(placed.area) - x);
				sample_span(sprites, &placed, x, y, count, colors);
				pixel_kernels()->over(tile_at(tile, x, y), colors, tile_at(tile, x, y),
				                      sprites->opacity, count);
			}
		}
	}
}
