#pragma once

#include "media/text.h"
#include "scenes/scene.h"

/* One of the two, or neither for the default. */
struct font {
	const char *name, *path;
};

extern const struct key_type key_font; /* struct font */

struct text_config {
	const char *text, *path, *encoding;
	struct font font;
	struct length size, scroll, wave, letter_spacing;
	float line_spacing; /* 1 for the usual; 0 stands for that too */
	bool leaders, credit;
	uint32_t color;
	int64_t backing_color;
	int align, vertical_align, backing;
};

extern const struct key_group text_key_groups[], text_file_key_groups[];

/* `font`, `line-spacing`, `letter-spacing` and `credit`, which tables have too. */
extern const struct key type_keys[];

/* How the text is to be set, with whatever the file leaves open chosen to suit the scene's role. */
struct text_parameters text_parameters_for(const struct text_config *config,
                                           const struct scene_setup *setup);
/* Adds the credit of the data that it shows, which may be empty. */
void text_parameters_credit(struct text_parameters *parameters, const struct text_config *config,
                            const char *credit, const struct scene_setup *setup);

/* What a `size` comes to. */
float type_size_px(struct length size, const struct scene_setup *setup);
