#include "loaders/text/typeface.h"

#include <fontconfig/fontconfig.h>
#include <math.h>
#include <pango/pangofc-fontmap.h>
#include <string.h>
#include <unistd.h>

#include "loaders/text/symbols.h"
#include "media/file.h"

#define DEFAULT_FAMILIES "Noto Sans, Noto Sans Arabic, Noto Sans Hebrew, Sans"
#define FILE_FAMILY "Vitrine Font File"
#define TIGHTEST (-0.2) /* letter spacing, as a fraction of the size */
#define KEPT_FILES 4
#define CAIRO_SPARE_FONTS 256

/* A font file, in a set of fonts of its own so that it never stands in for another. */
struct font_file {
	struct file_version version;
	int fd;
	PangoFontMap *fonts;
};

static PangoFontMap *installed_fonts;
static GQueue font_files = G_QUEUE_INIT; /* the latest to be used comes first */
static unsigned generation;              /* counts the sets of fonts that were closed */

/* Of the present task. */
static PangoContext *context;
static PangoFontDescription *font;
static double letter_spacing, letter_spacing_px;

static void close_font_file(void *data)
{
	struct font_file *file = data;
	g_clear_object(&file->fonts);
	close(file->fd);
	g_free(file);
	generation++;
}

/* Cairo keeps fonts that are no longer used, with their glyphs, until others push them out. */
static void push_out_spare_fonts(void)
{
	cairo_font_face_t *empty = cairo_user_font_face_create();
	cairo_font_options_t *options = cairo_font_options_create();
	for (int size = 1; size <= CAIRO_SPARE_FONTS; size++) {
		cairo_matrix_t scale;
		cairo_matrix_init_scale(&scale, size, size);
		cairo_scaled_font_destroy(cairo_scaled_font_create(empty, &scale, &scale, options));
	}
	cairo_font_options_destroy(options);
	cairo_font_face_destroy(empty);
}

void typeface_drop_all(void)
{
	g_clear_object(&context);
	g_clear_object(&installed_fonts);
	g_queue_clear_full(&font_files, close_font_file);
	push_out_spare_fonts();
	generation++;
}

/*
 * FreeType opens a font by name whenever it likes, and Cairo remembers it by that name. So each
 * use of a descriptor's number is spelt another way, with the bits of a count as "/" and "./".
 */
static char *unique_name(int fd)
{
	static unsigned count;
	GString *name = g_string_new("/proc/self/fd/");
	for (unsigned bits = ++count; bits; bits >>= 1)
		g_string_append(name, bits & 1 ? "./" : "/");
	g_string_append_printf(name, "%d", fd);
	return g_string_free(name, false);
}

static PangoFontMap *fonts_with_file(int fd, struct error *error)
{
	FcConfig *config = FcInitLoadConfigAndFonts();
	if (!config) {
		error_no_memory(error);
		return NULL;
	}
	g_autofree char *name = unique_name(fd);
	FcConfigAppFontAddFile(config, (const FcChar8 *)name);
	FcFontSet *added = FcConfigGetFonts(config, FcSetApplication);
	PangoFontMap *fonts = NULL;
	if (added && added->nfont > 0) {
		for (int i = 0; i < added->nfont; i++) {
			/* Under its own name, it could lose to an installed font of the same family. */
			FcPatternDel(added->fonts[i], FC_FAMILY);
			FcPatternAddString(added->fonts[i], FC_FAMILY, (const FcChar8 *)FILE_FAMILY);
			FcPatternDel(added->fonts[i], FC_FILE);
			FcPatternAddString(added->fonts[i], FC_FILE, (const FcChar8 *)name);
		}
		fonts = pango_cairo_font_map_new();
		pango_fc_font_map_set_config(PANGO_FC_FONT_MAP(fonts), config);
	} else {
		error_set(error, "is not a font file");
	}
	FcConfigDestroy(config);
	return fonts;
}

static PangoFontMap *open_font_file(struct task *task, struct error *error)
{
	int fd = task_open(task, task->path, error);
	if (fd < 0)
		return NULL;
	struct font_file opened = {file_version_of(fd), fd};
	for (GList *link = font_files.head; link; link = link->next) {
		const struct font_file *file = link->data;
		if (file_version_equal(&file->version, &opened.version)) {
			close(fd);
			g_queue_unlink(&font_files, link);
			g_queue_push_head_link(&font_files, link);
			return file->fonts;
		}
	}
	if (!file_move_to_memory(fd, error) || !(opened.fonts = fonts_with_file(fd, error))) {
		close(fd);
		return NULL;
	}
	g_queue_push_head(&font_files, g_memdup2(&opened, sizeof(opened)));
	if (font_files.length > KEPT_FILES)
		close_font_file(g_queue_pop_tail(&font_files));
	return opened.fonts;
}

