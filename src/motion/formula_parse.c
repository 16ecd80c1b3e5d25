/*
 * comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
 * sum        = product {("+" | "-") product}
 * product    = factor {("*" | "/" | "%") factor}
 * factor     = ("-" | "+") factor | atom ["^" factor]
 * atom       = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
 */

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/keys/words.h"
#include "motion/formula.h"

#define DIGITS "0123456789"
#define NAME_MAX_BYTES 63
#define MAX_ARGUMENTS 3
/* Whole powers up to this are multiplied out, which is faster and more exact. */
#define MAX_PLAIN_POWER 16

struct formula_name {
	const struct formula_name *next;
	int formula;
	char name[NAME_MAX_BYTES + 1];
};

/* After a mistake the parser runs to its end without adding anything, and keeps the first cause. */
struct parser {
	struct formula_list *list;
	struct formula_text text;
	const char *at;
	int depth;
	bool failed;
	struct arena *arena;
	struct error *error;
};

PRINTF_LIKE(3, 4)
static int fail(struct parser *parser, const char *where, const char *format, ...)
{
	if (parser->failed)
		return 0;
	parser->failed = true;
	char cause[sizeof(parser->error->message)];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	error_set(parser->error, "column %d: %s",
	          parser->text.column + (int)(where - parser->text.start), cause);
	return 0;
}

static bool same_operation(const struct formula_operation *a, const struct formula_operation *b)
{
	return a->code == b->code && a->number == b->number &&
	       memcmp(a->operands, b->operands, sizeof(a->operands)) == 0;
}

static int append(struct parser *parser, struct formula_operation operation)
{
	struct formula_list *list = parser->list;
	for (int i = 0; i < list->count; i++) {
		if (same_operation(&list->operations[i], &operation))
			return i;
	}
	if (list->count == FORMULA_MAX_OPERATIONS)
		return fail(parser, parser->at,
		            "the section's formulas are too long: they have more than %d operations",
		            FORMULA_MAX_OPERATIONS);
	if (list->count == list->capacity) {
		int capacity = max_int(2 * list->capacity, 16);
		struct error error;
		struct formula_operation *larger =
			arena_allocate(parser->arena, capacity, sizeof(*larger), &error);
		if (!larger)
			return fail(parser, parser->at, "%s", error.message);
		if (list->count > 0)
			memcpy(larger, list->operations, list->count * sizeof(*larger));
		list->operations = larger;
		list->capacity = capacity;
	}
	list->operations[list->count] = operation;
	return list->count++;
}

static int number(struct parser *parser, double value)
{
	if (parser->failed)
		return 0;
	return append(parser, (struct formula_operation){FORMULA_NUMBER, .number = value});
}

static int variable(struct parser *parser, enum formula_code code)
{
	return parser->failed ? 0 : append(parser, (struct formula_operation){code, 1 << code});
}

static int operate3(struct parser *parser, enum formula_code code, int a, int b, int c)
{
	if (parser->failed)
		return 0;
	const struct formula_operation *all = parser->list->operations;
	uint8_t uses = all[a].uses | all[b].uses | all[c].uses;
	bool singular = all[a].singular || all[b].singular || all[c].singular ||
	                (code == FORMULA_ATAN2 && uses & FORMULA_USES_POINT) ||
	                (code == FORMULA_DIVIDE && all[b].uses & FORMULA_USES_POINT);
	return append(parser, (struct formula_operation){
							  code, uses, singular, {(uint16_t)a, (uint16_t)b, (uint16_t)c}});
}

static int operate(struct parser *parser, enum formula_code code, int a, int b)
{
	return operate3(parser, code, a, b, a);
}

static int apply(struct parser *parser, enum formula_code code, int a)
{
	return operate3(parser, code, a, a, a);
}

static int taken_from(struct parser *parser, double whole, int part)
{
	return operate(parser, FORMULA_SUBTRACT, number(parser, whole), part);
}

static int shifted(struct parser *parser, int a, double by)
{
	return operate(parser, FORMULA_ADD, a, number(parser, by));
}

