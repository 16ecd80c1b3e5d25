#include "show/document.h"

#include <ini.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/unicode.h"
#include "show/show.h"

/*
 * inih splits keys from values. It gives neither line numbers, empty sections, long names nor any
 * error but the first, so the function that feeds it lines sees to those.
 */
struct parser {
	const char *rest, *end;
	int line;
	const char *buffer; /* the line as inih has it, without its indent */
	int indent;
	bool awaits_entry; /* inih has a line and has not yet made an entry of it */
	bool refused;
	bool in_section;
	struct document *document;
	struct document_section **next_section;
	struct entry **next_entry; /* NULL under a heading that was reported */
	struct problems *problems;
};

/* With the no-break space, zero-width space and byte-order mark that pasting brings along. */
static const char *const blanks[] = {" ", "\t", "\f", "\u00a0", "\u200b", "\ufeff", NULL};

static const struct quotes {
	const char *open, *close;
} quote_pairs[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}};

struct span {
	const char *start, *end;
};

static struct span span_of(const char *text)
{
	return (struct span){text, text + strlen(text)};
}

static size_t span_length(struct span span)
{
	return (size_t)(span.end - span.start);
}

static struct span trimmed(struct span span)
{
	for (const char *const *blank = blanks; *blank;) {
		size_t length = strlen(*blank);
		bool fits = span_length(span) >= length;
		if (fits && memcmp(span.start, *blank, length) == 0) {
			span.start += length;
			blank = blanks;
		} else if (fits && memcmp(span.end - length, *blank, length) == 0) {
			span.end -= length;
			blank = blanks;
		} else {
			blank++;
		}
	}
	return span;
}

static const char *keep(struct parser *parser, struct span span)
{
	char *copy = problems_allocate(parser->problems, parser->line, span_length(span) + 1, 1);
	return copy ? memcpy(copy, span.start, span_length(span)) : "";
}

/* If a quotation starts `span`, finds what it holds and returns where it ends. */
static const char *find_quotation(struct span span, struct span *inside)
{
	for (const struct quotes *pair = quote_pairs; pair < quote_pairs + LENGTH_OF(quote_pairs);
	     pair++) {
		size_t open = strlen(pair->open), close = strlen(pair->close);
		if (span_length(span) < open || memcmp(span.start, pair->open, open) != 0)
			continue;
		/* A mark in the middle of a word is an apostrophe. */
		for (const char *c = span.start + open; c + close <= span.end; c++) {
			if (memcmp(c, pair->close, close) == 0 &&
			    (c + close == span.end || strchr(" \t,", c[close]))) {
				*inside = (struct span){span.start + open, c};
				return c + close;
			}
		}
	}
	return NULL;
}

static struct span unquoted(struct span span)
{
	struct span inside;
	return find_quotation(span, &inside) == span.end ? trimmed(inside) : span;
}

static struct span without_comment(struct span span)
{
	for (const char *c = span.start; c < span.end; c++) {
		if (c > span.start && c[-1] != ' ' && c[-1] != '\t')
			continue;
		if (*c == ';' || (*c == '#' && (c + 1 == span.end || c[1] == ' ' || c[1] == '\t')))
			return trimmed((struct span){span.start, c});
		struct span inside;
		const char *after = find_quotation((struct span){c, span.end}, &inside);
		if (after)
			c = after - 1;
	}
	return span;
}

static int add_entry(void *context, UNUSED const char *section, const char *key, const char *value)
{
	struct parser *parser = context;
	if (!*key)
		return true;
	parser->awaits_entry = false;
	if (!parser->in_section)
		problems_add(parser->problems, parser->line,
		             "'%.100s' stands before the first section, such as [slide NAME]", key);
	if (!parser->next_entry)
		return true;

	struct entry *entry = problems_allocate(parser->problems, parser->line, 1, sizeof(*entry));
	if (!entry)
		return true;
	struct span rest = trimmed(span_of(value));
	struct span bare = unquoted(without_comment(rest));
	*entry = (struct entry){
		.key = keep(parser, trimmed(span_of(key))),
		.line_rest = keep(parser, rest),
		.value = keep(parser, bare),
		.line = parser->line,
		.column = 1 + parser->indent + (int)(bare.start - parser->buffer),
	};
	*parser->next_entry = entry;
	parser->next_entry = &entry->next;
	return true;
}

