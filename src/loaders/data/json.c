/* JSON, through a jq filter. */

#include <float.h>
#include <inttypes.h>
#include <jq.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "loaders/data/formats.h"

#define FILTER_CPU_S 5
/* Objects further in than this are left out. */
#define MAX_DEPTH 4

/*
 * Inside this, a filter cannot start with `import` or `include`, and the builtins that would reach
 * files or the environment are others. `now` is the show's time. It is all on the first line, so
 * that jq's line numbers hold.
 */
#define FILTER_FRAME                                                                          \
	"def env: {}; def input_filename: null; def input_line_number: 0; def now: %" PRId64 "; " \
	"def modulemeta: error(\"a filter cannot read files\"); {} as $ENV | (%s\n)"

static void describe(struct error *error, const char *what, jv message)
{
	if (jv_get_kind(message) != JV_KIND_STRING)
		message = jv_dump_string(message, 0);
	const char *text = jv_string_value(message);
	text += g_str_has_prefix(text, "jq: error: ") ? strlen("jq: error: ") : 0;
	size_t length = strcspn(text, "\n");
	static const char *const tails[] = {" at <top-level>", " (Unix shell", " (while parsing"};
	for (size_t i = 0; i < LENGTH_OF(tails); i++) {
		const char *tail = g_strstr_len(text, (gssize)length, tails[i]);
		length = tail ? (size_t)(tail - text) : length;
	}
	g_autofree char *cause = g_utf8_make_valid(text, (gssize)MIN(length, 300));
	error_set(error, "%s: %s", what, cause);
	jv_free(message);
}

/* Several values one after another, as in JSON Lines, become an array. */
static jv parse(const char *text, struct error *error)
{
	jv_parser *parser = jv_parser_new(0);
	jv_parser_set_buf(parser, text, (int)strlen(text), false);
	jv values = jv_array(), value;
	while (jv_is_valid(value = jv_parser_next(parser)))
		values = jv_array_append(values, value);
	jv_parser_free(parser);
	if (jv_invalid_has_msg(jv_copy(value))) {
		describe(error, "is not valid JSON", jv_invalid_get_msg(value));
		jv_free(values);
		return jv_invalid();
	}
	jv_free(value);
	return jv_array_length(jv_copy(values)) == 1 ? jv_array_get(values, 0) : values;
}

static void keep_first_message(void *context, jv message)
{
	struct error *error = context;
	if (*error->message)
		jv_free(message);
	else
		describe(error, "rows", message);
}

static jq_state *running;
static volatile sig_atomic_t ran_out_of_time;

/* This only sets a flag, which jq looks at before each instruction. */
static void halt(int signal UNUSED)
{
	ran_out_of_time = true;
	if (!jq_halted(running))
		jq_halt(running, jv_invalid(), jv_invalid());
}

static void limit_time(jq_state *jq, int seconds)
{
	running = jq;
	sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = halt, .sa_flags = SA_RESTART}, NULL);
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

/* An array of all that the filter gives, up to one more than a table can hold. */
static jv collect(jq_state *jq, jv document, struct error *error)
{
	jv results = jv_array(), result = jv_invalid();
	ran_out_of_time = false;
	jq_start(jq, document, 0);
	limit_time(jq, FILTER_CPU_S);
	for (int count = 0; count <= TABLE_MAX_ROWS && jv_is_valid(result = jq_next(jq)); count++) {
		results = jv_array_append(results, result);
		result = jv_invalid();
	}
	limit_time(jq, 0);
	if (jv_invalid_has_msg(jv_copy(result)))
		describe(error, "rows", jv_invalid_get_msg(jv_copy(result)));
	else if (ran_out_of_time)
		error_set(error, "rows: the filter takes longer than the limit of %d s", FILTER_CPU_S);
	else if (jq_halted(jq))
		error_set(error, "rows: the filter has halted");
	jv_free(result);
	if (!*error->message)
		return results;
	jv_free(results);
	return jv_invalid();
}

