#include <math.h>
#include <string.h>

#include "loaders/text/credit.h"
#include "loaders/text/letters.h"
#include "loaders/text/setters.h"

/* As fractions of the type's size. Fonts space their lines for body text; a sign is tighter. */
#define LEADING (-0.14)
#define TABLE_LEADING 0.06
#define LINE_PITCH 1.22 /* about what those leave from one baseline to the next */
#define BLANK_LINE 0.6
#define COLUMN_GAP 0.9
#define LEADER_GAP 0.35
#define WIDEST_BEARING 0.13
#define FIGURE_BEARING 0.03
#define PANEL_PAD_X 0.55
#define PANEL_PAD_Y 0.16
#define PANEL_RADIUS 0.28

/* Type shrinks by this much to keep each line whole, and by this much to keep each word whole. */
#define SHRINK_FOR_LINES 0.72
#define SHRINK_FOR_WORDS 0.15
#define SMALLEST_PX 4.0
#define SEARCH_STEPS 8
#define MAX_COLUMNS 4
#define MAX_BALANCED_LINES 4

/* A line as it was typed. */
struct row {
	PangoLayout *text;
	int cell_count;
	PangoLayout *cells[MAX_COLUMNS]; /* what follows tabs, from the right */
};

enum breaking {
	BREAK_NOTHING,
	BREAK_LINES,
	BREAK_WORDS
};

struct block {
	const struct text_parameters *wanted;
	struct row *rows;
	int row_count;
	bool is_table;
	PangoLayout *credit; /* optional */

	/* From the latest call to measure. */
	double size_px, width, height;
	struct extent room;
	double column_widths[MAX_COLUMNS];
};

/* Several tabs in a row count as one: they were typed to line things up in an editor. */
static struct row parse_row(char *line)
{
	struct row row = {0};
	char *tab;
	while (row.cell_count < MAX_COLUMNS && (tab = strrchr(g_strchomp(line), '\t'))) {
		row.cells[row.cell_count++] = typeface_layout(g_strchug(tab + 1), -1);
		*tab = '\0';
	}
	row.text = typeface_layout(g_strdelimit(g_strchomp(line), "\t", ' '), -1);
	return row;
}

static void parse(struct block *block, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	block->row_count = (int)g_strv_length(lines);
	block->rows = g_new(struct row, block->row_count);
	for (int i = 0; i < block->row_count; i++) {
		block->rows[i] = parse_row(lines[i]);
		block->is_table |= block->rows[i].cell_count > 0;
	}
}

static void finish(struct block *block)
{
	for (struct row *row = block->rows; row < block->rows + block->row_count; row++) {
		g_object_unref(row->text);
		for (int i = 0; i < row->cell_count; i++)
			g_object_unref(row->cells[i]);
	}
	g_free(block->rows);
	g_clear_object(&block->credit);
}

static double cells_width(const struct block *block, int cell_count)
{
	double width = 0;
	for (int i = 0; i < cell_count; i++)
		width += block->column_widths[i] + COLUMN_GAP * block->size_px;
	return width;
}

static double row_height(const struct block *block, const struct row *row)
{
	bool blank = row->cell_count == 0 && pango_layout_get_character_count(row->text) == 0;
	return blank ? BLANK_LINE * block->size_px : layout_extent(row->text).height;
}

static double line_gap(const struct block *block)
{
	return (LEADING + block->wanted->extra_line_spacing * LINE_PITCH) * block->size_px;
}

static double row_gap(const struct block *block)
{
	return line_gap(block) + (block->is_table ? TABLE_LEADING - LEADING : 0) * block->size_px;
}

static struct extent room_for(const struct text_parameters *wanted, double size_px)
{
	double pad = wanted->backing == BACKING_PANEL ? size_px : 0;
	double x = pad * PANEL_PAD_X, y = pad * PANEL_PAD_Y;
	struct rect inside = rect_inset(rect_of_size(wanted->box), wanted->padding);
	return (struct extent){inside.x + x, inside.y + y, inside.width - 2 * x, inside.height - 2 * y};
}

