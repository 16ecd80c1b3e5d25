/* The key types of values that move, and the keys that a section's motion shares. */

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/time.h"
#include "motion/moving.h"

/* As for any number in the file. */
#define NUMBER_MAX 1e12f
#define BLANKS " \t"

enum kind {
	KIND_NUMBER,
	KIND_PERCENTAGE,
	KIND_VECTOR,
	KIND_SCALE,
	KIND_COLOR,
	KIND_OFFSET,
};

static const struct {
	int count;
	const char *example;
} kinds[] = {
	[KIND_NUMBER] = {1, "a number, such as 2 or (1 + t)"},
	[KIND_PERCENTAGE] = {1, "a percentage, such as 50% or (10 * t)%"},
	[KIND_VECTOR] = {3, "three numbers, such as 0 (sin(t)) -2"},
	[KIND_SCALE] = {3, "one number or three, such as (1 + t) or 1 (1 + t) 1"},
	[KIND_COLOR] = {3, "a colour, or red, green and blue from 0 to 1, such as 1 (t / 4) 0"},
	[KIND_OFFSET] = {2, "two lengths, such as 40px 5% or (10 * sin(t))% 0"},
};

struct parsing {
	enum kind kind;
	const struct key *key;
	struct key_context *context;
	const char *text;
	struct motion_section *section;
	unsigned uses;
	struct error *error;
};

/* Part of the value, without blanks at its ends. */
struct part {
	const char *start, *end;
};

static struct motion_section *section_of(struct key_context *context, struct error *error)
{
	const void *section = NULL;
	return context->link(context, "motion", "", &section, error) ? (struct motion_section *)section
	                                                             : NULL;
}

static int column_of(const struct parsing *parsing, const char *at)
{
	return parsing->section->column + (int)(at - parsing->text);
}

static bool refuse(const struct parsing *parsing, const char *at, const char *expected)
{
	return error_set(parsing->error, "column %d: expected %s", column_of(parsing, at), expected);
}

static bool parse_offset(const char *text, float numbers[MOVING_MAX_NUMBERS], struct error *error)
{
	const char *rest = text;
	for (int axis = 0; axis < 2; axis++) {
		struct length length;
		if (axis > 0 && rest[0] == ',' && rest[1] && strchr(BLANKS, rest[1]))
			rest += 1 + strspn(rest + 1, BLANKS);
		if (!length_scan(&rest, &length) || (axis > 0 && *rest))
			return error_set(error, "'%.100s' is not two lengths such as 40px 5%%", text);
		numbers[axis + 2 * length.is_fraction] = length.amount;
	}
	return true;
}

static bool parse_constant(const struct parsing *parsing, const char *text,
                           float numbers[MOVING_MAX_NUMBERS])
{
	const struct key *key = parsing->key;
	struct key_context *context = parsing->context;
	struct error *error = parsing->error;
	memset(numbers, 0, MOVING_MAX_NUMBERS * sizeof(*numbers));
	uint32_t color;
	switch (parsing->kind) {
	case KIND_NUMBER:
		return key_number.parse(key, text, context, numbers, error);
	case KIND_PERCENTAGE:
		return key_percentage.parse(key, text, context, numbers, error);
	case KIND_SCALE:
		if (strpbrk(text, BLANKS))
			break;
		if (!key_number.parse(key, text, context, numbers, error))
			return false;
		numbers[1] = numbers[2] = numbers[0];
		return true;
	case KIND_VECTOR:
		break;
	case KIND_COLOR:
		if (!key_color.parse(key, text, context, &color, error))
			return false;
		for (int k = 0; k < 4; k++)
			numbers[k] = (float)((color << 8 | color >> 24) >> (24 - 8 * k) & 0xff) / 255;
		return true;
	case KIND_OFFSET:
		return parse_offset(text, numbers, error);
	}
	return key_vector.parse(key, text, context, numbers, error);
}

static bool scan_formula(struct parsing *parsing, const char **at, struct term *term)
{
	const char *start = *at;
	struct formula_list *list = &parsing->section->formulas;
	int formula = formula_scan(list, (struct formula_text){parsing->text, parsing->section->column},
	                           at, parsing->context->arena, parsing->error);
	if (formula < 0)
		return false;
	parsing->uses |= list->operations[formula].uses;
	*term = (struct term){1, formula};
	return !(parsing->uses & FORMULA_USES_POINT) ||
	       refuse(parsing, start, "one value for the whole picture, without x, y, r or a");
}

