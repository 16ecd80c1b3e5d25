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
	require_premise(pixman_image_set_transform(peer->sources[0], &transform),
	                "pixman refused to turn");
	composite(PIXMAN_OP_SRC, peer->sources[0], NULL, peer->buffers[frame_number % 2]);
}

static struct contender rotozoom_peer(struct peer *peer, pixman_filter_t filter)
{
	peer_init(peer, (struct size){texture_side(), texture_side()});
	pixman_image_set_repeat(peer->sources[0], PIXMAN_REPEAT_NORMAL);
	require_premise(pixman_image_set_filter(peer->sources[0], filter, NULL, 0),
	                "pixman refused a filter");
	return (struct contender){pixman_rotozoom, peer, peer->surfaces};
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

static uint32_t checks(int x, int y)
{
	return color_pack(255, (x / 40 + y / 40) % 2 * 255, x / 8, y / 5);
}

/* Between two opaque pictures of the canvas's size. */
static struct rig *picture_rig(const char *transition)
{
	if (access("gradient.png", R_OK) != 0) {
		write_picture("gradient.png", FULL_HD, gradient);
		write_picture("checks.png", FULL_HD, checks);
	}
	char incoming[64];
	snprintf(incoming, sizeof(incoming), "image = checks.png\ntransition = %s", transition);
	return rig_create((struct rig_options){"image = gradient.png", incoming});
}

void bench_crossfade(void)
{
	struct peer peer;
	peer_init(&peer, FULL_HD);
	struct rig *rig = picture_rig("fade");
	struct contender both[] = {rig_contender(rig), {pixman_crossfade, &peer, peer.surfaces}};
	race(both, 2);
	report_speedup("crossfade of two pictures", both[0].median_ms, "pixman", both[1].median_ms,
	               1.7);
	rig_destroy(rig);
	peer_finish(&peer);
}

static void set_bytes(void *context, int frame_number)
{
	const struct surface *buffer = (const struct surface *)context + frame_number % 2;
	memset(buffer->pixels, frame_number, buffer->stride * buffer->height * sizeof(uint32_t));
}

void bench_plasma(void)
{
	struct rig *rig = rig_create((struct rig_options){"effect = plasma"});
	struct surface buffers[] = {new_surface(FULL_HD), new_surface(FULL_HD)};
	struct contender both[] = {rig_contender(rig), {set_bytes, buffers, buffers}};
	race(both, 2);
	report_cost("plasma", both[0].median_ms, "memset", both[1].median_ms, 3);
	surface_finish(&buffers[0]);
	surface_finish(&buffers[1]);
	rig_destroy(rig);
}

#define MAX_RIGS 32

/* Races the rigs against pixman's bilinear rotozoom, the yardstick for all full-screen work. */
static void race_yardstick(struct rig **rigs, const char **names, int count, const char *kind,
                           double target)
{
	const char *yardstick = "pixman's rotozoom";
	struct peer peer;
	struct contender all[MAX_RIGS + 1];
	for (int i = 0; i < count; i++)
		all[i] = rig_contender(rigs[i]);
	all[count] = rotozoom_peer(&peer, PIXMAN_FILTER_BILINEAR);
	race(all, count + 1);
	int slowest = 0;
	for (int i = 0; i < count; i++) {
		report_speedup(names[i], all[i].median_ms, yardstick, all[count].median_ms, 0);
		slowest = all[i].median_ms > all[slowest].median_ms ? i : slowest;
		rig_destroy(rigs[i]);
	}
	char work[64];
	snprintf(work, sizeof(work), "slowest %s: %s", kind, names[slowest]);
	report_speedup(work, all[slowest].median_ms, yardstick, all[count].median_ms, target);
	report_speedup("  in its slowest tenth", all[slowest].slow_ms, yardstick, all[count].median_ms,
	               0);
	peer_finish(&peer);
}

void bench_effects(void)
{
	struct rig *rigs[MAX_RIGS];
	const char *names[MAX_RIGS] = {0};
	int count = 0;
	for (; effect_classes[count]; count++) {
		require_premise(count < MAX_RIGS, "there are more than %d effects", MAX_RIGS);
		char slide[64];
		names[count] = effect_classes[count]->choice;
		snprintf(slide, sizeof(slide), "effect = %s", names[count]);
		rigs[count] = rig_create((struct rig_options){slide});
		/* It works through every step between one frame and the next. */
		if (strcmp(names[count], "feedback") == 0)
			rigs[count]->step_ns = NS_PER_S / 60;
	}
	race_yardstick(rigs, names, count, "effect", 5);
}

/* Half-way through, which is frame 9, one that could not bend its picture would be a fade. */
static void check_unlike_a_fade(struct rig *rig, const char *name)
{
	struct rig *fade = picture_rig("fade");
	rig_contender(rig).draw(rig, 9);
	rig_contender(fade).draw(fade, 9);
	require_premise(difference_of(&rig->buffers[1], &fade->buffers[1]).mean > 1,
	                "%s was drawn as a fade", name);
	rig_destroy(fade);
}

void bench_transitions(void)
{
	struct rig *rigs[MAX_RIGS];
	const char *names[MAX_RIGS] = {0}, *name;
	int count = 0;
	for (size_t i = 0; (name = transition_name_at(i, NULL)); i++) {
		/* Between pictures, a morph is a fade. */
		if (strcmp(name, "cut") == 0 || strcmp(name, "random") == 0 || strcmp(name, "morph") == 0)
			continue;
		require_premise(count < MAX_RIGS, "there are more than %d transitions", MAX_RIGS);
		names[count] = name;
		rigs[count] = picture_rig(name);
		if (strcmp(name, "fade") != 0)
			check_unlike_a_fade(rigs[count], name);
		count++;
	}
	race_yardstick(rigs, names, count, "transition", 4.5);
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
	require_premise(memcmp(texture.indices, texture.indices + 1, texture.levels[0].width - 1) != 0,
	                "the texture was given one index throughout");
	report_cost("palette, tables and indices", tables.median_ms, "the budget", 50, 1);
	texture_finish(&texture);
}
