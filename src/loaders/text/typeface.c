#include "loaders/text/typeface.h"

#include <fontconfig/fontconfig.h>
#include <stdio.h>
#include <string.h>

#define DEFAULT_FAMILIES "Noto Sans, Noto Sans Arabic, Noto Sans Hebrew, Sans"
#define FILE_FAMILY "Vitrine Font File"

static PangoContext *context;
static PangoFontDescription *font;

/* The descriptor stays open, since FreeType opens the file by that name whenever it likes. */
static bool add_font_file(struct job *job, struct error *error)
{
	int fd = job_open(job, job->path, error);
	if (fd < 0)
		return false;
	char name[32];
	snprintf(name, sizeof(name), "/proc/self/fd/%d", fd);
	FcConfigAppFontAddFile(NULL, (const FcChar8 *)name);
	FcFontSet *added = FcConfigGetFonts(NULL, FcSetApplication);
	if (!added || added->nfont == 0)
		return error_set(error, "is not a font file");

	/* Under its own name, it could lose to an installed font of the same family. */
	for (int i = 0; i < added->nfont; i++) {
		FcPatternDel(added->fonts[i], FC_FAMILY);
		FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)FILE_FAMILY);
	}
	return true;
}

static bool is_installed(const char *family)
{
	PangoFontFamily **families;
	int count;
	pango_context_list_families(context, &families, &count);
	bool found = g_ascii_strcasecmp(family, "sans-serif") == 0;
	for (int i = 0; i < count && !found; i++)
		found = g_ascii_strcasecmp(family, pango_font_family_get_name(families[i])) == 0;
	g_free(families);
	return found;
}

static PangoFontDescription *describe(struct job *job, const char *name)
{
	if (!*name)
		return pango_font_description_from_string(DEFAULT_FAMILIES " Bold");

	/* A comma ends the family, and a size keeps a last word such as "3" from being taken for one.
	 */
	bool whole = is_installed(name);
	g_autofree char *text = g_strconcat(name, whole ? ", 12" : " 12", NULL);
	PangoFontDescription *description = pango_font_description_from_string(text);
	const char *family = pango_font_description_get_family(description);
	if (!family)
		pango_font_description_set_family(description, DEFAULT_FAMILIES);
	else if (!whole && !strchr(family, ',') && !is_installed(family))
		job_warn(job, "the font '%s' is not installed, so another stands in", family);
	return description;
}

bool typeface_choose(struct job *job, struct error *error)
{
	const struct text_parameters *wanted = job->parameters;
	if (context)
		return true;
	if (job->path && !add_font_file(job, error))
		return false;

	context = pango_font_map_create_context(pango_cairo_font_map_get_default());
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	pango_cairo_context_set_font_options(context, options);
	cairo_font_options_destroy(options);
	pango_context_set_round_glyph_positions(context, false);
	if (*wanted->language)
		pango_context_set_language(context, pango_language_from_string(wanted->language));
	font = describe(job, job->path ? FILE_FAMILY : wanted->font);
	return true;
}

PangoLayout *typeface_layout(const char *text, int length)
{
	PangoLayout *layout = pango_layout_new(context);
	pango_layout_set_text(layout, text, length);

	/* Figures of one width keep a clock from jiggling, and prices in line. */
	PangoAttrList *attributes = pango_attr_list_new();
	pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
	pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
	pango_layout_set_attributes(layout, attributes);
	pango_attr_list_unref(attributes);
	return layout;
}

void typeface_resize(PangoLayout *layout, double size_px)
{
	pango_font_description_set_absolute_size(font, size_px * PANGO_SCALE);
	pango_layout_set_font_description(layout, font);
}

void typeface_check(struct job *job, PangoLayout *layout)
{
	if (pango_layout_get_unknown_glyphs_count(layout) > 0)
		job_warn(job, "no installed font has some characters of a text; fonts-noto-cjk and "
		              "fonts-noto-color-emoji have most");
}

static struct extent extent_of(PangoRectangle units)
{
	return (struct extent){pango_units_to_double(units.x), pango_units_to_double(units.y),
	                       pango_units_to_double(units.width), pango_units_to_double(units.height)};
}

struct extent layout_extent(PangoLayout *layout)
{
	PangoRectangle logical;
	pango_layout_get_extents(layout, NULL, &logical);
	return extent_of(logical);
}

struct extent layout_ink(PangoLayout *layout)
{
	PangoRectangle ink;
	pango_layout_get_extents(layout, &ink, NULL);
	return extent_of(ink);
}

bool layout_is_right_to_left(PangoLayout *layout)
{
	return pango_layout_get_line_readonly(layout, 0)->resolved_dir == PANGO_DIRECTION_RTL;
}
