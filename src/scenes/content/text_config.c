#include "scenes/content/text_config.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media/path.h"
#include "pixel/color.h"

/* As fractions of the stage's shorter side. */
#define HEADLINE_SIZE 0.12f
#define CAPTION_SIZE 0.06f
#define CREDIT_SIZE 0.018f
#define SLIDE_PADDING 0.05f
#define LAYER_PADDING 0.02f
/* The most of those, as fractions of the area's own sides. */
#define MOST_PADDING_ACROSS 0.25f
#define MOST_PADDING_DOWN 0.08f

#define LEAST_LINE_SPACING 0.5f
#define MOST_LINE_SPACING 4.0f

#define PANEL_ALPHA 0xb8
#define DARK_LUMA 100
#define AMPLE_CONTRAST 80

static bool parse_font(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	struct font *font = value;
	*font = (struct font){0};
	if (path_names_font(text) || strchr(text, '/'))
		return key_path.parse(key, text, context, &font->path, error);
	if (strlen(text) >= FONT_NAME_BYTES)
		return error_set(error, "the name is longer than %d bytes", FONT_NAME_BYTES - 1);
	return key_string.parse(key, text, context, &font->name, error);
}

const struct key_type key_font = {.name = "font", .parse = parse_font};

static bool parse_line_spacing(UNUSED const struct key *key, const char *text,
                               UNUSED struct key_context *context, void *value, struct error *error)
{
	struct length factor;
	const char *rest = text;
	if (!length_scan(&rest, &factor) || *rest || strpbrk(text, "xX") ||
	    factor.amount < LEAST_LINE_SPACING || factor.amount > MOST_LINE_SPACING)
		return error_set(error, "'%.100s' is not a factor from %g to %g, such as 1.5 or 150%%",
		                 text, LEAST_LINE_SPACING, MOST_LINE_SPACING);
	*(float *)value = factor.amount;
	return true;
}

static const struct key_type key_line_spacing = {"factor", parse_line_spacing};

#define AT(member) offsetof(struct text_config, member)

static const struct key text_keys[] = {
	{"text", &key_text, AT(text), .summary = "plain text, with {time}, {date} and {countdown:...}"},
	{0},
};

static const struct key text_file_keys[] = {
	{"text-file", &key_location, AT(path), .summary = "the text of a file, kept up to date"},
	{"encoding", &key_encoding, AT(encoding), "utf-8", "the file's encoding, such as windows-1252"},
	{0},
};

const struct key type_keys[] = {
	{"font", &key_font, AT(font), .summary = "a family and style, or a font file"},
	{"line-spacing", &key_line_spacing, AT(line_spacing), "100%", "how far apart lines lie"},
	{"letter-spacing", &key_length, AT(letter_spacing), "0", "more room between letters", -200,
     1000},
	{"credit", &key_switch, AT(credit), "yes", "name the source of weather data under it"},
	{0},
};

/* The choices are in the order of media/text.h. */
static const struct key style_keys[] = {
	{"size", &key_length, AT(size), NULL, "the largest size of the type", 1, TEXT_MAX_SIZE_PX},
	{"text-color", &key_color, AT(color), "white", "the colour of the text"},
	{"align", &key_choice, AT(align), "center", "where lines lie across the area",
     .choices = (const char *const[]){"center", "left", "right", NULL}},
	{"vertical-align", &key_choice, AT(vertical_align), NULL, "where the text lies down the area",
     .choices = (const char *const[]){"middle", "top", "bottom", NULL}},
	{"backing", &key_choice, AT(backing), NULL, "what makes the text read over a picture",
     .choices = (const char *const[]){"none", "shadow", "outline", "panel", NULL}},
	{"backing-color", &key_optional_color, AT(backing_color),
     .summary = "the colour of the backing"},
	{"leaders", &key_switch, AT(leaders), "yes", "dots that lead to what follows a tab"},
	{"scroll", &key_length, AT(scroll), NULL,
     "makes a ticker that moves this far each second, such as 10%", 0, 4000},
	{"wave", &key_length, AT(wave), NULL, "how far a ticker's letters ride up and down", 0, 1000},
	{0},
};

const struct key_group text_key_groups[] = {{text_keys}, {type_keys}, {style_keys}, {0}};
const struct key_group text_file_key_groups[] = {{text_file_keys}, {type_keys}, {style_keys}, {0}};

