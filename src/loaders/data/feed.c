/* RSS 0.9 to 2.0, and Atom. */

#include <libxml/HTMLparser.h>
#include <libxml/chvalid.h>
#include <libxml/parser.h>
#include <libxml/uri.h>
#include <string.h>

#include "loaders/data/formats.h"
#include "loaders/data/html.h"
#include "media/cell.h"
#include "media/path.h"

#define ATOM "http://www.w3.org/2005/Atom"
#define CONTENT "http://purl.org/rss/1.0/modules/content"
#define DUBLIN_CORE "http://purl.org/dc/"
#define ITUNES "http://www.itunes.com/"
#define MEDIA "http://search.yahoo.com/mrss"

enum {
	TITLE,
	SUMMARY,
	LINK,
	DATE,
	IMAGE
};

static const char *const columns[] = {"title", "summary", "link", "date", "image", NULL};

/* `text` starts with an ampersand. Returns how much of it has been dealt with. */
static size_t mend_reference(GString *out, const char *text)
{
	char name[16];
	size_t length = 0;
	for (; length + 1 < sizeof(name) &&
	       (g_ascii_isalnum(text[length + 1]) || text[length + 1] == '#');
	     length++)
		name[length] = text[length + 1];
	name[length] = '\0';
	const htmlEntityDesc *entity = htmlEntityLookup(BAD_CAST name);
	if (text[length + 1] != ';' || (!entity && *name != '#')) {
		g_string_append(out, "&amp;");
		return 1;
	}
	bool is_hex = !entity && g_ascii_tolower(name[1]) == 'x';
	guint64 code =
		entity ? entity->value : g_ascii_strtoull(name + 1 + is_hex, NULL, is_hex ? 16 : 10);
	bool is_allowed = code <= 0x10ffff && xmlIsCharQ(code);
	g_string_append_printf(out, "&#%u;", is_allowed ? (unsigned)code : ' ');
	return length + 2;
}

/*
 * Feeds are often put together as text, with bare ampersands, HTML's entities and control
 * characters. Mending just those lets the parser stay strict, which is what finds a cut-off reply.
 * It also leaves no reference to an entity that the feed declares, so none is ever expanded.
 */
static GString *mend(const char *text)
{
	GString *out = g_string_new(NULL);
	bool in_cdata = false;
	for (text += strspn(text, " \t\r\n"); *text;) {
		if (*text == '<' || *text == ']')
			in_cdata =
				in_cdata ? !g_str_has_prefix(text, "]]>") : g_str_has_prefix(text, "<![CDATA[");
		if (*text == '&' && !in_cdata) {
			text += mend_reference(out, text);
		} else {
			g_string_append_c(out, g_ascii_iscntrl(*text) && *text != '\n' ? ' ' : *text);
			text++;
		}
	}
	return out;
}

static bool is_named(const xmlNode *node, const char *name)
{
	return node->type == XML_ELEMENT_NODE && xmlStrcasecmp(node->name, BAD_CAST name) == 0;
}

/* From `node` on. A NULL `space` is the parent's own namespace. */
static const xmlNode *find(const xmlNode *node, const char *space, const char *name)
{
	for (; node; node = node->next) {
		if (!is_named(node, name))
			continue;
		const xmlChar *own = node->ns ? node->ns->href : NULL;
		const xmlChar *parents = node->parent->ns ? node->parent->ns->href : NULL;
		if (space ? own && g_str_has_prefix((const char *)own, space) : xmlStrEqual(own, parents))
			return node;
	}
	return NULL;
}

static const xmlNode *child(const xmlNode *parent, const char *space, const char *name)
{
	return parent ? find(parent->children, space, name) : NULL;
}

/* These give "" for what is not there. */
static char *take_string(xmlChar *string)
{
	char *copy = g_strstrip(g_strdup(string ? (const char *)string : ""));
	xmlFree(string);
	return copy;
}

static char *content_of(const xmlNode *node)
{
	return take_string(node ? xmlNodeGetContent(node) : NULL);
}

static char *attribute_of(const xmlNode *node, const char *name)
{
	return take_string(node ? xmlGetProp(node, BAD_CAST name) : NULL);
}

static bool is_in_atom(const xmlNode *node)
{
	return node->ns && xmlStrEqual(node->ns->href, BAD_CAST ATOM);
}

/* Atom says what is HTML. In RSS, a description is, and a title may be. */
static struct html_text reduce(const xmlNode *node)
{
	if (!node || xmlFirstElementChild((xmlNode *)node))
		return html_reduce_children(node);
	g_autofree char *type = attribute_of(node, "type"), *content = content_of(node);
	bool is_html = is_in_atom(node) ? strstr(type, "html") != NULL
	                                : !is_named(node, "title") || html_is_likely(content);
	return is_html && strpbrk(content, "<&") ? html_reduce(content) : html_reduce_children(node);
}