static int modulo(struct parser *parser, int a, int b)
{
	int times = apply(parser, FORMULA_FLOOR, operate(parser, FORMULA_DIVIDE, a, b));
	return operate(parser, FORMULA_SUBTRACT, a, operate(parser, FORMULA_MULTIPLY, b, times));
}

static int whole_power(struct parser *parser, int base, int exponent)
{
	if (exponent == 1)
		return base;
	int half = whole_power(parser, base, exponent / 2);
	int square = operate(parser, FORMULA_MULTIPLY, half, half);
	return exponent % 2 ? operate(parser, FORMULA_MULTIPLY, square, base) : square;
}

static int power(struct parser *parser, int base, int exponent)
{
	double value = parser->failed ? 0 : parser->list->operations[exponent].number;
	if (value >= 1 && value <= MAX_PLAIN_POWER && value == floor(value))
		return whole_power(parser, base, (int)value);
	return operate(parser, FORMULA_POWER, base, exponent);
}

static int build_cos(struct parser *parser, const int *of)
{
	return apply(parser, FORMULA_SIN, shifted(parser, of[0], M_PI / 2));
}

static int build_tan(struct parser *parser, const int *of)
{
	int sine = apply(parser, FORMULA_SIN, of[0]);
	return operate(parser, FORMULA_DIVIDE, sine, build_cos(parser, of));
}

static int build_abs(struct parser *parser, const int *of)
{
	return operate(parser, FORMULA_MAX, of[0], taken_from(parser, 0, of[0]));
}

static int build_fract(struct parser *parser, const int *of)
{
	return operate(parser, FORMULA_SUBTRACT, of[0], apply(parser, FORMULA_FLOOR, of[0]));
}

static int build_mix(struct parser *parser, const int *of)
{
	int way = operate(parser, FORMULA_SUBTRACT, of[1], of[0]);
	return operate(parser, FORMULA_ADD, of[0], operate(parser, FORMULA_MULTIPLY, way, of[2]));
}

static int build_clamp(struct parser *parser, const int *of)
{
	return operate(parser, FORMULA_MIN, operate(parser, FORMULA_MAX, of[0], of[1]), of[2]);
}

static int build_smoothstep(struct parser *parser, const int *of)
{
	int gone = operate(parser, FORMULA_SUBTRACT, of[2], of[0]);
	int way = operate(parser, FORMULA_SUBTRACT, of[1], of[0]);
	int share = operate(parser, FORMULA_DIVIDE, gone, way);
	int zero = number(parser, 0);
	share = build_clamp(parser, (int[]){share, zero, number(parser, 1)});
	int rest = taken_from(parser, 3, operate(parser, FORMULA_ADD, share, share));
	return operate(parser, FORMULA_MULTIPLY, whole_power(parser, share, 2), rest);
}

/* Gradient noise is 0 at whole numbers, which are the very ones that people try. */
static int build_noise(struct parser *parser, const int *of)
{
	int x = shifted(parser, of[0], 0.31), y = shifted(parser, of[1], 0.57);
	return operate3(parser, FORMULA_NOISE, x, y, shifted(parser, of[2], 0.43));
}

/* Each is one operation, or is built of several. Arguments that are left out are 0. */
static const struct function {
	const char *name;
	int least, most;
	enum formula_code code;
	int (*build)(struct parser *parser, const int *of);
} functions[] = {
	{"abs", 1, 1, .build = build_abs},
	{"atan2", 2, 2, FORMULA_ATAN2},
	{"clamp", 3, 3, .build = build_clamp},
	{"cos", 1, 1, .build = build_cos},
	{"exp", 1, 1, FORMULA_EXP},
	{"floor", 1, 1, FORMULA_FLOOR},
	{"fract", 1, 1, .build = build_fract},
	{"log", 1, 1, FORMULA_LOG},
	{"max", 2, 2, FORMULA_MAX},
	{"min", 2, 2, FORMULA_MIN},
	{"mix", 3, 3, .build = build_mix},
	{"noise", 1, 3, .build = build_noise},
	{"random", 1, 3, FORMULA_RANDOM},
	{"sin", 1, 1, FORMULA_SIN},
	{"smoothstep", 3, 3, .build = build_smoothstep},
	{"sqrt", 1, 1, FORMULA_SQRT},
	{"tan", 1, 1, .build = build_tan},
};

