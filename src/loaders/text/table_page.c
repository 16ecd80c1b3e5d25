/* Paints one page of a table that has been laid out. */

#include <math.h>
#include <stdio.h>

#include "loaders/text/credit.h"
#include "loaders/text/paint.h"
#include "loaders/text/setters.h"
#include "loaders/text/table.h"
#include "pixel/color.h"

/* In ems. */
#define CAPITALS_MIDDLE 0.35 /* above the baseline */
#define LEADER_GAP 0.4
#define BADGE_HEIGHT 0.82
#define FINE_RULE 0.025
#define BOLD_RULE 0.05
#define PAGE_DOT_RADIUS 0.1
#define PAGE_DOT_PITCH 0.42
#define PAGE_NUMBER_SIZE 0.5
#define OVERHANG 0.5

#define MAX_PAGE_DOTS 10
#define LIGHT_LUMA 140

/* How much of the text's colour each thing has. */
#define DETAIL_OPACITY 0.76
#define NOTE_OPACITY 0.68
#define FINE_RULE_OPACITY 0.16
#define GROUP_RULE_OPACITY 0.45
#define OTHER_PAGE_OPACITY 0.3

struct painter {
	cairo_t *cairo;
	const struct text_table *table;
	const struct table_layout *layout;
	struct rect room;
	double em;
	uint32_t color, accent;
	double pane_start; /* in ems */
};

/* From left to right, in pixels. */
struct span {
	double left, right;
};

/* Of a length that starts so far into the pane. */
static struct span span_at(const struct painter *painter, double start, double width)
{
	double from = (painter->pane_start + start) * painter->em, length = width * painter->em;
	double left = painter->layout->right_to_left ? rect_right(painter->room) - from - length
	                                             : painter->room.x + from;
	return (struct span){left, left + length};
}

static struct span column_span(const struct painter *painter, int column)
{
	const struct column_layout *own = &painter->layout->columns[column];
	return span_at(painter, own->start, own->width);
}

static enum text_align reading_start(const struct painter *painter)
{
	return painter->layout->right_to_left ? ALIGN_END : ALIGN_START;
}

struct style {
	double size; /* in ems of the table */
	bool bold;
	uint32_t color;
	double opacity;
	enum text_align align;
	int max_lines;
};

/* Where a text came to lie. */
struct setting {
	int line_count;
	struct span first, last;
	double last_baseline;
};

static double baseline_below(const struct painter *painter, double top, double size)
{
	return round(top + (painter->layout->line_pitch / 2 + CAPITALS_MIDDLE) * size * painter->em);
}

/* Lines are placed one by one, so that a letter from a taller font moves nothing. */
static struct setting show(const struct painter *painter, const char *text, struct style style,
                           struct span span, double baseline)
{
	struct setting setting = {0};
	if (!*text)
		return setting;
	g_autoptr(PangoLayout) layout = cell_layout(text, style.size * painter->em, style.bold);
	int max_lines = max_int(style.max_lines, 1);
	/* Pango counts the spacing at the ends of a line while it breaks it, and then takes it off. */
	double spacing = painter->table->wanted->text.letter_spacing * style.size * painter->em;
	double room = fmax(span.right - span.left, 0) + fmax(spacing, 0) + 1;
	pango_layout_set_width(layout, pango_units_from_double(room));
	pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
	pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
	pango_layout_set_height(layout, -max_lines);
	paint_use_color(painter->cairo, style.color, style.opacity);

	setting.line_count = min_int(pango_layout_get_line_count(layout), max_lines);
	for (int i = 0; i < setting.line_count; i++) {
		PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
		PangoRectangle extent;
		pango_layout_line_get_extents(line, NULL, &extent);
		double width = pango_units_to_double(extent.width);
		double left = span.left + aligned(style.align, span.right - span.left - width);
		setting.last = (struct span){left, left + width};
		setting.first = i == 0 ? setting.last : setting.first;
		setting.last_baseline =
			baseline + round(i * painter->layout->line_pitch * style.size * painter->em);
		cairo_move_to(painter->cairo, left, setting.last_baseline);
		pango_cairo_show_layout_line(painter->cairo, line);
	}
	cairo_new_path(painter->cairo);
	return setting;
}