static PangoFontMap *fonts_for(struct task *task, struct error *error)
{
	if (!FcConfigUptoDate(NULL)) {
		typeface_drop_all();
		FcInitReinitialize();
	}
	if (task->path)
		return open_font_file(task, error);
	if (!installed_fonts)
		installed_fonts = pango_cairo_font_map_new();
	return installed_fonts;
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

static PangoFontDescription *describe(struct task *task, const char *name)
{
	if (!*name)
		return pango_font_description_from_string(DEFAULT_FAMILIES " Bold");

	/* A comma ends the family. A size keeps a last word such as "3" from being taken for one. */
	bool whole = is_installed(name);
	g_autofree char *text = g_strconcat(name, whole ? ", 12" : " 12", NULL);
	PangoFontDescription *description = pango_font_description_from_string(text);
	const char *family = pango_font_description_get_family(description);
	if (!family)
		pango_font_description_set_family(description, DEFAULT_FAMILIES);
	else if (!whole && !strchr(family, ',') && !is_installed(family))
		task_warn(task, "the font '%s' is not installed, so another stands in", family);
	return description;
}

bool typeface_choose(struct task *task, struct error *error)
{
	const struct text_parameters *wanted = task->parameters;
	PangoFontMap *fonts = fonts_for(task, error);
	if (!fonts)
		return false;

	g_clear_object(&context);
	g_clear_pointer(&font, pango_font_description_free);
	context = pango_font_map_create_context(fonts);
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	pango_cairo_context_set_font_options(context, options);
	cairo_font_options_destroy(options);
	pango_cairo_context_set_shape_renderer(context, symbols_draw, NULL, NULL);
	pango_context_set_round_glyph_positions(context, false);
	if (*wanted->language)
		pango_context_set_language(context, pango_language_from_string(wanted->language));
	font = describe(task, task->path ? FILE_FAMILY : wanted->font);
	letter_spacing = wanted->letter_spacing;
	letter_spacing_px = wanted->letter_spacing_px;
	return true;
}

char *typeface_key(void)
{
	g_autofree char *name = pango_font_description_to_string(font);
	PangoLanguage *language = pango_context_get_language(context);
	return g_strdup_printf("%u %p %p %a %a %s", generation,
	                       (void *)pango_context_get_font_map(context), (void *)language,
	                       letter_spacing, letter_spacing_px, name);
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

static gboolean depends_on_size(PangoAttribute *attribute, void *unused UNUSED)
{
	return attribute->klass->type == PANGO_ATTR_LETTER_SPACING ||
	       attribute->klass->type == PANGO_ATTR_SHAPE;
}

void typeface_resize(PangoLayout *layout, double size_px)
{
	pango_font_description_set_absolute_size(font, size_px * PANGO_SCALE);
	pango_layout_set_font_description(layout, font);

	g_autoptr(PangoAttrList) attributes = pango_attr_list_copy(pango_layout_get_attributes(layout));
	pango_attr_list_unref(pango_attr_list_filter(attributes, depends_on_size, NULL));
	double spacing = fmax(letter_spacing * size_px + letter_spacing_px, TIGHTEST * size_px);
	if (spacing != 0)
		pango_attr_list_insert(attributes,
		                       pango_attr_letter_spacing_new(pango_units_from_double(spacing)));
	symbols_mark(attributes, pango_layout_get_text(layout), size_px);
	pango_layout_set_attributes(layout, attributes);
}

void typeface_set_weight(PangoLayout *layout, PangoWeight weight)
{
	g_autoptr(PangoAttrList) attributes = pango_attr_list_copy(pango_layout_get_attributes(layout));
	pango_attr_list_change(attributes, pango_attr_weight_new(weight));
	pango_layout_set_attributes(layout, attributes);
}

void typeface_check(struct task *task, PangoLayout *layout)
{
	if (pango_layout_get_unknown_glyphs_count(layout) > 0)
		task_warn(task, "no installed font has some characters of a text; fonts-noto-cjk and "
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
