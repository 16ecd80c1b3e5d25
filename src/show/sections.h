#pragma once

#include "base/keys/values.h"

enum section_kind {
	SECTION_DISPLAY,
	SECTION_SYSTEM,
	SECTION_DEFAULTS,
	SECTION_SLIDE,
	SECTION_LAYER,
	SECTION_PLAYLIST,
	SECTION_OBJECT,
	SECTION_DATA,
	SECTION_MUSIC,
	SECTION_KIND_COUNT,
};

/* As it stands between the brackets. */
static inline const char *section_word(enum section_kind kind)
{
	static const char *const words[SECTION_KIND_COUNT] = {
		[SECTION_DISPLAY] = "display", [SECTION_SYSTEM] = "system", [SECTION_DEFAULTS] = "defaults",
		[SECTION_SLIDE] = "slide",     [SECTION_LAYER] = "layer",   [SECTION_PLAYLIST] = "playlist",
		[SECTION_OBJECT] = "object",   [SECTION_DATA] = "data",     [SECTION_MUSIC] = "music",
	};
	return words[kind];
}

struct section_class {
	enum {
		NAME_NONE,
		NAME_OPTIONAL,
		NAME_REQUIRED
	} naming;
	size_t size;
	const struct key_group *keys; /* besides those below, and those of a source */
};

extern const struct section_class section_classes[SECTION_KIND_COUNT];

/* Of a struct slide: how it is timed, and how its source is presented. */
extern const struct key_group slide_timing_keys[];
extern const struct key_group slide_look_keys[];

/* The types of key that only sections have. */
extern const struct key_type key_area;         /* struct area */
extern const struct key_type key_bezel;        /* struct length[2] */
extern const struct key_type key_dim;          /* const struct dim *, the last */
extern const struct key_type key_slide;        /* const struct slide * */
extern const struct key_type key_slides;       /* struct slide_list */
extern const struct key_type key_layers;       /* struct layer_list, in a struct slide */
extern const struct key_type key_playlists;    /* struct playlist_list */
extern const struct key_type key_tap;          /* struct tap */
extern const struct key_type key_wall_tile;    /* struct wall_tile */
extern const struct key_type key_input_key;    /* int: an evdev code */
extern const struct key_type key_each;         /* const struct data_config * */
extern const struct key_type key_requirements; /* struct data_list */
extern const struct key_type key_time_zone;    /* const char * */