/* It ends at `bottom`, on whole pixels. */
static void rule(const struct painter *painter, struct span span, double bottom, double thickness,
                 uint32_t color, double opacity)
{
	double height = fmax(round(thickness * painter->em), 1);
	if (span.right <= span.left)
		return;
	paint_use_color(painter->cairo, color, opacity);
	cairo_rectangle(painter->cairo, round(span.left), round(bottom) - height,
	                round(span.right) - round(span.left), height);
	cairo_fill(painter->cairo);
}

/* What lies between two spans, less a gap at each end. */
static struct span between(const struct painter *painter, struct span a, struct span b)
{
	double gap = LEADER_GAP * painter->em;
	return (struct span){fmin(a.right, b.right) + gap, fmax(a.left, b.left) - gap};
}

static void paint_badge(const struct painter *painter, int row, struct setting *name)
{
	double em = painter->em, width = (row_badge_room(painter->table, row) - BADGE_GAP) * em;
	double left = painter->layout->right_to_left ? name->last.left - BADGE_GAP * em - width
	                                             : name->last.right + BADGE_GAP * em;
	double radius = BADGE_HEIGHT * em / 2, middle = name->last_baseline - CAPITALS_MIDDLE * em;
	cairo_arc(painter->cairo, left + radius, middle, radius, M_PI_2, 3 * M_PI_2);
	cairo_arc(painter->cairo, left + fmax(width - radius, radius), middle, radius, -M_PI_2, M_PI_2);
	paint_use_color(painter->cairo, painter->accent, 1);
	cairo_fill(painter->cairo);

	bool is_light = color_luma(painter->accent) > LIGHT_LUMA;
	struct style style = {BADGE_SIZE, true, is_light ? COLOR_BLACK : COLOR_WHITE,
	                      is_light ? 0.86 : 1, ALIGN_CENTER};
	show(painter, row_part(painter->table, row, ROW_BADGE)->text, style,
	     (struct span){left + BADGE_PAD * em, left + width - BADGE_PAD * em},
	     round(middle + CAPITALS_MIDDLE * BADGE_SIZE * em));
	if (name->line_count == 1)
		name->first =
			(struct span){fmin(name->first.left, left), fmax(name->first.right, left + width)};
}

static struct setting paint_cell(const struct painter *painter, int row, int column,
                                 double baseline)
{
	const struct table_layout *layout = painter->layout;
	const struct column_layout *own = &layout->columns[column];
	const struct cell *cell = row_cell(painter->table, row, column);
	double room = cell_room(painter->table, layout, row, column);
	struct style style = {
		.size = 1,
		.bold = column_is_bold(layout, column),
		.color = own->style == COLUMN_PRICE ? painter->accent : painter->color,
		.opacity = own->style == COLUMN_DETAIL ? DETAIL_OPACITY : 1,
		.align = own->align,
		.max_lines = cell_lines(cell, room, layout->max_lines),
	};
	struct span span = span_at(painter, own->start, room);
	struct setting setting = show(painter, cell->text, style, span, baseline);
	if (column != layout->main_column || !*row_part(painter->table, row, ROW_BADGE)->text)
		return setting;
	if (setting.line_count == 0) {
		struct span start = span_at(painter, own->start - BADGE_GAP, 0);
		setting = (struct setting){1, start, start, baseline};
	}
	paint_badge(painter, row, &setting);
	return setting;
}

