/* Chooses a table's size, panes and pages. Once the cells are measured, it is all arithmetic. */

#include <math.h>
#include <string.h>

#include "loaders/text/credit.h"
#include "loaders/text/paint.h"
#include "loaders/text/setters.h"
#include "loaders/text/table_columns.h"

/* In ems. */
#define LINE_PITCH 1.22
#define TALLEST_PITCH 1.7
#define LEAST_ROW_GAP 0.38
#define MOST_ROW_GAP 1.0
#define NARROWEST_TABLE 19.0

#define MAX_LINES 3
#define SMALLEST_PX 4.0
#define SEARCH_STEPS 10
#define AIR_WHEN_NARROWED 1.45 /* of the width that the rows need */
#define NARROWEST_PANE 0.75    /* of its height, unless the file says how many there are */
/* Another pane is worth it if the type was this small a part of its most, and grows by this. */
#define SMALL_TYPE 0.62
#define WORTHWHILE_GROWTH 1.12
/* Type shrinks this far to keep each group in one pane. */
#define SHRINK_FOR_GROUPS 0.84

struct fitting {
	const struct text_table *table;
	struct rect room;
	struct column_needs needs;
	struct table_layout base; /* all that is the same at any size */
	double least_px, most_px;
	bool has_groups;
	float *heights; /* of the rows, in the latest attempt */
};

struct attempt {
	struct table_layout layout;
	bool keeps_groups;
	bool is_roomy;      /* only long cells wrap */
	double body_height; /* of a pane */
	int page_count;
};

/* What a pane holds. */
struct filling {
	double height;
	int gap_count;
};

static double head_height(const struct fitting *fitting)
{
	return (*fitting->table->title ? TITLE_HEIGHT : 0) +
	       (fitting->base.has_labels ? LABELS_HEIGHT : 0);
}

static double credit_height(const struct fitting *fitting, double size_px)
{
	const struct text_parameters *text = &fitting->table->wanted->text;
	return *text->credit ? fmax(credit_height_px(text) / size_px, FOOTER_HEIGHT) : 0;
}

static void find_heights(const struct fitting *fitting, const struct table_layout *layout)
{
	const struct text_table *table = fitting->table;
	double for_note = note_room(table, layout);
	for (int row = 0; row < table->row_count; row++) {
		int lines = 1;
		for (int i = 0; i < table->column_count; i++)
			lines = max_int(lines, cell_lines(row_cell(table, row, i),
			                                  cell_room(table, layout, row, i), layout->max_lines));
		int note_lines =
			cell_lines(row_part(table, row, ROW_NOTE), for_note, max_note_lines(layout));
		fitting->heights[row] = (float)((lines + note_lines * NOTE_SIZE) * layout->line_pitch);
	}
}

static void add_row(const struct fitting *fitting, int row, int first, struct filling *filling)
{
	bool has_heading = row_has_heading(fitting->table, row, first);
	filling->height += fitting->heights[row] + LEAST_ROW_GAP;
	filling->gap_count++;
	if (has_heading)
		filling->height += GROUP_HEIGHT + (row > first ? GROUP_GAP : 0);
	filling->gap_count += has_heading && row > first;
	filling->height += has_heading && row > first ? LEAST_ROW_GAP : 0;
}

/* Returns the first row that is left for the next pane. */
static int fill_pane(const struct fitting *fitting, int first, double height, bool keeps_groups)
{
	struct filling filling = {0};
	int row = first, last_heading = first;
	for (; row < fitting->table->row_count; row++) {
		if (fitting->has_groups && row_has_heading(fitting->table, row, first))
			last_heading = row;
		add_row(fitting, row, first, &filling);
		if (filling.height > height && row > first)
			return keeps_groups && last_heading > first ? last_heading : row;
	}
	return row;
}

static int count_panes(const struct fitting *fitting, double height, bool keeps_groups)
{
	int count = 0;
	for (int row = 0; row < fitting->table->row_count; count++)
		row = fill_pane(fitting, row, height, keeps_groups);
	return count;
}