/* A number or a formula, its unit, and the blanks after them. */
static bool scan_term(struct parsing *parsing, const char **at, struct term *term, bool *percent)
{
	const char *start = *at;
	if (**at == '(') {
		if (!scan_formula(parsing, at, term))
			return false;
		*at += strspn(*at, BLANKS);
		*percent = **at == '%';
		term->number = *percent ? 0.01 : 1;
		*at += *percent ? 1 : strncasecmp(*at, "px", 2) == 0 ? 2 : 0;
		*at += strspn(*at, BLANKS);
	} else {
		struct length length;
		if (!length_scan(at, &length))
			return error_set(parsing->error,
			                 "column %d: expected %s; all of a formula goes in parentheses",
			                 column_of(parsing, start), kinds[parsing->kind].example);
		*term = (struct term){length.amount, -1};
		*percent = length.is_fraction;
	}
	return !*percent || parsing->kind == KIND_PERCENTAGE || parsing->kind == KIND_OFFSET ||
	       refuse(parsing, start, kinds[parsing->kind].example);
}

static bool parse_terms(struct parsing *parsing, struct part part, struct term *numbers)
{
	enum kind kind = parsing->kind;
	int count = 0;
	for (const char *at = part.start; at < part.end; count++) {
		const char *start = at;
		struct term term;
		bool percent = false;
		if (!scan_term(parsing, &at, &term, &percent))
			return false;
		if (count == kinds[kind].count)
			return refuse(parsing, start, kinds[kind].example);
		numbers[count + (kind == KIND_OFFSET && percent ? 2 : 0)] = term;
		if (at < part.end && at[0] == ',' && at[1] && strchr(BLANKS "(", at[1]))
			at += 1 + strspn(at + 1, BLANKS);
	}
	if (kind == KIND_COLOR)
		numbers[3].number = 1;
	if (kind == KIND_SCALE && count == 1)
		numbers[1] = numbers[2] = numbers[0];
	else if (count < kinds[kind].count)
		return refuse(parsing, part.start, kinds[kind].example);
	return true;
}

/* A lone `t` or `i` tells of one whose parentheses were forgotten. */
static bool has_formula(struct part part)
{
	for (const char *c = part.start; c < part.end; c++) {
		bool alone =
			(c == part.start || !isalpha((unsigned char)c[-1])) && !isalpha((unsigned char)c[1]);
		if (*c == '(' || (alone && (*c == 't' || *c == 'i')))
			return true;
	}
	return false;
}

static const char *copy_part(const struct parsing *parsing, struct part part)
{
	return arena_copy_text(parsing->context->arena, part.start, (size_t)(part.end - part.start),
	                       parsing->error);
}

static bool parse_value(struct parsing *parsing, struct part part, struct term *numbers)
{
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		numbers[k] = (struct term){0, -1};
	if (has_formula(part))
		return parse_terms(parsing, part, numbers);

	float constant[MOVING_MAX_NUMBERS];
	const char *text = copy_part(parsing, part);
	if (!text || !parse_constant(parsing, text, constant))
		return error_prefix(parsing->error, "column %d", column_of(parsing, part.start));
	for (int k = 0; k < MOVING_MAX_NUMBERS; k++)
		numbers[k].number = constant[k];
	return true;
}

static bool parse_time(struct parsing *parsing, struct part part, struct term *seconds)
{
	const char *at = part.start;
	if (*at == '(') {
		if (!scan_formula(parsing, &at, seconds))
			return false;
		at += strspn(at, BLANKS);
		return at + (*at == 's') >= part.end ||
		       refuse(parsing, at, "seconds, such as (duration - 1)s, and then ':'");
	}
	int64_t time_ns;
	const char *text = copy_part(parsing, part);
	if (!text ||
	    !key_time.parse(&(struct key){0}, text, parsing->context, &time_ns, parsing->error))
		return error_prefix(parsing->error, "column %d", column_of(parsing, at));
	*seconds = (struct term){(double)time_ns / NS_PER_S, -1};
	return true;
}

static struct part trimmed(const char *start, const char *end)
{
	while (start < end && strchr(BLANKS, *start))
		start++;
	while (end > start && strchr(BLANKS, end[-1]))
		end--;
	return (struct part){start, end};
}

/* The last comma outside parentheses, since a value may have commas of its own; or NULL. */
static const char *last_comma(const char *start, const char *end)
{
	for (int depth = 0; end > start; end--) {
		depth += (end[-1] == ')') - (end[-1] == '(');
		if (end[-1] == ',' && depth <= 0)
			return end - 1;
	}
	return NULL;
}