static int build_pi(struct parser *parser)
{
	return number(parser, M_PI);
}

static int build_radius(struct parser *parser)
{
	int across = whole_power(parser, variable(parser, FORMULA_X), 2);
	int down = whole_power(parser, variable(parser, FORMULA_Y), 2);
	return apply(parser, FORMULA_SQRT, operate(parser, FORMULA_ADD, across, down));
}

static int build_angle(struct parser *parser)
{
	int y = variable(parser, FORMULA_Y);
	return operate(parser, FORMULA_ATAN2, y, variable(parser, FORMULA_X));
}

/* Each has a meaning where the variable `code` has. */
static const struct built_in {
	const char *name;
	enum formula_code code;
	int (*build)(struct parser *parser);
} built_ins[] = {
	{"t", FORMULA_T},
	{"duration", FORMULA_DURATION},
	{"pi", FORMULA_T, build_pi},
	{"i", FORMULA_I},
	{"n", FORMULA_N},
	{"x", FORMULA_X},
	{"y", FORMULA_Y},
	{"r", FORMULA_X, build_radius},
	{"a", FORMULA_X, build_angle},
};

static const struct function *find_function(const char *name)
{
	for (size_t i = 0; i < LENGTH_OF(functions); i++) {
		if (strcasecmp(name, functions[i].name) == 0)
			return &functions[i];
	}
	return NULL;
}

static const struct built_in *find_built_in(const char *name)
{
	for (size_t i = 0; i < LENGTH_OF(built_ins); i++) {
		if (strcasecmp(name, built_ins[i].name) == 0)
			return &built_ins[i];
	}
	return NULL;
}

static bool has_meaning(const struct formula_list *list, const struct built_in *built_in)
{
	return built_in && list->variables & 1u << built_in->code;
}

static const struct formula_name *find_defined(const struct formula_list *list, const char *name)
{
	const struct formula_name *defined = list->names;
	while (defined && strcasecmp(name, defined->name) != 0)
		defined = defined->next;
	return defined;
}

static void skip_blanks(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t");
}

static bool take(struct parser *parser, const char *sign)
{
	skip_blanks(parser);
	if (parser->failed || strncmp(parser->at, sign, strlen(sign)) != 0)
		return false;
	parser->at += strlen(sign);
	return true;
}

static bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* Says what is wrong with the text from here on, where `wanted` should have stood. */
static int fail_here(struct parser *parser, const char *wanted)
{
	const char *at = parser->at;
	if (!*at)
		return fail(parser, at, "%s is missing at the end", wanted);
	if (*at == ',' && at > parser->text.start && isdigit((unsigned char)at[-1]) &&
	    isdigit((unsigned char)at[1]))
		return fail(parser, at, "write decimals with a point, not a comma");
	if (*at == '*' && at > parser->text.start && at[-1] == '*')
		return fail(parser, at - 1, "a power is written with '^', not '**'");
	if (*at == '=')
		return fail(parser, at, "a comparison is written with '==', not '='");
	int length = 1;
	while (is_letter(*at) ? is_letter(at[length]) : (at[length] & 0xc0) == 0x80)
		length++;
	return fail(parser, at, "expected %s, not '%.*s'", wanted, min_int(length, NAME_MAX_BYTES), at);
}

static void take_name(struct parser *parser, char name[NAME_MAX_BYTES + 1])
{
	const char *start = parser->at;
	while (is_letter(*parser->at) || isdigit((unsigned char)*parser->at))
		parser->at++;
	if (parser->at - start > NAME_MAX_BYTES)
		fail(parser, start, "the name is longer than %d letters", NAME_MAX_BYTES);
	snprintf(name, NAME_MAX_BYTES + 1, "%.*s", (int)(parser->at - start), start);
}