static void measure_columns(struct block *block)
{
	memset(block->column_widths, 0, sizeof(block->column_widths));
	for (struct row *row = block->rows; row < block->rows + block->row_count; row++) {
		for (int i = 0; i < row->cell_count; i++) {
			typeface_resize(row->cells[i], block->size_px);
			block->column_widths[i] =
				fmax(block->column_widths[i], layout_extent(row->cells[i]).width);
		}
	}
}

/* Lays the rows out at a size, and returns whether they fit. */
static bool measure(struct block *block, double size_px, enum breaking breaking)
{
	block->size_px = size_px;
	block->room = room_for(block->wanted, size_px);
	measure_columns(block);
	block->width = 0;
	block->height = credit_height_px(block->wanted) - row_gap(block);
	for (struct row *row = block->rows; row < block->rows + block->row_count; row++) {
		double beside = cells_width(block, row->cell_count);
		int width = pango_units_from_double(fmax(block->room.width - beside, 1));
		typeface_resize(row->text, size_px);
		pango_layout_set_spacing(row->text, pango_units_from_double(line_gap(block)));
		pango_layout_set_wrap(row->text,
		                      breaking == BREAK_WORDS ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD);
		pango_layout_set_width(row->text, breaking == BREAK_NOTHING ? -1 : width);
		block->width = fmax(block->width, layout_extent(row->text).width + beside);
		block->height += row_height(block, row) + row_gap(block);
	}
	int most_height = block->wanted->most_height;
	return block->width <= block->room.width && block->height <= block->room.height &&
	       (most_height == 0 || block->room.y + block->height <= most_height);
}

/* Measures at the largest size between the two that fits, or else at the smaller. */
static bool search(struct block *block, double low, double high, enum breaking breaking)
{
	low = fmin(fmax(low, SMALLEST_PX), high);
	if (measure(block, high, breaking))
		return true;
	if (!measure(block, low, breaking))
		return false;
	for (int step = 0; step < SEARCH_STEPS; step++) {
		double middle = sqrt(low * high);
		*(measure(block, middle, breaking) ? &low : &high) = middle;
	}
	return measure(block, low, breaking);
}

static bool fit(struct block *block, const char *text)
{
	/* No larger type could fit, and trying it could overflow Pango's arithmetic. */
	struct size box = block->wanted->box;
	double roomy = sqrt(8.0 * box.width * box.height / (double)g_utf8_strlen(text, -1));
	double most = fmin(fmin(block->wanted->size_px, box.height), fmin(roomy, TEXT_MAX_SIZE_PX));
	if (block->wanted->unwrapped)
		return search(block, 0, most, BREAK_NOTHING);
	if (!search(block, most * SHRINK_FOR_WORDS, most, BREAK_LINES))
		return search(block, 0, most, BREAK_WORDS);

	double wrapped = block->size_px;
	return search(block, wrapped * SHRINK_FOR_LINES, wrapped, BREAK_NOTHING) ||
	       measure(block, wrapped, BREAK_LINES);
}

/* Narrows a few wrapped lines until they are even, so that no word is left alone on the last. */
static void balance(PangoLayout *layout)
{
	int line_count = pango_layout_get_line_count(layout);
	if (line_count < 2 || line_count > MAX_BALANCED_LINES)
		return;
	int wide = pango_layout_get_width(layout), narrow = wide / 2;
	for (int step = 0; step < SEARCH_STEPS; step++) {
		int middle = (wide + narrow) / 2;
		pango_layout_set_width(layout, middle);
		*(pango_layout_get_line_count(layout) == line_count ? &wide : &narrow) = middle;
	}
	pango_layout_set_width(layout, wide);
}

/* Pango means the start of the line by left, and the user means the left. */
static void align_lines(PangoLayout *layout, enum text_align align)
{
	bool at_start = (align == ALIGN_START) != layout_is_right_to_left(layout);
	pango_layout_set_alignment(layout, align == ALIGN_CENTER ? PANGO_ALIGN_CENTER
	                                   : at_start            ? PANGO_ALIGN_LEFT
	                                                         : PANGO_ALIGN_RIGHT);
}

static double baseline_of(PangoLayout *layout)
{
	return pango_units_to_double(pango_layout_get_baseline(layout));
}

/* The baseline goes on a whole pixel, which keeps it sharp. */
static void add_piece(struct page *page, PangoLayout *layout, double left, double baseline)
{
	struct piece piece = {layout, left - layout_extent(layout).x,
	                      round(baseline) - baseline_of(layout)};
	g_array_append_val(page->pieces, piece);
}