/* Returns its bottom. */
static double paint_row(const struct painter *painter, int row, double top)
{
	const struct text_table *table = painter->table;
	const struct table_layout *layout = painter->layout;
	double baseline = baseline_below(painter, top, 1), pitch = layout->line_pitch * painter->em;
	int lines = 1, lines_over_note = 1;
	struct setting leading = {0};
	for (int i = 0; i < table->column_count; i++) {
		struct setting setting = paint_cell(painter, row, i, baseline);
		enum column_style style = layout->columns[i].style;
		bool has_words = style == COLUMN_MAIN || style == COLUMN_DETAIL;
		lines = max_int(lines, setting.line_count);
		if (has_words && i >= layout->main_column)
			lines_over_note = max_int(lines_over_note, setting.line_count);
		if (setting.line_count == 0)
			continue;
		struct span gap = between(painter, leading.first, setting.first);
		if (layout->has_leaders && leading.line_count > 0 && gap.right > gap.left + painter->em)
			paint_leader(painter->cairo, &(struct leader){gap.left, gap.right, baseline},
			             painter->em, painter->color);
		leading = has_words ? setting : (struct setting){0};
	}

	const struct cell *note = row_part(table, row, ROW_NOTE);
	const struct column_layout *main = &layout->columns[layout->main_column];
	double room = note_room(table, layout), note_top = top + lines_over_note * pitch;
	struct style style = {NOTE_SIZE,      false,
	                      painter->color, NOTE_OPACITY,
	                      main->align,    cell_lines(note, room, max_note_lines(layout))};
	struct setting setting = show(painter, note->text, style, span_at(painter, main->start, room),
	                              baseline_below(painter, note_top, NOTE_SIZE));
	return fmax(top + lines * pitch, note_top + setting.line_count * NOTE_SIZE * pitch);
}

static void paint_group(const struct painter *painter, const char *name, double top)
{
	const struct table_layout *layout = painter->layout;
	struct style style = {GROUP_SIZE, true, painter->accent, 1, reading_start(painter)};
	double baseline = round(top + (GROUP_HEIGHT - 0.3) * painter->em);
	struct setting setting =
		show(painter, name, style, span_at(painter, 0, layout->pane_width), baseline);
	struct span end = span_at(painter, layout->pane_width + LEADER_GAP, 0);
	rule(painter, between(painter, setting.first, end), baseline - 0.28 * painter->em, FINE_RULE,
	     painter->accent, GROUP_RULE_OPACITY);
}

static void paint_labels(const struct painter *painter, bool with_rule)
{
	const struct table_layout *layout = painter->layout;
	for (int i = 0; i < painter->table->column_count; i++) {
		struct style style = {LABEL_SIZE, true, painter->color, NOTE_OPACITY,
		                      layout->columns[i].align};
		show(painter, painter->table->labels[i].text, style, column_span(painter, i),
		     round(layout->body_top_px - (with_rule ? 0.45 : 0.25) * painter->em));
	}
	if (with_rule)
		rule(painter, span_at(painter, 0, layout->pane_width), layout->body_top_px, BOLD_RULE,
		     painter->accent, 1);
}

static void paint_pane(const struct painter *painter, int first, int end)
{
	const struct table_layout *layout = painter->layout;
	double y = layout->body_top_px, gap = layout->row_gap * painter->em;
	if (layout->has_labels)
		paint_labels(painter, !row_has_heading(painter->table, first, first));
	for (int row = first; row < end; row++) {
		if (row_has_heading(painter->table, row, first)) {
			y += row > first ? GROUP_GAP * painter->em + gap : 0;
			paint_group(painter, row_part(painter->table, row, ROW_GROUP)->text, y);
			y += GROUP_HEIGHT * painter->em;
		} else if (row > first && !layout->has_leaders) {
			rule(painter, span_at(painter, 0, layout->pane_width), y, FINE_RULE, painter->color,
			     FINE_RULE_OPACITY);
		}
		y = paint_row(painter, row, y + gap / 2) + gap / 2;
	}
}

static void paint_title(const struct painter *painter, struct span span)
{
	double bottom = painter->layout->top_px + TITLE_HEIGHT * painter->em;
	struct style style = {TITLE_SIZE, true, painter->accent, 1, reading_start(painter)};
	show(painter, painter->table->title, style, span, round(bottom - 0.62 * painter->em));
	rule(painter, span, bottom, BOLD_RULE, painter->accent, GROUP_RULE_OPACITY);
}

