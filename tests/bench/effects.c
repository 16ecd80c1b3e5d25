#include <math.h>
#include <pixman.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"
#include "scenes/patterns.h"
#include "scenes/registry.h"
#include "support/pictures.h"

/* pixman as a contender. */
struct peer {
	struct surface surfaces[4];
	pixman_image_t *buffers[2], *sources[2];
};

static pixman_image_t *image_of(struct surface *surface, struct size size,
                                const struct pattern *pattern)
{
	struct error error;
	if (!surface_init(surface, size, &error))
		bench_fail(&error);
	if (pattern)
		pattern_draw(pattern, 0, surface);
	/* pixman's fast paths for turned and repeated pictures want an alpha channel. */
	return pixman_image_create_bits(PIXMAN_a8r8g8b8, size.width, size.height, surface->pixels,
	                                size.width * 4);
}

static void peer_init(struct peer *peer, struct size source_size)
{
	for (int i = 0; i < 2; i++) {
		peer->buffers[i] = image_of(&peer->surfaces[i], FULL_HD, NULL);
		peer->sources[i] = image_of(&peer->surfaces[2 + i], source_size, pattern_at(i));
	}
}

static void peer_finish(struct peer *peer)
{
	for (int i = 0; i < 2; i++) {
		pixman_image_unref(peer->buffers[i]);
		pixman_image_unref(peer->sources[i]);
	}
	for (int i = 0; i < 4; i++)
		surface_finish(&peer->surfaces[i]);
}

static void composite(pixman_op_t op, pixman_image_t *source, pixman_image_t *mask,
                      pixman_image_t *buffer)
{
	pixman_image_composite32(op, source, mask, buffer, 0, 0, 0, 0, 0, 0, FULL_HD.width,
	                         FULL_HD.height);
}

/* What an effect without mipmaps gets. */
static int texture_side(void)
{
	return pattern_side(pattern_at(1), FULL_HD.height / 2);
}

/* The same texture size, angles and zooms as the effect goes through. */
static void pixman_rotozoom(void *context, int frame_number)
{
	struct peer *peer = context;
	double seconds = frame_number / 4.0,
		   angle = 2 * M_PI * (0.016 * seconds + 0.05 * sin(2 * M_PI * 0.043 * seconds));
	double scale =
		pow(1 + 0.35 * sin(2 * M_PI * 0.067 * seconds), 2) * texture_side() / FULL_HD.height;
	pixman_transform_t transform;
	pixman_transform_init_rotate(&transform, pixman_double_to_fixed(scale * cos(angle)),
	                             pixman_double_to_fixed(scale * sin(angle)));
	pixman_image_set_transform(peer->sources[0], &transform);
	composite(PIXMAN_OP_SRC, peer->sources[0], NULL, peer->buffers[frame_number % 2]);
}

static struct contender rotozoom_peer(struct peer *peer, pixman_filter_t filter)
{
	peer_init(peer, (struct size){texture_side(), texture_side()});
	pixman_image_set_repeat(peer->sources[0], PIXMAN_REPEAT_NORMAL);
	pixman_image_set_filter(peer->sources[0], filter, NULL, 0);
	return (struct contender){pixman_rotozoom, peer};
}

static void race_rotozoom(const char *work, const char *slide, pixman_filter_t filter,
                          double target)
{
	struct peer peer;
	struct rig *rig = rig_create((struct rig_options){slide});
	struct contender both[] = {rig_contender(rig), rotozoom_peer(&peer, filter)};
	race(both, 2);
	report_speedup(work, both[0].median_ms, "pixman", both[1].median_ms, target);
	rig_destroy(rig);
	peer_finish(&peer);
}

void bench_rotozoom(void)
{
	race_rotozoom("rotozoom, bilinear", "effect = rotozoom\nfilter = bilinear",
	              PIXMAN_FILTER_BILINEAR, 7);
	race_rotozoom("rotozoom, nearest", "effect = rotozoom\nfilter = nearest", PIXMAN_FILTER_NEAREST,
	              4);
}

static void pixman_crossfade(void *context, int frame_number)
{
	struct peer *peer = context;
	pixman_color_t share = {.alpha = (uint16_t)((frame_number % 19 + 1) * 0xffff / 20)};
	pixman_image_t *mask = pixman_image_create_solid_fill(&share);
	composite(PIXMAN_OP_SRC, peer->sources[0], NULL, peer->buffers[frame_number % 2]);
	composite(PIXMAN_OP_OVER, peer->sources[1], mask, peer->buffers[frame_number % 2]);
	pixman_image_unref(mask);
}

static uint32_t gradient(int x, int y)
{
	return color_pack(255, x / 8, y / 5, (x + y) / 12);
}

/* Between two opaque pictures of the canvas's size. */
static struct rig *picture_rig(const char *transition)
{
	if (access("picture.png", R_OK) != 0)
		write_picture("picture.png", FULL_HD, gradient);
	char incoming[64];
	snprintf(incoming, sizeof(incoming), "image = picture.png\ntransition = %s", transition);
	return rig_create((struct rig_options){"image = picture.png", incoming});
}

