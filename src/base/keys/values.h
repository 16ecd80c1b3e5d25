#pragma once

#include "base/keys/key.h"
#include "base/rect.h"

#define KEY_UNSET (-1)
#define TEXT_MAX_BYTES 65536
#define ENCODING_NAME_BYTES 64

struct length {
	float amount; /* pixels, or a fraction of the whole; NaN if unset */
	bool is_fraction;
};

struct name_list {
	size_t count;
	const char **names;
};

#define COLOR_LIST_MAX 8

struct color_list {
	int count;
	uint32_t colors[COLOR_LIST_MAX];
};

/* The types that any folder may use, and what each stores. */
extern const struct key_type key_switch;          /* bool */
extern const struct key_type key_optional_switch; /* int: 0, 1 or KEY_UNSET */
extern const struct key_type key_integer;         /* int */
extern const struct key_type key_percent;         /* int, from 50 or 50% */
extern const struct key_type key_number;          /* float; NaN if unset */
extern const struct key_type key_percentage;      /* float, 1 for 100%; NaN if unset */
extern const struct key_type key_time;            /* int64_t ns or KEY_UNSET; limits in seconds */
extern const struct key_type key_length;          /* struct length; limits in px, or 0.1% */
extern const struct key_type key_size;            /* struct size, from WxH; limits on each side */
extern const struct key_type key_vector;          /* float[3]; NaNs if unset */
extern const struct key_type key_color;           /* uint32_t ARGB, not premultiplied */
extern const struct key_type key_optional_color;  /* int64_t: such a colour, or KEY_UNSET */
extern const struct key_type key_colors;          /* struct color_list */
extern const struct key_type key_choice;          /* int: an index in `choices`, or KEY_UNSET */
extern const struct key_type key_string;          /* const char * */
extern const struct key_type key_encoding;        /* const char *, as iconv names it */
extern const struct key_type key_text;            /* const char *; repeats add lines */
extern const struct key_type key_path;            /* const char *, absolute */
extern const struct key_type key_location;        /* the same, or the name of an address */
extern const struct key_type key_names;           /* struct name_list, from `a, b, c` */

/* Mistyped ones count too: as the names of files, their secrets would be quoted. */
bool text_is_url(const char *text);

/* For other types to build on. Reads a length and the blanks after it. */
bool length_scan(const char **text, struct length *length);
/* Returns how many numbers the text lists; 0 if there are too many, or anything else. */
int numbers_scan(const char *text, float *numbers, int capacity);

/* `whole` is what 100% stands for. */
static inline float length_pixels(struct length length, int whole)
{
	return length.is_fraction ? length.amount * (float)whole : length.amount;
}