static int fail_unknown(struct parser *parser, const char *where, const char *name, bool called)
{
	const struct built_in *elsewhere = called ? NULL : find_built_in(name);
	if (elsewhere)
		return fail(parser, where, "'%s' has a meaning only in %s", name,
		            1u << elsewhere->code & FORMULA_USES_COPY
		                ? "an [object]"
		                : "the formulas of 'effect = formula' and 'warp = formula'");

	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; called && i < LENGTH_OF(functions); i++)
		suggestion_consider(&suggestion, functions[i].name);
	/* Any single letter is one slip from any other. */
	for (size_t i = 0; !called && name[1] && i < LENGTH_OF(built_ins); i++) {
		if (has_meaning(parser->list, &built_ins[i]))
			suggestion_consider(&suggestion, built_ins[i].name);
	}
	for (const struct formula_name *each = parser->list->names; !called && name[1] && each;
	     each = each->next)
		suggestion_consider(&suggestion, each->name);
	struct error error;
	error_unknown(&error, called ? "function" : "name", &suggestion);
	return fail(parser, where, "%s", error.message);
}

static int parse_comparison(struct parser *parser);

static void take_closing(struct parser *parser)
{
	if (!take(parser, ")"))
		fail_here(parser, *parser->at ? "an operator or ')'" : "')'");
}

static int parse_call(struct parser *parser, const char *where, const struct function *function)
{
	if (!take(parser, "("))
		return fail(parser, where, "'%s' is a function: write %s(...)", function->name,
		            function->name);
	int of[MAX_ARGUMENTS], count = 0;
	do {
		int argument = parse_comparison(parser);
		if (count < MAX_ARGUMENTS)
			of[count] = argument;
		count++;
	} while (take(parser, ","));
	take_closing(parser);
	if (count < function->least || count > function->most)
		return fail(parser, where, "'%s' takes %s%d value%s, not %d", function->name,
		            function->least < function->most ? "up to " : "", function->most,
		            function->most > 1 ? "s" : "", count);

	for (; count < MAX_ARGUMENTS; count++)
		of[count] = count < function->most ? number(parser, 0) : of[0];
	return function->build ? function->build(parser, of)
	                       : operate3(parser, function->code, of[0], of[1], of[2]);
}

static int parse_name(struct parser *parser)
{
	const char *where = parser->at;
	char name[NAME_MAX_BYTES + 1];
	take_name(parser, name);
	const struct function *function = find_function(name);
	if (function)
		return parse_call(parser, where, function);
	const struct formula_name *defined = find_defined(parser->list, name);
	if (defined)
		return defined->formula;
	const struct built_in *built_in = find_built_in(name);
	if (has_meaning(parser->list, built_in))
		return built_in->build ? built_in->build(parser) : variable(parser, built_in->code);
	return fail_unknown(parser, where, name, take(parser, "("));
}

/* strtod alone would take "0x10" too. */
static int parse_number(struct parser *parser)
{
	const char *start = parser->at;
	char decimal[64], *end;
	snprintf(decimal, sizeof(decimal), "%.*s", (int)strspn(start, DIGITS ".eE+-"), start);
	double value = strtod(decimal, &end);
	if (end == decimal)
		return fail_here(parser, "a number, a name or '('");
	parser->at += end - decimal;
	return isfinite(value) ? number(parser, value) : fail(parser, start, "the number is too large");
}

static int parse_atom(struct parser *parser)
{
	if (take(parser, "(")) {
		int inside = parse_comparison(parser);
		take_closing(parser);
		return inside;
	}
	return is_letter(*parser->at) ? parse_name(parser) : parse_number(parser);
}

static int parse_factor(struct parser *parser)
{
	if (parser->failed || parser->depth == FORMULA_MAX_DEPTH)
		return fail(parser, parser->at, "the formula is nested more than %d deep",
		            FORMULA_MAX_DEPTH);
	parser->depth++;
	int result;
	if (take(parser, "-")) {
		result = taken_from(parser, 0, parse_factor(parser));
	} else if (take(parser, "+")) {
		result = parse_factor(parser);
	} else {
		result = parse_atom(parser);
		if (take(parser, "^"))
			result = power(parser, result, parse_factor(parser));
	}
	parser->depth--;
	return result;
}

