#include "assets/data_config.h"

#include <math.h>
#include <string.h>

#define DEFAULT_DAYS 7
#define SECTION_PREFIX "data:"

/* Without blanks or quotes around it. */
static const char *copy_part(struct arena *arena, const char *text, const char *end,
                             struct error *error)
{
	text += strspn(text, " \t");
	while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	bool is_wrapped = end - text >= 2 && ((strchr("\"'", *text) && end[-1] == *text) ||
	                                      (*text == '{' && end[-1] == '}'));
	return arena_copy_text(arena, text + is_wrapped,
	                       end > text ? (size_t)(end - text) - (is_wrapped ? 2 : 0) : 0, error);
}

static bool parse_condition(const struct key *key UNUSED, const char *text,
                            struct key_context *context, void *value, struct error *error)
{
	static const struct {
		const char *sign;
		enum comparison comparison;
	} signs[] = {
		{"==", COMPARE_EQUAL},      {"=", COMPARE_EQUAL},    {"!=", COMPARE_UNEQUAL},
		{"<>", COMPARE_UNEQUAL},    {"<=", COMPARE_AT_MOST}, {"<", COMPARE_LESS},
		{">=", COMPARE_AT_LEAST},   {">", COMPARE_GREATER},  {" contains ", COMPARE_CONTAINS},
		{" lacks ", COMPARE_LACKS},
	};
	const char *first = NULL;
	size_t which = 0;
	for (size_t i = 0; i < LENGTH_OF(signs); i++) {
		const char *found = strcasestr(text, signs[i].sign);
		if (found && (!first || found < first)) {
			first = found;
			which = i;
		}
	}
	if (!first || first == text)
		return error_set(error, "write a column, one of = != < <= > >= contains lacks, and a "
		                        "value, as in 'Section = Coffee'");
	struct condition_list *list = value;
	if (list->count == QUERY_MAX_CONDITIONS)
		return error_set(error, "more than the limit of %d conditions", QUERY_MAX_CONDITIONS);
	if (!list->items && !(list->items = arena_allocate(context->arena, QUERY_MAX_CONDITIONS,
	                                                   sizeof(*list->items), error)))
		return false;
	const char *column = copy_part(context->arena, text, first, error);
	const char *wanted =
		copy_part(context->arena, first + strlen(signs[which].sign), text + strlen(text), error);
	list->items[list->count++] = (struct condition){column, wanted, signs[which].comparison};
	return column && wanted;
}

static bool parse_sort_key(struct sort_key *key, const char *text, struct arena *arena,
                           struct error *error)
{
	static const char *const directions[] = {"ascending", "descending", "asc", "desc"};
	key->descending = *text == '-';
	text += key->descending;
	const char *end = text + strlen(text), *space = strrchr(text, ' ');
	for (size_t i = 0; space && i < LENGTH_OF(directions); i++) {
		if (key_word_is(space + 1, directions[i])) {
			key->descending = i % 2;
			end = space;
		}
	}
	return (key->column = copy_part(arena, text, end, error));
}

static bool parse_sort(const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	struct name_list names;
	if (!key_names.parse(key, text, context, &names, error))
		return false;
	if (names.count > QUERY_MAX_SORT_KEYS)
		return error_set(error, "more than the limit of %d columns", QUERY_MAX_SORT_KEYS);
	struct sort_order *order = value;
	*order = (struct sort_order){
		.keys = arena_allocate(context->arena, names.count, sizeof(*order->keys), error)};
	for (size_t i = 0; order->keys && i < names.count; i++) {
		if (!parse_sort_key(&order->keys[order->count++], names.names[i], context->arena, error))
			return false;
	}
	return order->keys;
}

static bool parse_weather(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	float place[2];
	if (numbers_scan(text, place, 2) != 2 || !(fabsf(place[0]) <= 90 && fabsf(place[1]) <= 180))
		return error_set(error, "write a latitude and a longitude, as in '59.91 10.75'; south and "
		                        "west are negative");
	char url[WEATHER_URL_BYTES];
	weather_url(place[0], place[1], url);
	return key_location.parse(key, url, context, value, error);
}

static bool parse_table(const struct key *key, const char *text, struct key_context *context,
                        void *value, struct error *error)
{
	struct data_config *config = CONTAINER_OF(value, struct data_config, source);
	config->days = DEFAULT_DAYS;
	config->fetch.max_age_ns = KEY_UNSET;
	if (strncasecmp(text, SECTION_PREFIX, strlen(SECTION_PREFIX)) != 0)
		return key_location.parse(key, text, context, value, error);
	text += strlen(SECTION_PREFIX);
	return context->link(context, "data", text + strspn(text, " "), (const void **)&config->parent,
	                     error);
}

static const struct key_type key_condition = {"condition", parse_condition, .repeats = true};
static const struct key_type key_sort = {"columns", parse_sort};
static const struct key_type key_weather = {"place", parse_weather};
static const struct key_type key_table = {"path", parse_table};

#define AT(member) offsetof(struct data_config, member)

/* clang-format off */
#define ROW_KEYS \
	{"encoding", &key_encoding, AT(encoding), "utf-8", "the file's encoding, such as windows-1252"}, \
	{"rows", &key_string, AT(filter), NULL, "a jq filter that finds the rows in JSON"}, \
	{"where", &key_condition, AT(query.where), NULL, "keeps only some rows, as in Section = Coffee"}, \
	{"sort", &key_sort, AT(query.sort), NULL, "the columns to sort by"}, \
	{"limit", &key_integer, AT(query.limit), NULL, "the most rows to keep", 1, TABLE_MAX_ROWS}
/* clang-format on */

/* The choices are in the order of media/data.h. */
static const struct key section_keys[] = {
	{"source", &key_location, AT(source), NULL, "a file or a web address"},
	{"weather", &key_weather, AT(forecast), NULL, "a latitude and longitude, in place of a source"},
	{"format", &key_choice, AT(format), "auto", "what the source holds",
     .choices = (const char *const[]){"auto", "csv", "json", "ics", "rss", "weather", NULL}},
	{"days", &key_integer, AT(days), "7", "how far a calendar or forecast looks ahead", 1,
     DATA_MAX_DAYS},
	{"units", &key_choice, AT(units), "metric", "the units of a forecast",
     .choices = (const char *const[]){"metric", "imperial", NULL}},
	ROW_KEYS,
	{0},
};

const struct key_group data_section_keys[] = {{section_keys}, {fetch_keys, AT(fetch)}, {0}};

const struct key data_table_keys[] = {
	{"table", &key_table, AT(source), NULL,
     "a board made from a spreadsheet, a calendar or a feed, or from data:NAME"},
	ROW_KEYS,
	{0},
};