static enum text_backing usual_backing(const struct text_config *config,
                                       const struct scene_setup *setup)
{
	uint32_t background = setup->look->background ? setup->look->background : setup->look->ground;
	/* A panel would wave with the letters. */
	bool waves = config->wave.amount > 0;
	bool stands_out = color_alpha(background) >= PANEL_ALPHA &&
	                  abs(color_luma(background) - color_luma(config->color)) >= AMPLE_CONTRAST;
	if (setup->role == SCENE_ROLE_CAPTION && !waves)
		return stands_out && !setup->look->background ? BACKING_SHADOW : BACKING_PANEL;
	if (stands_out)
		return BACKING_NONE;
	return config->scroll.amount > 0 && setup->role == SCENE_ROLE_LAYER && !waves ? BACKING_PANEL
	                                                                              : BACKING_SHADOW;
}

static uint32_t usual_backing_color(uint32_t text_color, enum text_backing backing)
{
	int level = color_luma(text_color) < DARK_LUMA ? 255 : 0;
	return color_pack(backing == BACKING_PANEL ? PANEL_ALPHA : 255, level, level, level);
}

float type_size_px(struct length size, const struct scene_setup *setup)
{
	return length_pixels(size, size_shorter_side(setup->stage)) *
	       (size.is_fraction ? 1 : setup->pixel_scale);
}

static float size_px(const struct text_config *config, const struct scene_setup *setup)
{
	if (!isnan(config->size.amount))
		return type_size_px(config->size, setup);
	if (setup->role == SCENE_ROLE_TEXTURE)
		return TEXT_MAX_SIZE_PX;
	return (float)size_shorter_side(setup->stage) *
	       (setup->role == SCENE_ROLE_CAPTION ? CAPTION_SIZE : HEADLINE_SIZE);
}

/* Across, it owes nothing to the area's height, so that layers above one another line up. */
static struct insets padding_of(const struct scene_setup *setup)
{
	int unit = size_shorter_side(setup->stage);
	struct insets insets = box_insets(&setup->look->box, unit, setup->pixel_scale);
	/* A caption's padding is that of the picture on which it lies. */
	if (setup->look->box.padding.given && setup->role != SCENE_ROLE_CAPTION)
		return insets;
	float usual = (setup->role == SCENE_ROLE_LAYER ? LAYER_PADDING : SLIDE_PADDING) * (float)unit;
	if (setup->role == SCENE_ROLE_CAPTION)
		usual = min_float(usual, MOST_PADDING_DOWN * (float)size_shorter_side(setup->size));
	int across = (int)lroundf(min_float(usual, MOST_PADDING_ACROSS * (float)setup->size.width));
	int down = (int)lroundf(min_float(usual, MOST_PADDING_DOWN * (float)setup->size.height));
	return (struct insets){insets.top + down, insets.right + across, insets.bottom + down,
	                       insets.left + across};
}

struct text_parameters text_parameters_for(const struct text_config *config,
                                           const struct scene_setup *setup)
{
	struct text_parameters parameters = {
		.box = setup->size,
		.padding = padding_of(setup),
		.most_height = setup->most_height,
		.size_px = max_float(size_px(config, setup), 1),
		.with_letters = setup->look->by_letter,
		.align = config->align,
		.vertical_align = config->vertical_align,
		.backing = config->backing,
		.color = config->color,
		.backing_color = (uint32_t)config->backing_color,
		.extra_line_spacing = config->line_spacing > 0 ? config->line_spacing - 1 : 0,
		.without_leaders = !config->leaders,
	};
	if (config->letter_spacing.is_fraction)
		parameters.letter_spacing = config->letter_spacing.amount;
	else
		parameters.letter_spacing_px = config->letter_spacing.amount * setup->pixel_scale;
	if (config->vertical_align == KEY_UNSET)
		parameters.vertical_align = setup->role == SCENE_ROLE_CAPTION ? ALIGN_END : ALIGN_CENTER;
	if (config->backing == KEY_UNSET)
		parameters.backing = usual_backing(config, setup);
	if (config->backing_color == KEY_UNSET)
		parameters.backing_color = usual_backing_color(config->color, parameters.backing);
	if (config->font.name)
		snprintf(parameters.font, sizeof(parameters.font), "%s", config->font.name);
	if (setup->locale)
		snprintf(parameters.language, sizeof(parameters.language), "%s", setup->locale);
	return parameters;
}

void text_parameters_credit(struct text_parameters *parameters, const struct text_config *config,
                            const char *credit, const struct scene_setup *setup)
{
	snprintf(parameters->credit, sizeof(parameters->credit), "%s", config->credit ? credit : "");
	parameters->credit_size_px = CREDIT_SIZE * (float)size_shorter_side(setup->stage);
}