static bool parse_keyframes(struct parsing *parsing, struct keyframe *keyframes, int count)
{
	const char *start = parsing->text;
	double latest = 0;
	for (struct keyframe *keyframe = keyframes; keyframe < keyframes + count; keyframe++) {
		const char *colon = strchr(start, ':'), *next = strchrnul(colon + 1, ':');
		const char *end = *next ? last_comma(colon, next) : next;
		if (!end)
			return refuse(parsing, next, "a comma between keyframes, as in '0s: 1, 2s: 3'");
		struct part time = trimmed(start, colon);
		struct part value = trimmed(colon + 1, end - (!*end && end[-1] == ','));
		if (!parse_time(parsing, time, &keyframe->seconds) ||
		    !parse_value(parsing, value, keyframe->numbers))
			return false;
		if (keyframe->seconds.formula < 0 && keyframe->seconds.number < latest)
			return refuse(parsing, time.start, "a time that is not before the one to its left");
		if (keyframe->seconds.formula < 0)
			latest = keyframe->seconds.number;
		start = end + 1;
	}
	return true;
}

static bool parse_moving(enum kind kind, const struct key *key, const char *text,
                         struct key_context *context, struct moving *moving, struct error *error)
{
	struct parsing parsing = {kind, key, context, text, .error = error};
	*moving = (struct moving){0};
	struct part whole = trimmed(text, strchr(text, '\0'));
	if (!strchr(text, ':') && !has_formula(whole))
		return parse_constant(&parsing, text, moving->constant);

	int colons = 0;
	for (const char *c = text; *c; c++)
		colons += *c == ':';
	if (colons > MOVING_MAX_KEYFRAMES)
		return error_set(error, "more than %d keyframes", MOVING_MAX_KEYFRAMES);
	int count = max_int(colons, 1);
	struct keyframe *keyframes = arena_allocate(context->arena, count, sizeof(*keyframes), error);
	if (!keyframes || !(parsing.section = section_of(context, error)))
		return false;
	keyframes->seconds.formula = -1;
	if (colons > 0 ? !parse_keyframes(&parsing, keyframes, count)
	               : !parse_value(&parsing, whole, keyframes->numbers))
		return false;

	bool limited = key->min != 0 || key->max != 0;
	*moving = (struct moving){
		.keyframe_count = count,
		.keyframes = keyframes,
		.section = parsing.section,
		.min = limited ? (float)key->min : -NUMBER_MAX,
		.max = limited ? (float)key->max : NUMBER_MAX,
		.uses = parsing.uses,
	};
	return true;
}

static void unset_moving(void *value)
{
	*(struct moving *)value = (struct moving){{NAN, NAN, NAN, NAN}};
}

// clang-format off
#define MOVING_TYPE(word, kind, name) \
	static bool parse_moving_##word(const struct key *key, const char *text, \
	                                struct key_context *context, void *value, struct error *error) \
	{ \
		return parse_moving(kind, key, text, context, value, error); \
	} \
	const struct key_type key_moving_##word = {name, parse_moving_##word, unset_moving}

MOVING_TYPE(number, KIND_NUMBER, "number");
MOVING_TYPE(percentage, KIND_PERCENTAGE, "percentage");
MOVING_TYPE(vector, KIND_VECTOR, "vector");
MOVING_TYPE(scale, KIND_SCALE, "number or vector");
MOVING_TYPE(color, KIND_COLOR, "color");
MOVING_TYPE(offset, KIND_OFFSET, "lengths");
// clang-format on

static bool parse_point_formula(const struct key *key UNUSED, const char *text,
                                struct key_context *context, void *value, struct error *error)
{
	struct motion_section *section = section_of(context, error);
	int formula =
		section ? formula_parse(&section->formulas, (struct formula_text){text, section->column},
	                            context->arena, error)
				: -1;
	if (formula >= 0)
		*(struct point_formula *)value = (struct point_formula){&section->formulas, formula};
	return formula >= 0;
}

const struct key_type key_point_formula = {"formula", parse_point_formula};

static bool parse_let(const struct key *key UNUSED, const char *text, struct key_context *context,
                      void *value UNUSED, struct error *error)
{
	struct motion_section *section = section_of(context, error);
	return section &&
	       formula_define(&section->formulas, (struct formula_text){text, section->column},
	                      context->arena, error);
}

static const struct key_type key_let = {"name and formula", parse_let, .repeats = true};

static const char *const eases[] = {"smooth", "linear", "in", "out", "spring", NULL};
static const char *const repeats[] = {"no", "loop", "bounce", NULL};

#define AT(member) offsetof(struct motion_section, member)
static const struct key keys[] = {
	{"let", &key_let, AT(formulas), NULL, "name = formula, for the section's other formulas"},
	{"ease", &key_choice, AT(ease), "smooth", "how keyframes are joined", .choices = eases},
	{"repeat", &key_choice, AT(repeat), "no", "what follows the last keyframe", .choices = repeats},
	{0},
};

const struct key_group motion_keys[] = {{keys}, {0}};
