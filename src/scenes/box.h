#pragma once

#include "base/keys/values.h"
#include "pixel/outline.h"

/*
 * The edges of a layer, as in CSS: a border, padding inside that, and round corners. Zero is none.
 */
struct box {
	struct padding {
		bool given;
		struct length top, right, bottom, left;
	} padding;
	struct length radius;
	struct border {
		struct length width;
		uint32_t color; /* not premultiplied */
	} border;
};

extern const struct key_type key_padding; /* struct padding */
extern const struct key_type key_border;  /* struct border */

/* `unit` is what 100% stands for, and `pixel_scale` what 1px does. */
struct outline box_outline(const struct box *box, int unit, float pixel_scale);
/* The border and the padding together. */
struct insets box_insets(const struct box *box, int unit, float pixel_scale);
/* The corners of what lies inside those, which follow the outer ones. */
struct outline box_inner_outline(const struct box *box, int unit, float pixel_scale);