static void try_size(const struct fitting *fitting, struct attempt *attempt, double size_px)
{
	struct table_layout *layout = &attempt->layout;
	int panes = layout->pane_count;
	double width = fitting->room.width / size_px, used = width;
	if (fitting->table->wanted->may_narrow && panes == 1)
		used = fmin(width, fmax(AIR_WHEN_NARROWED * fitting->needs.total.whole, NARROWEST_TABLE));
	layout->size_px = (float)size_px;
	layout->start = (float)((width - used) / 2);
	layout->pane_width = (float)fmax((used - PANE_GAP * (panes - 1)) / panes, 1);
	attempt->is_roomy = layout->pane_width >= fitting->needs.total.usual;
	columns_place(fitting->table, &fitting->needs, layout);

	double height = fitting->room.height / size_px - head_height(fitting);
	double for_row = height - fmax(credit_height(fitting, size_px), FOOTER_HEIGHT) - LEAST_ROW_GAP -
	                 fitting->has_groups * GROUP_HEIGHT;
	double per_line = layout->line_pitch * (1 + layout->has_notes * NOTE_SIZE);
	layout->max_lines = (int)fmax(fmin(for_row / per_line, MAX_LINES), 1);
	find_heights(fitting, layout);

	attempt->body_height = height - credit_height(fitting, size_px);
	int needed = count_panes(fitting, attempt->body_height, attempt->keeps_groups);
	if (needed > panes && credit_height(fitting, size_px) == 0) {
		attempt->body_height -= FOOTER_HEIGHT;
		needed = count_panes(fitting, attempt->body_height, attempt->keeps_groups);
	}
	attempt->page_count = divide_up(needed, panes);
	attempt->is_roomy &= for_row + FOOTER_HEIGHT >= per_line;
}

/* The fewest pages that the smallest type allows, and then the largest type that keeps to them. */
static struct attempt best_size(const struct fitting *fitting, int pane_count, bool keeps_groups)
{
	struct attempt best = {fitting->base, keeps_groups};
	best.layout.pane_count = pane_count;
	double low = fitting->least_px, high = fitting->most_px;
	try_size(fitting, &best, low);
	for (int step = 0; step <= SEARCH_STEPS && low < high; step++) {
		struct attempt attempt = best;
		double size_px = step == 0 ? high : sqrt(low * high);
		try_size(fitting, &attempt, size_px);
		bool fits = attempt.is_roomy && attempt.page_count <= best.page_count;
		*(fits ? &low : &high) = size_px;
		if (fits)
			best = attempt;
	}
	return best;
}

static struct attempt best_breaks(const struct fitting *fitting, int pane_count)
{
	struct attempt any = best_size(fitting, pane_count, false);
	if (!fitting->has_groups)
		return any;
	struct attempt whole = best_size(fitting, pane_count, true);
	bool is_as_good = whole.page_count == any.page_count &&
	                  whole.layout.size_px >= SHRINK_FOR_GROUPS * any.layout.size_px;
	return is_as_good ? whole : any;
}

static struct attempt best_panes(const struct fitting *fitting)
{
	int wanted = fitting->table->wanted->pane_count;
	struct attempt best = best_breaks(fitting, max_int(wanted, 1));
	double most = fitting->room.width / (NARROWEST_PANE * fitting->room.height);
	for (int panes = 2; !wanted && panes <= fmin(most, TEXT_TABLE_MAX_PANES); panes++) {
		struct attempt attempt = best_breaks(fitting, panes);
		bool is_larger = attempt.page_count == best.page_count &&
		                 best.layout.size_px < SMALL_TYPE * fitting->most_px &&
		                 attempt.layout.size_px > WORTHWHILE_GROWTH * best.layout.size_px;
		if (attempt.is_roomy && (attempt.page_count < best.page_count || is_larger))
			best = attempt;
	}
	return best;
}

/* The least height that takes no more pages, so that the last pane is as full as the others. */
static double even_height(const struct fitting *fitting, const struct attempt *attempt)
{
	int panes = attempt->page_count * attempt->layout.pane_count;
	double low = 0, high = attempt->body_height;
	for (int step = 0; step < SEARCH_STEPS && panes > 1; step++) {
		double middle = (low + high) / 2;
		bool fits = count_panes(fitting, middle, attempt->keeps_groups) <= panes;
		*(fits ? &high : &low) = middle;
	}
	return high;
}

/* Spreads the rows, as far as the fullest pane allows, and places the table down its box. */
static void spread(const struct fitting *fitting, const GArray *ends, struct attempt *attempt)
{
	struct table_layout *layout = &attempt->layout;
	struct filling *fillings = g_new0(struct filling, ends->len);
	double more = MOST_ROW_GAP - LEAST_ROW_GAP, tallest = 0;
	for (unsigned pane = 0; pane < ends->len; pane++) {
		int first = pane > 0 ? g_array_index(ends, int32_t, pane - 1) : 0;
		for (int row = first; row < g_array_index(ends, int32_t, pane); row++)
			add_row(fitting, row, first, &fillings[pane]);
		double spare = attempt->body_height - fillings[pane].height;
		more = fmin(more, fmax(spare, 0) / fillings[pane].gap_count);
	}
	/* With fmax, GCC 12 for arm64 crashes while it vectorises this loop. */
	for (unsigned pane = 0; pane < ends->len; pane++)
		tallest = MAX(tallest, fillings[pane].height + more * fillings[pane].gap_count);
	g_free(fillings);

	double spare_px = fmax(attempt->body_height - tallest, 0) * layout->size_px;
	layout->row_gap = (float)(LEAST_ROW_GAP + more);
	layout->top_px =
		fitting->room.y + (int)aligned(fitting->table->wanted->text.vertical_align, spare_px);
	layout->body_top_px = layout->top_px + (int)ceil(head_height(fitting) * layout->size_px);
}