static void set_address(struct draft *draft, int column, const xmlNode *node, const char *address)
{
	xmlChar *base = xmlNodeGetBase(node->doc, node);
	g_autofree char *whole =
		take_string(base && *address ? xmlBuildURI(BAD_CAST address, base) : NULL);
	draft_set(draft, column, *whole ? whole : address);
	xmlFree(base);
}

/* The first of an Atom element's links that has that relation, and whose type starts so. */
static const xmlNode *find_link(const xmlNode *parent, const char *relation, const char *type)
{
	const xmlNode *link = child(parent, ATOM, "link");
	for (; link; link = find(link->next, ATOM, "link")) {
		g_autofree char *own = attribute_of(link, "rel"), *own_type = attribute_of(link, "type");
		if (strcmp(*own ? own : "alternate", relation) == 0 && g_str_has_prefix(own_type, type))
			break;
	}
	return link;
}

static void set_link(struct draft *draft, const xmlNode *item)
{
	const xmlNode *link = child(item, NULL, "link");
	g_autofree char *address = content_of(link);
	if (!*address) {
		g_free(address);
		link = find_link(item, "alternate", "");
		address = attribute_of(link, "href");
	}
	g_autofree char *guid = content_of(child(item, NULL, "guid"));
	g_autofree char *is_link = attribute_of(child(item, NULL, "guid"), "isPermaLink");
	if (*address)
		set_address(draft, LINK, link, address);
	else if (g_str_has_prefix(guid, "http") && strcmp(is_link, "false") != 0)
		draft_set(draft, LINK, guid);
}

static int zone_offset_s(const char *zone)
{
	static const struct {
		const char *name;
		int hours;
	} zones[] = {{"EDT", -4}, {"EST", -5}, {"CDT", -5}, {"CST", -6}, {"MDT", -6}, {"MST", -7},
	             {"PDT", -7}, {"PST", -8}, {"BST", 1},  {"CET", 1},  {"CEST", 2}};
	for (size_t i = 0; i < LENGTH_OF(zones); i++) {
		if (g_ascii_strcasecmp(zone, zones[i].name) == 0)
			return zones[i].hours * 3600;
	}
	struct tm offset = {0};
	strptime(zone + strcspn(zone, "+-"), "%z", &offset);
	return (int)offset.tm_gmtoff;
}

/* RFC 822, as in "Tue, 10 Jun 2003 04:00:00 GMT". */
static bool parse_mail_date(const char *text, struct cell_date *date)
{
	struct tm typed = {0};
	const char *rest = strptime(text + strcspn(text, "0123456789"), "%d %b %Y %H:%M", &typed);
	if (!rest)
		return false;
	const char *after_seconds = strptime(rest, ":%S", &typed);
	rest = after_seconds ? after_seconds : rest;
	int year = typed.tm_year + 1900;
	year += year < 70 ? 2000 : year < 100 ? 1900 : 0;
	if (year < LOCAL_FIRST_YEAR || year > LOCAL_LAST_YEAR)
		return false;
	typed.tm_year = year - 1900;
	date->wall_ns = (utc_seconds_of(typed) - zone_offset_s(rest + strspn(rest, " "))) * NS_PER_S;
	return date->has_time = true;
}

static void set_date(struct draft *draft, const xmlNode *item)
{
	const xmlNode *nodes[] = {child(item, NULL, "pubDate"), child(item, ATOM, "published"),
	                          child(item, DUBLIN_CORE, "date"), child(item, ATOM, "updated"),
	                          child(item, NULL, "issued")};
	for (size_t i = 0; i < LENGTH_OF(nodes); i++) {
		g_autofree char *text = content_of(nodes[i]);
		struct cell_date date;
		if (cell_date(text, &date) || parse_mail_date(text, &date)) {
			draft_set_date(draft, DATE, date.wall_ns, date.has_time);
			return;
		}
	}
}

static bool holds_picture(const xmlNode *node)
{
	g_autofree char *type = attribute_of(node, "type"), *medium = attribute_of(node, "medium");
	g_autofree char *address = attribute_of(node, "url");
	if (*type || *medium)
		return g_str_has_prefix(type, "image") || strcmp(medium, "image") == 0;
	address[strcspn(address, "?#")] = '\0';
	return is_named(node, "thumbnail") || path_names_picture(address);
}

/* The widest, since a sign is large. */
static const xmlNode *find_picture(const xmlNode *parent, const char *space, const char *name)
{
	const xmlNode *best = NULL;
	gint64 best_width = 0;
	for (const xmlNode *node = child(parent, space, name); node;
	     node = find(node->next, space, name)) {
		g_autofree char *typed = attribute_of(node, "width");
		gint64 width = g_ascii_strtoll(typed, NULL, 10);
		if (holds_picture(node) && (!best || width > best_width)) {
			best = node;
			best_width = width;
		}
	}
	return best;
}