static int parse_product(struct parser *parser)
{
	for (int result = parse_factor(parser);;) {
		if (take(parser, "*"))
			result = operate(parser, FORMULA_MULTIPLY, result, parse_factor(parser));
		else if (take(parser, "/"))
			result = operate(parser, FORMULA_DIVIDE, result, parse_factor(parser));
		else if (take(parser, "%"))
			result = modulo(parser, result, parse_factor(parser));
		else
			return result;
	}
}

static int parse_sum(struct parser *parser)
{
	for (int result = parse_product(parser);;) {
		if (take(parser, "+"))
			result = operate(parser, FORMULA_ADD, result, parse_product(parser));
		else if (take(parser, "-"))
			result = operate(parser, FORMULA_SUBTRACT, result, parse_product(parser));
		else
			return result;
	}
}

static int parse_comparison(struct parser *parser)
{
	static const struct comparison {
		const char *sign;
		enum formula_code code;
		bool swapped, negated;
	} comparisons[] = {
		{"<=", FORMULA_LESS, true, true},
		{">=", FORMULA_LESS, false, true},
		{"<", FORMULA_LESS},
		{">", FORMULA_LESS, true},
		{"==", FORMULA_EQUAL},
		{"!=", FORMULA_EQUAL, false, true},
	};
	int left = parse_sum(parser);
	for (const struct comparison *each = comparisons; each < comparisons + LENGTH_OF(comparisons);
	     each++) {
		if (!take(parser, each->sign))
			continue;
		int right = parse_sum(parser);
		if (*parser->at == '<' || *parser->at == '>')
			return fail(parser, parser->at, "comparisons do not chain: write (a < b) * (b < c)");
		int holds = each->swapped ? operate(parser, each->code, right, left)
		                          : operate(parser, each->code, left, right);
		return each->negated ? taken_from(parser, 1, holds) : holds;
	}
	return left;
}

static int parse_rest(struct parser *parser)
{
	int formula = parse_comparison(parser);
	skip_blanks(parser);
	if (*parser->at == ')')
		fail(parser, parser->at, "this ')' closes nothing");
	else if (*parser->at)
		fail_here(parser, "an operator such as '*'");
	return parser->failed ? -1 : formula;
}

int formula_parse(struct formula_list *list, struct formula_text text, struct arena *arena,
                  struct error *error)
{
	return parse_rest(&(struct parser){list, text, text.start, .arena = arena, .error = error});
}

int formula_scan(struct formula_list *list, struct formula_text text, const char **at,
                 struct arena *arena, struct error *error)
{
	struct parser parser = {list, text, *at, .arena = arena, .error = error};
	int formula = parse_atom(&parser);
	*at = parser.at;
	return parser.failed ? -1 : formula;
}

bool formula_define(struct formula_list *list, struct formula_text text, struct arena *arena,
                    struct error *error)
{
	struct parser parser = {list, text, text.start, .arena = arena, .error = error};
	struct formula_name *defined = arena_allocate(arena, 1, sizeof(*defined), error);
	if (!defined)
		return false;
	take_name(&parser, defined->name);
	int count = 0;
	for (const struct formula_name *each = list->names; each; each = each->next)
		count++;

	if (!is_letter(*text.start) || !take(&parser, "="))
		fail(&parser, is_letter(*text.start) ? parser.at : text.start,
		     "write a name and its formula, such as 'let = turn = t / 4'");
	else if (find_function(defined->name) || find_defined(list, defined->name) ||
	         has_meaning(list, find_built_in(defined->name)))
		fail(&parser, text.start, "'%s' has a meaning already; choose another name", defined->name);
	else if (count == FORMULA_MAX_NAMES)
		fail(&parser, text.start, "the section has more than %d names", FORMULA_MAX_NAMES);
	if (parser.failed)
		return false;

	/* A name whose formula is wrong stands for 0, so that its uses are not reported as well. */
	defined->formula = parse_rest(&parser);
	bool parsed = defined->formula >= 0;
	if (!parsed) {
		struct error ignored;
		defined->formula = formula_parse(list, (struct formula_text){"0"}, arena, &ignored);
	}
	if (defined->formula >= 0) {
		defined->next = list->names;
		list->names = defined;
	}
	return parsed;
}
