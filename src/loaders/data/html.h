#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>

/* HTML, reduced to what it says. Release the results with g_free(). */

struct html_text {
	char *text;  /* with a line for each paragraph */
	char *image; /* the address of its first picture, or NULL */
};

struct html_text html_reduce(const char *html);
/* The same for what lies inside a node, as with XHTML in a feed. */
struct html_text html_reduce_children(const xmlNode *node);

/* For a text that may or may not be HTML: whether it has a tag that HTML has, or an entity. */
bool html_is_likely(const char *text);
