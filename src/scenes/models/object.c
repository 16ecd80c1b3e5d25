#include "scenes/models/object.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/words.h"
#include "geometry/mesh/shapes.h"
#include "geometry/style.h"

#define PATTERN_BITS 32

static bool parse_model(const struct key *key, const char *text, struct key_context *context,
                        void *value, struct error *error)
{
	struct model_source *source = value;
	*source = (struct model_source){0};
	if (strpbrk(text, "./\\"))
		return key_location.parse(key, text, context, &source->path, error);

	/* A bare word can only be a shape. */
	const char *names[SHAPE_COUNT + 1] = {0};
	for (size_t i = 0; shape_at(i); i++)
		names[i] = shape_at(i)->name;
	int choice = choice_find(text, names, error);
	source->shape = choice < 0 ? NULL : shape_at(choice);
	return source->shape;
}

const struct key_type key_model = {.name = "model", .parse = parse_model};

static bool parse_parent(const struct key *key UNUSED, const char *text,
                         struct key_context *context, void *value, struct error *error)
{
	return context->link(context, "object", text, value, error);
}

static const struct key_type key_parent = {.name = "object", .parse = parse_parent};

static bool parse_matrix(const struct key *key UNUSED, const char *text,
                         struct key_context *context, void *value, struct error *error)
{
	/* Commas may stand between all the numbers, or between the rows alone. */
	const char *rows[] = {text, strchr(text, ','), strrchr(text, ',')};
	float *matrix = value;
	bool parsed = numbers_scan(text, matrix, 12) == 12;
	for (int row = 0; !parsed && rows[1] != rows[2] && row < 3; row++) {
		const char *start = rows[row] + (row > 0),
				   *end = row < 2 ? rows[row + 1] : strchr(start, 0);
		const char *numbers = arena_copy_text(context->arena, start, (size_t)(end - start), error);
		if (!numbers || numbers_scan(numbers + strspn(numbers, " \t"), matrix + 4 * row, 4) != 4)
			break;
		parsed = row == 2;
	}
	return parsed || error_set(error, "expected twelve numbers, row by row, such as "
	                                  "'1 0 0 0, 0 1 0 0, 0 0 1 0'");
}

static void unset_number(void *value)
{
	*(float *)value = NAN;
}

static const struct key_type key_matrix = {"matrix", parse_matrix, unset_number};

static bool parse_depth_cue(const struct key *key, const char *text, struct key_context *context,
                            void *value, struct error *error)
{
	const float usual_strength = 0.8f;
	float *strength = value;
	bool on;
	if (key_switch.parse(key, text, context, &on, error)) {
		*strength = on ? usual_strength : 0;
		return true;
	}
	if (strchr(text, '%'))
		return key_percentage.parse(key, text, context, strength, error);
	if (isalpha((unsigned char)*text))
		return error_set(error, "expected yes, no or a percentage, not '%s'", text);
	return key_number.parse(key, text, context, strength, error);
}

static const struct key_type key_depth_cue = {
	.name = "switch or percentage",
	.parse = parse_depth_cue,
	.unset = unset_number,
};

static bool parse_line_pattern(const struct key *key UNUSED, const char *text,
                               struct key_context *context UNUSED, void *value, struct error *error)
{
	static const struct {
		const char *name, *digits;
	} named[] = {
		{"solid", "1"},
		{"dashed", "1111110000"},
		{"dotted", "100"},
		{"dash-dot", "111111000100"},
	};
	for (size_t i = 0; i < LENGTH_OF(named); i++)
		if (key_word_is(text, named[i].name))
			text = named[i].digits;

	size_t length = strlen(text);
	if (length >= PATTERN_BITS || strspn(text, "01") != length || !strchr(text, '1'))
		return error_set(error,
		                 "expected solid, dashed, dotted, dash-dot, or up to %d ones and zeros "
		                 "such as 11100, not '%s'",
		                 PATTERN_BITS - 1, text);
	uint32_t pattern = 1;
	while (length--)
		pattern = pattern << 1 | (text[length] == '1');
	*(uint32_t *)value = pattern;
	return true;
}

static const struct key_type key_line_pattern = {.name = "pattern", .parse = parse_line_pattern};

#define SURFACE(member) offsetof(struct surface_config, member)

const struct key surface_keys[] = {
	{"color", &key_moving_color, SURFACE(moving_color), NULL, "the surface's colour"},
	{"texture", &key_texture, SURFACE(texture), NULL, "a picture on the surface"},
	{"solid", &key_choice, SURFACE(solid), NULL, "a material to carve it from",
     .choices = solid_names},
	{"bump", &key_texture, SURFACE(bump), NULL, "a picture whose bright parts look raised"},
	{"displace", &key_texture, SURFACE(displace), NULL,
     "a picture whose bright parts really raise the surface"},
	{"bump-depth", &key_number, SURFACE(bump_depth), NULL, "how steep the bumps are", -10, 10},
	{"style", &key_choice, SURFACE(style), NULL, "how it is drawn", .choices = style_names},
	{"gloss", &key_percentage, SURFACE(gloss), NULL, "the strength of highlights", 0, 1},
	{"metal", &key_percentage, SURFACE(metal), NULL, "100% for bare metal, 0% for paint or plastic",
     0, 1},
	{"roughness", &key_percentage, SURFACE(roughness), NULL, "how blurred its reflections are", 0,
     1},
	{"cull", &key_choice, SURFACE(cull), NULL, "which faces are left out", .choices = cull_names},
	{"depth-cue", &key_depth_cue, SURFACE(depth_cue), NULL, "fade with distance", 0, 1},
	{"depth-cue-color", &key_colors, SURFACE(depth_colors), NULL, "colours from near to far"},
	{"line-width", &key_length, SURFACE(line_width), NULL, "the width of wires and points", 0,
     MAX_LINE_PIXELS},
	{"line-pattern", &key_line_pattern, SURFACE(line_pattern), NULL, "the dashes of wires"},
	{0},
};

