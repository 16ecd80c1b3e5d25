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

struct section_class {
	const char *word;
	enum {
		NAME_NONE,
		NAME_OPTIONAL,
		NAME_REQUIRED
	} naming;
	size_t size;
	const struct key_group *keys; /* besides those below, and those of a source */
};

extern const struct section_class section_classes[SECTION_KIND_COUNT];

/* Of a struct slide: how its turns go, and how its source is presented. */
extern const struct key_group slide_timing_keys[];
extern const struct key_group slide_look_keys[];

/* The types of key that only sections have. */
extern const struct key_type key_area;         /* struct area */
extern const struct key_type key_bezel;        /* struct length[2] */
extern const struct key_type key_dim;          /* const struct dim *, the last */
extern const struct key_type key_tap;          /* struct tap */
extern const struct key_type key_wall_tile;    /* struct wall_tile */
extern const struct key_type key_input_key;    /* int: an evdev code */
extern const struct key_type key_each;         /* const struct data_config * */
extern const struct key_type key_requirements; /* struct data_list */
extern const struct key_type key_time_zone;    /* const char * */