/* In place of any that its text has. */
static void set_attached_image(struct draft *draft, const xmlNode *item)
{
	const xmlNode *group = child(item, MEDIA, "group");
	const xmlNode *nodes[] = {
		find_picture(item, MEDIA, "content"),   find_picture(group, MEDIA, "content"),
		find_picture(item, NULL, "enclosure"),  find_link(item, "enclosure", "image"),
		find_picture(item, MEDIA, "thumbnail"), find_picture(group, MEDIA, "thumbnail"),
		child(item, ITUNES, "image"),
	};
	for (size_t i = 0; i < LENGTH_OF(nodes); i++) {
		g_autofree char *url = attribute_of(nodes[i], "url"),
						*href = attribute_of(nodes[i], "href");
		if (nodes[i] && (*url || *href)) {
			set_address(draft, IMAGE, nodes[i], *url ? url : href);
			return;
		}
	}
}

static void set_summary(struct draft *draft, const xmlNode *item)
{
	const xmlNode *nodes[] = {child(item, NULL, "description"), child(item, NULL, "summary"),
	                          child(item, NULL, "content"), child(item, CONTENT, "encoded"),
	                          child(child(item, MEDIA, "group"), MEDIA, "description")};
	bool has_text = false, has_image = false;
	for (size_t i = 0; i < LENGTH_OF(nodes) && !(has_text && has_image); i++) {
		struct html_text reduced = reduce(nodes[i]);
		if (!has_text)
			draft_set(draft, SUMMARY, g_strdelimit(reduced.text, "\n", ' '));
		if (!has_image && nodes[i] && reduced.image)
			set_address(draft, IMAGE, nodes[i], reduced.image);
		has_text |= *reduced.text != '\0';
		has_image |= reduced.image != NULL;
		g_free(reduced.text);
		g_free(reduced.image);
	}
}

static char *title_of(const xmlNode *parent)
{
	const xmlNode *own = child(parent, NULL, "title");
	struct html_text reduced = reduce(own ? own : child(parent, DUBLIN_CORE, "title"));
	g_free(reduced.image);
	return g_strdelimit(reduced.text, "\n", ' ');
}

static void add_items(struct draft *draft, const xmlNode *parent)
{
	for (const xmlNode *item = parent->children; item && draft_is_sound(draft); item = item->next) {
		if (!is_named(item, "item") && !is_named(item, "entry"))
			continue;
		g_autofree char *title = title_of(item);
		draft_add_row(draft, WALL_SPAN_ALWAYS);
		draft_set(draft, TITLE, title);
		set_summary(draft, item);
		set_link(draft, item);
		set_date(draft, item);
		set_attached_image(draft, item);
	}
}

/* Relative links start from the address that the feed gives for itself, or for its site. */
static void set_base(xmlDoc *document, const xmlNode *channel)
{
	g_autofree char *self = attribute_of(find_link(channel, "self", ""), "href");
	g_autofree char *site = content_of(child(channel, NULL, "link"));
	const char *base = g_str_has_prefix(self, "http") ? self : site;
	if (g_str_has_prefix(base, "http"))
		xmlNodeSetBase((xmlNode *)document, BAD_CAST base);
}

static bool read_document(struct draft *draft, xmlDoc *document, struct error *error)
{
	const xmlNode *root = xmlDocGetRootElement(document), *channel = root;
	if (root && !is_named(root, "feed")) {
		for (channel = root->children; channel && !is_named(channel, "channel");)
			channel = channel->next;
	}
	if (!channel)
		return error_set(error, "is XML, but neither an RSS nor an Atom feed");
	set_base(document, channel);
	g_autofree char *title = title_of(channel);
	draft->kind = TABLE_FEED;
	draft->title = draft_text(draft, title);
	draft_add_columns(draft, columns);
	add_items(draft, channel);
	/* RSS 1.0 has its items beside the channel. */
	if (channel != root)
		add_items(draft, root);
	return true;
}

bool feed_read(struct draft *draft, const char *text, struct error *error)
{
	g_autoptr(GString) mended = mend(text);
	xmlDoc *document = xmlReadMemory(mended->str, (int)mended->len, NULL, "UTF-8",
	                                 XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
	                                     XML_PARSE_IGNORE_ENC);
	if (!document) {
		const xmlError *cause = xmlGetLastError();
		const char *message = cause && cause->message ? cause->message : "";
		return error_set(error, "is not a well-formed feed: line %d: %.*s", cause ? cause->line : 1,
		                 (int)strcspn(message, "\n"), message);
	}
	bool done = read_document(draft, document, error);
	xmlFreeDoc(document);
	return done;
}
