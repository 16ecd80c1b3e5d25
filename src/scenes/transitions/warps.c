/* Transitions that bend the picture, and change slides while it is bent the most. */

#include "scenes/transitions/transitions.h"

static float middle_share(float progress)
{
	return smoothstep(0.3f, 0.7f, progress);
}

static void draw_middle_fade(const struct transition *transition, const struct tile *tile)
{
	transition_crossfade(transition, tile, middle_share(transition->progress));
}

/* From 0 up to 1 half-way through, and gently back. */
static float swell(const struct transition *transition)
{
	return 0.5f - 0.5f * cos_turns(transition->progress);
}

WIDEST_VECTORS
static void swirl(const void *context, const struct warp_row *row)
{
	float strength = swell(context), reach = 1.15f * distance(row->half_width, row->half_height);
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], y = row->y;
		float nearness = 1 - (x * x + y * y) / (reach * reach);
		float turns = 0.8f * strength * nearness * nearness * nearness;
		float sine = sin_turns(turns), cosine = cos_turns(turns), zoom = 1 - 0.3f * strength;
		row->u[i] = zoom * (x * cosine + y * sine);
		row->v[i] = zoom * (y * cosine - x * sine);
		row->light[i] = 0;
	}
}

/* The edges rush past faster than the centre, as they would for someone flying in. */
WIDEST_VECTORS
static void zoom(const void *context, const struct warp_row *row)
{
	float strength = swell(context), corner = distance(row->half_width, row->half_height);
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], y = row->y, radius = distance(x, y) / corner;
		float scale = 1 / (1 + strength * strength * (1.6f + 3.5f * radius));
		row->u[i] = scale * x;
		row->v[i] = scale * y;
		row->light[i] = 0;
	}
}

WIDEST_VECTORS
static void ripple(const void *context, const struct warp_row *row)
{
	const struct transition *transition = context;
	float strength = swell(transition), corner = distance(row->half_width, row->half_height);
	float front = 2.2f * corner * transition->progress;
	for (int i = 0; i < row->count; i++) {
		float x = row->x[i], y = row->y, radius = distance(x, y);
		float height = strength * smoothstep(0, 0.3f, front - radius) * smoothstep(0, 0.1f, radius);
		float phase = 5.5f * (radius - 0.5f * front);
		float push = 0.04f * height * sin_turns(phase) / (radius + 1e-4f);
		row->u[i] = x + push * x;
		row->v[i] = y + push * y;
		row->light[i] = 0.22f * height * cos_turns(phase);
	}
}

const struct transition_class transition_swirl = {"swirl", "twist into a whirlpool and out again",
                                                  draw_middle_fade, swirl, middle_share};

const struct transition_class transition_zoom = {
	"zoom", "rush into one slide and back out of the other", draw_middle_fade, zoom, middle_share};

const struct transition_class transition_ripple = {
	"ripple", "rings spread from the centre", draw_middle_fade, ripple, middle_share, .lit = true};
