#include "loaders/data/html.h"

#include <libxml/HTMLparser.h>
#include <string.h>

struct reduction {
	GString *text;
	char *image;
};

static bool is_one_of(const xmlNode *node, const char *const *names)
{
	return g_strv_contains(names, (const char *)node->name);
}

static void add_gap(GString *text, char gap)
{
	char *last = text->len > 0 ? &text->str[text->len - 1] : NULL;
	if (last && *last == ' ')
		*last = gap;
	else if (last && *last != '\n')
		g_string_append_c(text, gap);
}

/* Feeds count their readers with pictures of one pixel. */
static void note_image(struct reduction *reduction, const xmlNode *node)
{
	xmlChar *source = xmlGetProp(node, BAD_CAST "src"), *width = xmlGetProp(node, BAD_CAST "width");
	if (source && *source && !reduction->image && !xmlStrEqual(width, BAD_CAST "1") &&
	    !g_str_has_prefix((const char *)source, "data:"))
		reduction->image = g_strdup((const char *)source);
	xmlFree(source);
	xmlFree(width);
}

static void reduce(struct reduction *reduction, const xmlNode *node)
{
	static const char *const unseen[] = {"iframe", "noscript", "script", "style", "title", NULL};
	static const char *const blocks[] = {"blockquote", "br",  "dd", "div", "dt", "figcaption", "h1",
	                                     "h2",         "h3",  "h4", "h5",  "h6", "hr",         "li",
	                                     "p",          "pre", "td", "th",  "tr", NULL};
	for (; node; node = node->next) {
		bool is_text = node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;
		for (const xmlChar *c = node->content; is_text && c && *c; c++) {
			if (g_ascii_isspace(*c))
				add_gap(reduction->text, ' ');
			else
				g_string_append_c(reduction->text, (char)*c);
		}
		if (node->type != XML_ELEMENT_NODE || is_one_of(node, unseen))
			continue;
		if (xmlStrEqual(node->name, BAD_CAST "img"))
			note_image(reduction, node);
		if (is_one_of(node, blocks))
			add_gap(reduction->text, '\n');
		reduce(reduction, node->children);
		if (is_one_of(node, blocks))
			add_gap(reduction->text, '\n');
	}
}

struct html_text html_reduce_children(const xmlNode *node)
{
	struct reduction reduction = {g_string_new(NULL)};
	reduce(&reduction, node ? node->children : NULL);
	return (struct html_text){g_strchomp(g_string_free(reduction.text, false)), reduction.image};
}

struct html_text html_reduce(const char *html)
{
	/* libxml2 would take the `<` of "a < b" for a broken tag, and drop the rest. */
	g_autoptr(GString) page = g_string_new("<div>");
	for (const char *c = html; *c; c++) {
		if (*c == '<' && !g_ascii_isalpha(c[1]) && c[1] != '/' && c[1] != '!')
			g_string_append(page, "&lt;");
		else
			g_string_append_c(page, *c);
	}
	htmlDocPtr document =
		htmlReadMemory(page->str, (int)page->len, NULL, "UTF-8",
	                   HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
	                       HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
	struct html_text reduced = html_reduce_children((const xmlNode *)document);
	xmlFreeDoc(document);
	return reduced;
}

bool html_is_likely(const char *text)
{
	for (; (text = strpbrk(text, "<&")); text++) {
		const char *start = text + 1 + (text[1] == '/' || text[1] == '#');
		char name[16];
		size_t length = 0;
		for (; length + 1 < sizeof(name) && g_ascii_isalnum(start[length]); length++)
			name[length] = start[length];
		name[length] = '\0';
		if (*text == '&'
		        ? start[length] == ';' && (text[1] == '#' || htmlEntityLookup(BAD_CAST name))
		        : strspn(start + length, " />") > 0 && htmlTagLookup(BAD_CAST name))
			return true;
	}
	return false;
}