static void place_cells(const struct block *block, const struct row *row, double baseline,
                        struct page *page)
{
	struct leader leader = {.y = round(baseline)};
	for (int i = 0; i < row->cell_count; i++) {
		leader.to_x = block->room.x + block->room.width - cells_width(block, i) -
		              layout_extent(row->cells[i]).width;
		add_piece(page, row->cells[i], leader.to_x, baseline);
	}
	leader.from_x = block->room.x + layout_extent(row->text).width + LEADER_GAP * block->size_px;
	leader.to_x -= LEADER_GAP * block->size_px;
	if (!block->wanted->without_leaders && pango_layout_get_character_count(row->text) > 0 &&
	    leader.to_x > leader.from_x + block->size_px)
		g_array_append_val(page->leaders, leader);
}

/*
 * The blank that letters have at their left grows with their size, and would set a heading further
 * in than the text below it. Figures all count alike, or a clock would shift as it ran.
 */
static double left_bearing(const struct block *block)
{
	double least = WIDEST_BEARING * block->size_px;
	for (struct row *row = block->rows; row < block->rows + block->row_count; row++) {
		align_lines(row->text, ALIGN_START);
		struct extent ink = layout_ink(row->text);
		if (g_ascii_isdigit(*pango_layout_get_text(row->text)))
			least = fmin(least, FIGURE_BEARING * block->size_px);
		else if (ink.width > 0)
			least = fmin(least, ink.x - layout_extent(row->text).x);
	}
	return fmax(least, 0);
}

static void place(const struct block *block, struct page *page)
{
	const struct text_parameters *wanted = block->wanted;
	struct extent room = block->room;
	double top = room.y + aligned(wanted->vertical_align, fmax(room.height - block->height, 0));
	double y = top, width = block->is_table ? room.width : 0;
	double bearing = wanted->align == ALIGN_START || block->is_table ? left_bearing(block) : 0;
	for (struct row *row = block->rows;
	     row < block->rows + block->row_count && y < wanted->box.height; row++) {
		enum text_align align = row->cell_count > 0 ? ALIGN_START : wanted->align;
		if (align == ALIGN_CENTER)
			balance(row->text);
		align_lines(row->text, align);
		double row_width = layout_extent(row->text).width, baseline = y + baseline_of(row->text);
		double left = align == ALIGN_START ? -bearing : aligned(align, room.width - row_width);
		add_piece(page, row->text, room.x + left, baseline);
		if (row->cell_count > 0)
			place_cells(block, row, baseline, page);
		width = fmax(width, row_width);
		y += row_height(block, row) + row_gap(block);
	}
	if (block->credit) {
		double credit_width = layout_extent(block->credit).width;
		add_piece(page, block->credit, room.x + aligned(wanted->align, room.width - credit_width),
		          y - row_gap(block) + baseline_of(block->credit));
		width = fmax(width, credit_width);
	}
	double pad_x = PANEL_PAD_X * block->size_px, pad_y = PANEL_PAD_Y * block->size_px;
	page->panel = (struct extent){
		round(room.x + aligned(wanted->align, room.width - width) - pad_x), round(top - pad_y),
		round(width + 2 * pad_x), round(block->height + 2 * pad_y)};
	page->panel_radius = PANEL_RADIUS * block->size_px;
}

bool set_block(struct task *task, const char *text, struct error *error)
{
	struct block block = {task->parameters};
	parse(&block, text);
	if (!fit(&block, text))
		task_warn(task, "a text is cut short: it does not fit its area even in the smallest type");

	if (*block.wanted->credit)
		block.credit = credit_layout(block.wanted, block.room.width);
	struct page page = page_create(block.size_px, rect_of_size(block.wanted->box));
	place(&block, &page);
	for (unsigned i = 0; i < page.pieces->len; i++)
		typeface_check(task, g_array_index(page.pieces, struct piece, i).layout);
	struct rect area = rect_intersection(page_bounds(&page, block.wanted->backing), page.box);
	if (block.wanted->with_letters)
		page_find_letters(&page);
	bool painted = page_paint(&page, area, task, error);
	page_destroy(&page);
	finish(&block);
	return painted;
}
