#include "scenes/content/table_config.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/keys/words.h"
#include "pixel/color.h"
#include "scenes/caption_bounds.h"

/* As fractions of the stage's shorter side. */
#define SIZE_ON_SLIDE 0.065f
#define SIZE_IN_LAYER 0.05f

#define LIGHT_LUMA 150
#define DARK_TEXT 0xff1c2027
#define ACCENT_ON_DARK 0xffffc857
#define ACCENT_ON_LIGHT 0xffa4400e

static bool parse_aligns(UNUSED const struct key *key, const char *text,
                         UNUSED struct key_context *context, void *value, struct error *error)
{
	/* In the order of media/text.h, from ALIGN_BY_CONTENT. */
	static const char *const choices[] = {"auto", "center", "left", "right", NULL};
	static const char separators[] = "|, \t";
	struct column_aligns *aligns = value;
	for (aligns->count = 0; *(text += strspn(text, separators));) {
		char word[64];
		size_t length = strcspn(text, separators);
		snprintf(word, sizeof(word), "%.*s", (int)length, text);
		text += length;
		int choice = choice_find(key_word_is(word, "centre") ? "center" : word, choices, error);
		if (choice < 0)
			return false;
		if (aligns->count == TEXT_TABLE_MAX_COLUMNS)
			return error_set(error, "more than %d columns", TEXT_TABLE_MAX_COLUMNS);
		aligns->items[aligns->count++] = choice + ALIGN_BY_CONTENT;
	}
	return true;
}

static const struct key_type key_aligns = {"choices", parse_aligns};

#define AT(member) offsetof(struct table_config, member)

static const struct key table_keys[] = {
	{"columns", &key_string, AT(columns), NULL, "what each column holds, as in {Dish} | {Price} €"},
	{"note", &key_string, AT(parts[ROW_NOTE]), NULL, "a smaller line under each row"},
	{"badge", &key_string, AT(parts[ROW_BADGE]), NULL, "a label beside each row's name"},
	{"group", &key_string, AT(parts[ROW_GROUP]), NULL, "gathers rows under headings"},
	{"heading", &key_string, AT(heading), NULL, "yes, no, a label for each column, or a title"},
	{"column-align", &key_aligns, AT(aligns), NULL, "left, center, right or auto for each column"},
	{"leaders", &key_optional_switch, AT(leaders), NULL, "dots that lead to the next column"},
	{"empty", &key_string, AT(empty), NULL, "the text for when there are no rows"},
	{"size", &key_length, AT(type.size), NULL, "the largest size of the type", 1, TEXT_MAX_SIZE_PX},
	{"min-size", &key_length, AT(min_size), "3.5%",
     "the smallest type; rows that do not fit go on further pages", 1, TEXT_MAX_SIZE_PX},
	{"size-group", &key_string, AT(size_group), NULL,
     "layers with the same name here share one size of type"},
	{"panes", &key_integer, AT(panes), NULL, "how many lists stand side by side", 1,
     TEXT_TABLE_MAX_PANES},
	{"page-time", &key_time, AT(page_ns), NULL, "how long each page shows", 0.5, 3600},
	{"text-color", &key_optional_color, AT(color), NULL, "the colour of the text"},
	{"accent-color", &key_optional_color, AT(accent_color), NULL,
     "the colour of prices, headings and badges"},
	{"vertical-align", &key_choice, AT(vertical_align), NULL, "where a short table lies",
     .choices = (const char *const[]){"middle", "top", "bottom", NULL}},
	{0},
};

const struct key_group table_key_groups[] = {
	{data_table_keys, AT(data)}, {table_keys}, {type_keys, AT(type)}, {0}};

static bool lies_on_light(const struct look *look)
{
	uint32_t under = look->backdrop ? look->backdrop->look.background : 0;
	uint32_t own = look->background ? look->background : look->ground;
	return color_luma(color_over(color_premultiply(own), color_premultiply(under))) > LIGHT_LUMA;
}

/* A caption in the middle is meant to lie over the table. */
static void make_room_for_caption(struct insets *padding, const struct scene_setup *setup)
{
	struct rect caption = scene_caption_bounds(setup);
	int height = setup->size.height;
	if (!rect_empty(caption) && rect_bottom(caption) <= height / 2)
		padding->top = rect_bottom(caption) + padding->top / 2;
	else if (caption.y >= height / 2)
		padding->bottom = height - caption.y + padding->bottom / 2;
}

struct table_parameters table_parameters_for(const struct table_config *config,
                                             const struct scene_setup *setup)
{
	bool is_layer = setup->role == SCENE_ROLE_LAYER;
	struct text_config type = config->type;
	float least_px = type_size_px(config->min_size, setup);
	bool has_size = !isnan(type.size.amount);
	if (!has_size)
		type.size = (struct length){is_layer ? SIZE_IN_LAYER : SIZE_ON_SLIDE, true};
	if (!type.font.name && !type.font.path)
		type.font.name = "Regular";
	type.color = config->color != KEY_UNSET   ? (uint32_t)config->color
	             : lies_on_light(setup->look) ? DARK_TEXT
	                                          : COLOR_WHITE;
	type.vertical_align = config->vertical_align != KEY_UNSET ? config->vertical_align
	                      : is_layer                          ? ALIGN_START
	                                                          : ALIGN_CENTER;
	struct table_parameters parameters = {
		.text = text_parameters_for(&type, setup),
		.accent_color = config->accent_color != KEY_UNSET     ? (uint32_t)config->accent_color
	                    : color_luma(type.color) < LIGHT_LUMA ? ACCENT_ON_LIGHT
	                                                          : ACCENT_ON_DARK,
		.min_size_px = least_px,
		.leaders = config->leaders == KEY_UNSET ? LEADERS_BY_CONTENT : config->leaders,
		.pane_count = config->panes,
		.may_narrow = !is_layer && !setup->look->box.padding.given,
	};
	if (!has_size)
		parameters.text.size_px = max_float(parameters.text.size_px, least_px);
	/* All of a table's measures must grow with its type. */
	parameters.text.letter_spacing += parameters.text.letter_spacing_px / parameters.text.size_px;
	parameters.text.letter_spacing_px = 0;
	if (setup->look->caption && setup->role != SCENE_ROLE_TEXTURE)
		make_room_for_caption(&parameters.text.padding, setup);
	for (int i = 0; i < TEXT_TABLE_MAX_COLUMNS; i++)
		parameters.aligns[i] =
			i < config->aligns.count ? config->aligns.items[i] : ALIGN_BY_CONTENT;
	return parameters;
}