static jv run_filter(const struct input *input, jv document, struct error *error)
{
	jq_state *jq = jq_init();
	if (!jq) {
		jv_free(document);
		error_no_memory(error);
		return jv_invalid();
	}
	*error->message = '\0';
	jq_set_error_cb(jq, keep_first_message, error);
	jq_set_attr(jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
	jq_set_attr(jq, jv_string("JQ_ORIGIN"), jv_string("/dev/null"));
	jq_set_attr(jq, jv_string("PROGRAM_ORIGIN"), jv_string("/dev/null"));
	g_autofree char *program =
		g_strdup_printf(FILTER_FRAME, input->wall_ns / NS_PER_S, input->filter);
	jv results = jv_invalid();
	if (jq_compile(jq, program))
		results = collect(jq, jv_copy(document), error);
	jv_free(document);
	jq_teardown(&jq);
	return results;
}

static bool is_compound(jv value)
{
	return jv_get_kind(value) == JV_KIND_ARRAY || jv_get_kind(value) == JV_KIND_OBJECT;
}

/* A list of plain values reads "a, b". Nothing below takes over a value. */
static void append_value(GString *text, jv value)
{
	jv_kind kind = jv_get_kind(value);
	if (kind == JV_KIND_STRING) {
		g_string_append(text, jv_string_value(value));
	} else if (kind == JV_KIND_ARRAY) {
		for (int i = 0, count = jv_array_length(jv_copy(value));
		     i < count && text->len <= TABLE_MAX_CELL_BYTES; i++) {
			jv item = jv_array_get(jv_copy(value), i);
			if (!is_compound(item) && jv_get_kind(item) != JV_KIND_NULL)
				append_value(g_string_append(text, text->len > 0 ? ", " : ""), item);
			jv_free(item);
		}
	} else if (kind == JV_KIND_NUMBER ? fabs(jv_number_value(value)) < DBL_MAX
	                                  : kind == JV_KIND_TRUE || kind == JV_KIND_FALSE) {
		jv dumped = jv_dump_string(jv_copy(value), 0);
		g_string_append(text, jv_string_value(dumped));
		jv_free(dumped);
	}
}

/* The members of an object within a row become columns such as `stop.name`. */
static void set_cells(struct draft *draft, const char *name, jv value, int depth)
{
	if (jv_get_kind(value) != JV_KIND_OBJECT || depth == MAX_DEPTH) {
		g_autoptr(GString) text = g_string_new(NULL);
		append_value(text, value);
		draft_set(draft, draft_column(draft, name), text->str);
		return;
	}
	for (int at = jv_object_iter(value); jv_object_iter_valid(value, at) && draft_is_sound(draft);
	     at = jv_object_iter_next(value, at)) {
		jv key = jv_object_iter_key(value, at), member = jv_object_iter_value(value, at);
		g_autofree char *own =
			g_strconcat(depth > 0 ? name : "", depth > 0 ? "." : "", jv_string_value(key), NULL);
		set_cells(draft, own, member, depth + 1);
		jv_free(key);
		jv_free(member);
	}
}

static void add_row(struct draft *draft, jv row)
{
	draft_add_row(draft, WALL_SPAN_ALWAYS);
	if (jv_get_kind(row) != JV_KIND_ARRAY) {
		set_cells(draft, "value", row, 0);
		return;
	}
	for (int i = 0, count = jv_array_length(jv_copy(row)); i < count && draft_is_sound(draft);
	     i++) {
		char name[16];
		g_snprintf(name, sizeof(name), "%d", i + 1);
		jv cell = jv_array_get(jv_copy(row), i);
		set_cells(draft, name, cell, 1);
		jv_free(cell);
	}
}

/* Takes over the results. A lone array is the rows, so `.list` does as well as `.list[]`. */
static bool add_rows(struct draft *draft, jv results, struct error *error)
{
	jv lone =
		jv_array_length(jv_copy(results)) == 1 ? jv_array_get(jv_copy(results), 0) : jv_true();
	jv rows = jv_get_kind(lone) == JV_KIND_ARRAY ? lone : results;
	bool found = jv_get_kind(lone) != JV_KIND_NULL;
	for (int i = 0, count = jv_array_length(jv_copy(rows)); i < count && draft_is_sound(draft);
	     i++) {
		jv row = jv_array_get(jv_copy(rows), i);
		if (jv_get_kind(row) != JV_KIND_NULL)
			add_row(draft, row);
		jv_free(row);
	}
	jv_free(lone);
	jv_free(results);
	return found || error_set(error, "has only null where its rows should be");
}

/* Without a filter, an object is one row. That is seldom meant if it has a list of others. */
static void advise_filter(struct draft *draft, jv document)
{
	if (jv_get_kind(document) != JV_KIND_OBJECT)
		return;
	for (int at = jv_object_iter(document);
	     jv_object_iter_valid(document, at) && !*draft->warning.message;
	     at = jv_object_iter_next(document, at)) {
		jv key = jv_object_iter_key(document, at);
		jv first = jv_get(jv_object_iter_value(document, at), jv_number(0));
		if (jv_get_kind(first) == JV_KIND_OBJECT)
			error_set(&draft->warning,
			          "it is one row; for a row of each item, add 'rows = .%.100s[]'",
			          jv_string_value(key));
		jv_free(key);
		jv_free(first);
	}
}

bool json_read(struct draft *draft, const struct input *input, const char *text,
               struct error *error)
{
	jv document = parse(text, error);
	if (!jv_is_valid(document))
		return false;
	if (input->options.format == DATA_WEATHER ||
	    (input->options.format == DATA_AUTO && !*input->filter && weather_is_forecast(document))) {
		bool done = weather_read(draft, input, document, error);
		jv_free(document);
		return done;
	}
	draft->kind = TABLE_JSON;
	if (!*input->filter) {
		advise_filter(draft, document);
		return add_rows(draft, jv_array_append(jv_array(), document), error);
	}
	if (g_regex_match_simple("(?<![.\\w])now\\b", input->filter, 0, 0)) {
		const int64_t minute_ns = 60 * NS_PER_S;
		int64_t start_ns = input->wall_ns - input->wall_ns % minute_ns;
		draft->fresh = (struct wall_span){MIN(start_ns, input->wall_ns), start_ns + minute_ns};
	}
	jv results = run_filter(input, document, error);
	return jv_is_valid(results) && add_rows(draft, results, error);
}
