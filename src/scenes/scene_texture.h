#pragma once

#include "scenes/scene.h"

/* The value of a `texture` key: one of these three, or none if it is unset. */
struct texture_source {
	const struct pattern *pattern;
	const char *path;
	const void *layer; /* a struct source */
	bool from_defaults;
};

extern const struct key_type key_texture;

static inline bool texture_source_is_set(const struct texture_source *source)
{
	return source->pattern || source->path || source->layer;
}

/* The built-in textures' names in turn; NULL past the last. */
const char *texture_name_at(size_t index);

enum texture_use {
	/* On a model: as it is, repeating, with its transparency. */
	TEXTURE_USE_SURFACE,
	/* Across a plane: opaque and seamless, so a photo is mirrored and a logo padded. */
	TEXTURE_USE_TILED,
	/* Once across the scene's canvas: opaque, so a photo covers it and a logo is centred. */
	TEXTURE_USE_POSTER,
};

/* A texture, kept up to date with whatever it comes from. */
struct scene_texture {
	struct texture texture;
	float aspect; /* of the picture: its width over its height */
	bool opaque;
	bool once;          /* a poster: meant to cover the canvas, not to repeat */
	struct scene *live; /* NULL unless it is a layer's scene */
	bool sampled;
};

/* It may block. A live texture holds its first frame. */
bool scene_texture_init(struct scene_texture *loaded, const struct texture_source *source,
                        enum texture_use use, uint32_t seed, const struct scene_setup *setup,
                        struct error *error);
/* For one repeat to span about so many pixels, rather than the canvas's shorter side. */
bool scene_texture_init_pattern(struct scene_texture *loaded, const struct pattern *pattern,
                                uint32_t seed, int pixels, struct error *error);
void scene_texture_finish(struct scene_texture *loaded);

/* It may block. Until the next update, a live texture holds the colours of several frames. */
bool scene_texture_sample(struct scene_texture *loaded, struct error *error);

/* For a scene's `prepare`. Returns whether the texels changed. */
bool scene_texture_update(struct scene_texture *loaded, const struct scene_frame *frame);
/* How long after the last update they stay as they are. */
int64_t scene_texture_still_ns(const struct scene_texture *loaded);
