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
struct texture_feed {
	struct texture texture;
	float aspect; /* of the picture: its width over its height */
	bool opaque;
	bool once;          /* a poster: meant to cover the canvas, not to repeat */
	struct scene *live; /* NULL unless it is a layer's scene */
	bool surveyed;
};

/* It may block. A live texture holds its first frame. */
bool texture_feed_init(struct texture_feed *feed, const struct texture_source *source,
                       enum texture_use use, uint32_t seed, const struct scene_setup *setup,
                       struct error *error);
void texture_feed_finish(struct texture_feed *feed);

/* It may block. Until the next update, a live texture holds the colours of several frames. */
bool texture_feed_survey(struct texture_feed *feed, struct error *error);

/* For a scene's `prepare`. Returns whether the texels changed. */
bool texture_feed_update(struct texture_feed *feed, const struct scene_frame *frame);
/* How long after the last update they stay as they are. */
int64_t texture_feed_still_ns(const struct texture_feed *feed);