void bench_crossfade(void)
{
	struct peer peer;
	peer_init(&peer, FULL_HD);
	struct rig *rig = picture_rig("fade");
	struct contender both[] = {rig_contender(rig), {pixman_crossfade, &peer}};
	race(both, 2);
	report_speedup("crossfade of two pictures", both[0].median_ms, "pixman", both[1].median_ms,
	               1.7);
	rig_destroy(rig);
	peer_finish(&peer);
}

static void set_bytes(void *context, int frame_number)
{
	const struct surface *buffer = &((struct rig *)context)->buffers[frame_number % 2];
	memset(buffer->pixels, frame_number, buffer->stride * buffer->height * sizeof(uint32_t));
}

void bench_plasma(void)
{
	struct rig *rig = rig_create((struct rig_options){"effect = plasma"});
	struct contender both[] = {rig_contender(rig), {set_bytes, rig}};
	race(both, 2);
	report_cost("plasma", both[0].median_ms, "memset", both[1].median_ms, 3);
	rig_destroy(rig);
}

#define MAX_RIGS 32

/* Races the rigs against pixman's bilinear rotozoom, the yardstick for all full-screen work. */
static void race_yardstick(struct rig **rigs, const char **names, int count, double target)
{
	struct peer peer;
	struct contender all[MAX_RIGS + 1];
	for (int i = 0; i < count; i++)
		all[i] = rig_contender(rigs[i]);
	all[count] = rotozoom_peer(&peer, PIXMAN_FILTER_BILINEAR);
	race(all, count + 1);
	for (int i = 0; i < count; i++) {
		report_speedup(names[i], all[i].median_ms, "pixman's rotozoom", all[count].median_ms,
		               target);
		rig_destroy(rigs[i]);
	}
	peer_finish(&peer);
}

void bench_effects(void)
{
	struct rig *rigs[MAX_RIGS];
	const char *names[MAX_RIGS];
	int count = 0;
	for (; effect_classes[count] && count < MAX_RIGS; count++) {
		char slide[64];
		names[count] = effect_classes[count]->choice;
		snprintf(slide, sizeof(slide), "effect = %s", names[count]);
		rigs[count] = rig_create((struct rig_options){slide});
		/* It works through every step between one frame and the next. */
		if (strcmp(names[count], "feedback") == 0)
			rigs[count]->step_ns = NS_PER_S / 60;
	}
	race_yardstick(rigs, names, count, 4);
}

void bench_transitions(void)
{
	const char *names[] = {"fade", "dip", "wipe", "iris", "push", "swirl", "zoom", "ripple"};
	struct rig *rigs[LENGTH_OF(names)];
	for (size_t i = 0; i < LENGTH_OF(names); i++)
		rigs[i] = picture_rig(names[i]);
	race_yardstick(rigs, names, LENGTH_OF(names), 0);
}

static void race_variants(const char *effect)
{
	char slide[64], work[64];
	snprintf(slide, sizeof(slide), "effect = %s", effect);
	struct size portrait = size_rotated(FULL_HD, ROTATION_90);
	struct rig *rigs[] = {
		rig_create((struct rig_options){slide}),
		rig_create((struct rig_options){slide, .threads = 2}),
		rig_create((struct rig_options){slide, .size = portrait, .rotation = ROTATION_90}),
		rig_create((struct rig_options){slide, .size = {3840, 2160}}),
	};
	struct contender all[] = {rig_contender(rigs[0]), rig_contender(rigs[1]),
	                          rig_contender(rigs[2]), rig_contender(rigs[3])};
	race(all, LENGTH_OF(all));
	snprintf(work, sizeof(work), "%s, two threads", effect);
	report_speedup(work, all[1].median_ms, "one", all[0].median_ms, 1.8);
	snprintf(work, sizeof(work), "%s, rotated", effect);
	report_cost(work, all[2].median_ms, "upright", all[0].median_ms, 1.25);
	snprintf(work, sizeof(work), "%s, 4K", effect);
	report_cost(work, all[3].median_ms, "1080p", all[0].median_ms, 4.4);
	for (size_t i = 0; i < LENGTH_OF(rigs); i++)
		rig_destroy(rigs[i]);
}

void bench_scaling(void)
{
	race_variants("rotozoom");
	race_variants("tunnel");
	race_variants("planes");
}

static void build_tables(void *context, int frame_number UNUSED)
{
	struct texture *texture = context;
	struct palette_recipe recipe = {
		.swatches = &(struct swatch){texture->levels[0], 1},
		.swatch_count = 1,
		.lighting = {COLOR_BLACK, COLOR_WHITE, -LIGHT_FULL, 0},
		.level_count = 32,
	};
	struct error error;
	struct palette *palette = palette_create(&recipe, &error);
	if (!palette || !palette_index_texture(palette, texture, false, &error))
		bench_fail(&error);
	free(palette);
}

void bench_palette(void)
{
	struct texture texture;
	struct error error;
	if (!texture_init(&texture, (struct size){512, 512}, TEXTURE_REPEAT, true, &error))
		bench_fail(&error);
	pattern_draw(pattern_at(3), 0, &texture.levels[0]);
	texture_update(&texture);
	struct contender tables = {build_tables, &texture};
	race(&tables, 1);
	report_cost("palette, tables and indices", tables.median_ms, "the budget", 50, 1);
	texture_finish(&texture);
}