/* A number of the solid's own units, which may be written as a percentage. */
static bool parse_extent(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	return (strchr(text, '%') ? &key_percentage : &key_number)
	    ->parse(key, text, context, value, error);
}

static const struct key_type key_extent = {
	.name = "number or percentage", .parse = parse_extent, .unset = unset_number};

/* One number is the rate about Y. */
static bool parse_spin(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	float *spin = value;
	spin[0] = spin[2] = 0;
	return key_number.parse(key, text, context, &spin[1], error) ||
	       key_vector.parse(key, text, context, spin, error);
}

static void unset_spin(void *value)
{
	key_vector.unset(value);
}

static const struct key_type key_spin = {
	.name = "vector", .parse = parse_spin, .unset = unset_spin};

#define EXTRUSION(member) offsetof(struct extrusion_config, member)

const struct key extrusion_keys[] = {
	{"extrude", &key_switch, EXTRUSION(extrude), "no",
     "make a logo into a solid of its own outline"},
	{"thickness", &key_extent, EXTRUSION(thickness), NULL,
     "how deep solid letters or an extruded logo are", 0.001, 100},
	{"bevel", &key_extent, EXTRUSION(bevel), NULL, "the width of its rounded edge", 0, 1},
	{0},
};

#define OBJECT(member) offsetof(struct object_config, member)

const struct key turning_keys[] = {
	{"rotation", &key_moving_vector, OBJECT(rotation), NULL, "degrees about X, then Y, then Z"},
	{"spin", &key_spin, OBJECT(spin), NULL, "degrees per second about Y, or about each axis"},
	{"animation", &key_string, OBJECT(animation), NULL,
     "which animation plays: a name, a number from 1, or none"},
	{0},
};

static const struct key placing_keys[] = {
	{"model", &key_model, OBJECT(model), NULL, "a 3D model file, a logo or a built-in shape"},
	{"solid-text", &key_text, OBJECT(extrusion.text), NULL, "words to show as solid letters"},
	{"font", &key_font, OBJECT(extrusion.font), NULL, "a family and style, or a font file"},
	{"position", &key_moving_vector, OBJECT(position), "0 0 0", "where its origin lies"},
	{"scale", &key_moving_scale, OBJECT(scale), "1",
     "how many times larger it is; a negative number mirrors it"},
	{"shear", &key_moving_vector, OBJECT(shear), "0 0 0", "slants it: x by y, x by z, and y by z"},
	{"matrix", &key_matrix, OBJECT(matrix), NULL, "a transformation of three rows of four numbers"},
	{"opacity", &key_moving_percentage, OBJECT(opacity), "100%",
     "how much it hides what is behind it", 0, 1},
	{"copies", &key_integer, OBJECT(copies), NULL,
     "how many times it shows; in formulas, i counts the copies", 1, MAX_COPIES},
	{"parent", &key_parent, OBJECT(parent), NULL, "an object that carries it"},
	{"detail", &key_model, OBJECT(detail), NULL, "a model that lies on its surface"},
	{"detail-distance", &key_number, OBJECT(detail_distance), NULL,
     "how near the camera comes before the detail shows", 0, 1e9},
	{0},
};

const struct key_group object_keys[] = {
	{placing_keys, 0},
	{turning_keys, 0},
	{extrusion_keys, OBJECT(extrusion)},
	{surface_keys, OBJECT(surface)},
	{0},
};

static int choice_or(int own, int inherited)
{
	return own == KEY_UNSET ? inherited : own;
}

static float number_or(float own, float inherited)
{
	return isnan(own) ? inherited : own;
}

struct surface_config surface_config_merged(const struct surface_config *own,
                                            const struct surface_config *inherited)
{
	/* A texture and a solid exclude each other, so either one overrides both. */
	const struct surface_config *covering =
		texture_source_is_set(&own->texture) || own->solid != KEY_UNSET ? own : inherited;
	/* So do a colour and colours by depth, which multiply white. */
	const struct surface_config *colored =
		moving_is_set(&own->moving_color) || own->depth_colors.count > 0 ? own : inherited;
	struct moving color = colored->moving_color;
	if (!moving_is_set(&color) && colored->depth_colors.count > 0)
		color = (struct moving){{1, 1, 1, 1}};
	struct instant start;
	instant_init(&start, formula_inputs_at(0, 0));
	return (struct surface_config){
		.moving_color = color,
		.color = !moving_is_set(&color) ? 0
	             : color.keyframes      ? moving_color(&color, &start) | COLOR_BLACK
	                                    : moving_color(&color, &start),
		.depth_colors = colored->depth_colors,
		.texture = covering->texture,
		.solid = covering->solid,
		.bump = texture_source_is_set(&own->bump) ? own->bump : inherited->bump,
		.displace = texture_source_is_set(&own->displace) ? own->displace : inherited->displace,
		.bump_depth = number_or(own->bump_depth, inherited->bump_depth),
		.style = choice_or(own->style, inherited->style),
		.cull = choice_or(own->cull, inherited->cull),
		.gloss = number_or(own->gloss, inherited->gloss),
		.metal = number_or(own->metal, inherited->metal),
		.roughness = number_or(own->roughness, inherited->roughness),
		.depth_cue = number_or(own->depth_cue, inherited->depth_cue),
		.line_width = isnan(own->line_width.amount) ? inherited->line_width : own->line_width,
		.line_pattern = own->line_pattern ? own->line_pattern : inherited->line_pattern,
	};
}