/* At the end of the footer. Returns the width that they take, in ems. */
static double paint_page_marks(const struct painter *painter, double width, double baseline)
{
	const struct table_parameters *wanted = painter->table->wanted;
	if (wanted->page_count > MAX_PAGE_DOTS) {
		char text[32];
		snprintf(text, sizeof(text), "%d / %d", wanted->page + 1, wanted->page_count);
		struct style style = {PAGE_NUMBER_SIZE, false, painter->color, NOTE_OPACITY,
		                      painter->layout->right_to_left ? ALIGN_START : ALIGN_END};
		struct span span = show(painter, text, style, span_at(painter, 0, width), baseline).first;
		return (span.right - span.left) / painter->em;
	}
	for (int page = 0; page < wanted->page_count; page++) {
		double start = width - PAGE_DOT_RADIUS - (wanted->page_count - 1 - page) * PAGE_DOT_PITCH;
		double radius = PAGE_DOT_RADIUS * painter->em;
		cairo_arc(painter->cairo, span_at(painter, start, 0).left, baseline - 1.5 * radius, radius,
		          0, 2 * M_PI);
		paint_use_color(painter->cairo, page == wanted->page ? painter->accent : painter->color,
		                page == wanted->page ? 1 : OTHER_PAGE_OPACITY);
		cairo_fill(painter->cairo);
	}
	return wanted->page_count * PAGE_DOT_PITCH;
}

static void paint_footer(const struct painter *painter, double width)
{
	const struct table_parameters *wanted = painter->table->wanted;
	double baseline = round(rect_bottom(painter->room) - 0.14 * painter->em);
	if (wanted->page_count > 1)
		width -= paint_page_marks(painter, width, baseline) + LEADER_GAP;
	if (!*wanted->text.credit)
		return;
	struct span span = span_at(painter, 0, width);
	g_autoptr(PangoLayout) credit = credit_layout(&wanted->text, span.right - span.left);
	double spare = span.right - span.left - layout_extent(credit).width;
	paint_use_color(painter->cairo, painter->color, NOTE_OPACITY);
	cairo_move_to(painter->cairo, span.left + aligned(reading_start(painter), spare), baseline);
	pango_cairo_show_layout_line(painter->cairo, pango_layout_get_line_readonly(credit, 0));
}

static void paint_page(struct painter *painter)
{
	const struct table_layout *layout = painter->layout;
	const int32_t *ends = painter->table->wanted->pane_ends;
	double width = layout->pane_count * (layout->pane_width + PANE_GAP) - PANE_GAP;
	painter->pane_start = layout->start;
	if (*painter->table->title)
		paint_title(painter, span_at(painter, 0, width));
	paint_footer(painter, width);
	for (int pane = 0, first = 0; pane < layout->pane_count; first = ends[pane++]) {
		if (first < ends[pane])
			paint_pane(painter, first, ends[pane]);
		painter->pane_start += layout->pane_width + PANE_GAP;
	}
}

static bool paint_into_output(struct painter *painter, struct task *task, struct error *error)
{
	int overhang = (int)ceil(OVERHANG * painter->em);
	struct rect area = rect_intersection(
		rect_inset(painter->room, (struct insets){-overhang, -overhang, -overhang, -overhang}),
		rect_of_size(painter->table->wanted->text.box));
	uint8_t *pixels = task_output(task, sizeof(uint32_t) * area.width * area.height, error);
	if (!pixels)
		return false;
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		pixels, CAIRO_FORMAT_ARGB32, area.width, area.height, area.width * (int)sizeof(uint32_t));
	painter->cairo = cairo_create(surface);
	cairo_translate(painter->cairo, -area.x, -area.y);
	paint_page(painter);
	cairo_status_t status = cairo_status(painter->cairo);
	cairo_destroy(painter->cairo);
	cairo_surface_finish(surface);
	cairo_surface_destroy(surface);
	((struct text_info *)task->info)->area = area;
	return status == CAIRO_STATUS_SUCCESS ||
	       error_set(error, "cannot draw a table: %s", cairo_status_to_string(status));
}

bool paint_table_page(struct task *task, struct error *error)
{
	struct text_table table;
	if (!typeface_choose(task, error) || !text_table_read(&table, task, error))
		return false;
	const struct table_parameters *wanted = table.wanted;
	text_table_measure(&table, &wanted->layout, task);
	struct painter painter = {
		.table = &table,
		.layout = &wanted->layout,
		.room = rect_inset(rect_of_size(wanted->text.box), wanted->text.padding),
		.em = wanted->layout.size_px,
		.color = wanted->text.color,
		.accent = wanted->accent_color,
	};
	bool painted = paint_into_output(&painter, task, error);
	g_free(table.cells);
	return painted;
}