static bool answer(const struct fitting *fitting, struct attempt *attempt, struct task *task,
                   struct error *error)
{
	find_heights(fitting, &attempt->layout);
	double height = even_height(fitting, attempt);
	g_autoptr(GArray) ends = g_array_new(false, false, sizeof(int32_t));
	for (int32_t row = 0; row < fitting->table->row_count;) {
		row = fill_pane(fitting, row, height, attempt->keeps_groups);
		g_array_append_val(ends, row);
	}
	spread(fitting, ends, attempt);
	*(struct table_layout *)task->info = attempt->layout;
	void *out = task_output(task, ends->len * sizeof(int32_t), error);
	if (out)
		memcpy(out, ends->data, ends->len * sizeof(int32_t));
	return out != NULL;
}

static bool any_row_has(const struct text_table *table, enum row_part part)
{
	for (int row = 0; row < table->row_count; row++) {
		if (*row_part(table, row, part)->text)
			return true;
	}
	return false;
}

/* Dots suit a list of names and prices. With more columns, rules between the rows read better. */
static bool suits_leaders(const struct text_table *table, const struct table_layout *layout)
{
	return layout->main_column == 0 && table->column_count > 1 &&
	       layout->columns[1].style == COLUMN_PRICE;
}

static void measure_table(struct fitting *fitting, struct text_table *table, struct task *task)
{
	const struct table_parameters *wanted = table->wanted;
	struct table_layout *base = &fitting->base;
	fitting->has_groups = any_row_has(table, ROW_GROUP);
	base->has_notes = any_row_has(table, ROW_NOTE);
	for (int i = 0; i < table->column_count; i++)
		base->has_labels |= *table->labels[i].text != '\0';
	columns_classify(table, base);
	text_table_measure(table, base, task);
	base->right_to_left = table->right_to_left_rows > 0;
	base->has_leaders =
		wanted->leaders == LEADERS_BY_CONTENT ? suits_leaders(table, base) : wanted->leaders;
	base->line_pitch = (float)(fmin(fmax(table->tallest_ink, LINE_PITCH), TALLEST_PITCH) *
	                           (1 + wanted->text.extra_line_spacing));
	fitting->needs = columns_find_needs(table, base);
}

/* Pages cannot help a table that is too wide for its box, or of which not one row fits. */
static void find_sizes(struct fitting *fitting, struct task *task)
{
	const struct table_parameters *wanted = fitting->table->wanted;
	int panes = max_int(wanted->pane_count, 1);
	double width = fmax(fitting->needs.total.cramped, 1) * panes + PANE_GAP * (panes - 1);
	double height = head_height(fitting) + fitting->has_groups * GROUP_HEIGHT + LEAST_ROW_GAP +
	                fitting->base.line_pitch * (1 + fitting->base.has_notes * NOTE_SIZE);
	if (fitting->table->row_count > 1 || *wanted->text.credit)
		height += FOOTER_HEIGHT;
	double possible_px = fmin(fitting->room.width / width, fitting->room.height / height);
	fitting->most_px = fmax(fmin(wanted->text.size_px, TEXT_MAX_SIZE_PX), SMALLEST_PX);
	fitting->least_px = fmin(wanted->min_size_px, fitting->most_px);
	if (possible_px < fitting->least_px)
		task_warn(task, "a table is set smaller than its min-size, as its area is too %s",
		          fitting->room.width / width < fitting->least_px ? "narrow for its columns"
		                                                          : "shallow for a row");
	fitting->least_px = fmax(fmin(fitting->least_px, possible_px), SMALLEST_PX);
}

bool lay_out_table(struct task *task, struct error *error)
{
	struct text_table table;
	if (!typeface_choose(task, error) || !text_table_read(&table, task, error))
		return false;
	const struct text_parameters *text = &table.wanted->text;
	struct fitting fitting = {&table, rect_inset(rect_of_size(text->box), text->padding),
	                          .heights = g_new(float, table.row_count)};
	measure_table(&fitting, &table, task);
	find_sizes(&fitting, task);
	struct attempt best = best_panes(&fitting);
	bool answered = answer(&fitting, &best, task, error);
	g_free(fitting.heights);
	g_free(table.cells);
	return answered;
}