static bool add_section(struct parser *parser, const char *line)
{
	parser->in_section = true;
	parser->next_entry = NULL;
	const char *close = strchr(line, ']');
	if (!close)
		return problems_add(parser->problems, parser->line, "the section's ']' is missing");
	struct span after = trimmed(span_of(close + 1));
	if (span_length(after) > 0 && !strchr(";#", *after.start))
		return problems_add(parser->problems, parser->line,
		                    "'%.100s' follows the section's ']'; give it a line of its own",
		                    after.start);
	if (parser->document->section_count == SHOW_MAX_SECTIONS) {
		parser->refused = true;
		return problems_add(parser->problems, parser->line, "more than %d sections",
		                    SHOW_MAX_SECTIONS);
	}

	struct span inside = trimmed((struct span){line + 1, close});
	struct span word = {inside.start, inside.start};
	while (word.end < inside.end && trimmed((struct span){word.end, inside.end}).start == word.end)
		word.end++;
	struct document_section *section =
		problems_allocate(parser->problems, parser->line, 1, sizeof(*section));
	if (!section)
		return false;
	*section = (struct document_section){
		.word = keep(parser, word),
		.name = keep(parser, unquoted(trimmed((struct span){word.end, inside.end}))),
		.line = parser->line,
	};
	*parser->next_section = section;
	parser->next_section = &section->next;
	parser->next_entry = &section->entries;
	parser->document->section_count++;
	return true;
}

/* A line ends with LF, CRLF or CR. */
static struct span take_line(struct parser *parser)
{
	struct span line = {parser->rest, parser->rest};
	while (line.end < parser->end && *line.end != '\n' && *line.end != '\r')
		line.end++;
	parser->rest = line.end;
	if (parser->rest < parser->end && *parser->rest == '\r')
		parser->rest++;
	if (parser->rest < parser->end && *parser->rest == '\n')
		parser->rest++;
	parser->line++;
	return line;
}

static bool copy_line(struct parser *parser, struct span line, char *buffer)
{
	if (memchr(line.start, '\0', span_length(line)))
		return problems_add(parser->problems, parser->line,
		                    "a NUL byte: the file is damaged, or is not text in UTF-8");
	if (span_length(line) > SHOW_MAX_LINE_BYTES)
		return problems_add(parser->problems, parser->line, "the line is longer than %d bytes",
		                    SHOW_MAX_LINE_BYTES);
	parser->buffer = buffer;
	parser->indent = (int)(trimmed(line).start - line.start);
	line = trimmed(line);
	memcpy(buffer, line.start, span_length(line));
	buffer[span_length(line)] = '\0';
	return is_utf8(buffer) || problems_add(parser->problems, parser->line,
	                                       "the file's encoding is not UTF-8; save it as UTF-8");
}

static char *feed_line(char *buffer, UNUSED int size, void *context)
{
	struct parser *parser = context;
	if (parser->awaits_entry)
		problems_add(parser->problems, parser->line,
		             "expected 'key = value', a [section] or a comment");
	parser->awaits_entry = false;

	while (parser->rest < parser->end && !parser->refused && !problems_full(parser->problems)) {
		if (!copy_line(parser, take_line(parser), buffer)) {
			parser->refused = true;
		} else if (buffer[0] == '[') {
			add_section(parser, buffer);
		} else if (buffer[0] && !strchr(";#", buffer[0])) {
			parser->awaits_entry = true;
			return buffer;
		}
	}
	return NULL;
}

static void configure_inih(void)
{
	ini_allow_multiline = false;
	ini_allow_inline_comments = false;
	ini_use_stack = false;
	ini_allow_realloc = false;
	ini_max_line = ini_initial_alloc = SHOW_MAX_LINE_BYTES + 3;
}

bool document_parse(struct document *document, const char *text, size_t length,
                    struct problems *problems)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, configure_inih);

	*document = (struct document){0};
	if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
		return problems_add(problems, 1, "the file's encoding is UTF-16; save it as UTF-8");

	struct parser parser = {
		.rest = text,
		.end = text + length,
		.document = document,
		.next_section = &document->sections,
		.problems = problems,
	};
	if (ini_parse_stream(feed_line, &parser, add_entry, &parser) < 0)
		return problems_add(problems, 1, "out of memory");
	return !parser.refused;
}

const struct entry *entries_find(const struct entry *entries, const char *key)
{
	while (entries && !key_word_is(entries->key, key))
		entries = entries->next;
	return entries;
}
