#include <math.h>
#include <string.h>

#include "loaders/text/paint.h"
#include "loaders/text/setters.h"

#define SEPARATOR "\u2002\u2002\u2022\u2002\u2002"

/* As fractions of the type's size. */
#define BAND_HEIGHT 1.75
#define BASELINE_BELOW_MIDDLE 0.34
#define REPEAT_GAP 3
#define OVERHANG 2

/* One layout for all of a long text would overflow Pango, and be drawn whole for each strip. */
#define CHUNK_BYTES 600
#define CHUNK_MAX_BYTES 1200

#define KEPT_TAPES 4

struct chunk {
	PangoLayout *layout;
	int64_t start, width;
};

struct tape {
	char *key; /* its typeface, size and text */
	GArray *chunks;
	int64_t length;
	bool right_to_left;
};

/* Kept from one strip to the next. The latest to be used comes first. */
static GQueue tapes = G_QUEUE_INIT;

static char *join_lines(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	GString *joined = g_string_new("");
	for (char **line = lines; *line; line++) {
		if (*g_strstrip(*line))
			g_string_append_printf(joined, "%s%s", joined->len ? SEPARATOR : "",
			                       g_strdelimit(*line, "\t", ' '));
	}
	return g_string_free(joined, false);
}

/* After a space if there is one, since letters shape their neighbours. */
static const char *chunk_end(const char *start)
{
	const char *end = start;
	while (*end && end - start < CHUNK_MAX_BYTES && (end - start < CHUNK_BYTES || end[-1] != ' '))
		end = g_utf8_next_char(end);
	return end;
}

static void clear_chunk(void *chunk)
{
	g_object_unref(((struct chunk *)chunk)->layout);
}

static void destroy_tape(void *data)
{
	struct tape *tape = data;
	g_free(tape->key);
	g_array_unref(tape->chunks);
	g_free(tape);
}

void strips_drop_all(void)
{
	g_queue_clear_full(&tapes, destroy_tape);
}

static struct tape *make_tape(const char *key, const char *text, double size_px)
{
	struct tape *tape = g_new(struct tape, 1);
	*tape = (struct tape){g_strdup(key), g_array_new(false, false, sizeof(struct chunk))};
	g_array_set_clear_func(tape->chunks, clear_chunk);

	g_autofree char *line = join_lines(text);
	for (const char *start = line, *end; *start; start = end) {
		end = chunk_end(start);
		struct chunk chunk = {typeface_layout(start, (int)(end - start)), tape->length};
		typeface_resize(chunk.layout, size_px);
		chunk.width = llround(layout_extent(chunk.layout).width);
		if (start == line)
			tape->right_to_left = layout_is_right_to_left(chunk.layout);
		tape->length += chunk.width;
		g_array_append_val(tape->chunks, chunk);
	}
	return tape;
}

static const struct tape *find_tape(const char *text, double size_px)
{
	g_autofree char *typeface = typeface_key();
	g_autofree char *key = g_strdup_printf("%s\n%a\n%s", typeface, size_px, text);
	GList *link = tapes.head;
	while (link && strcmp(((struct tape *)link->data)->key, key) != 0)
		link = link->next;
	g_queue_push_head(&tapes, link ? link->data : make_tape(key, text, size_px));
	if (link)
		g_queue_delete_link(&tapes, link);
	if (tapes.length > KEPT_TAPES)
		destroy_tape(g_queue_pop_tail(&tapes));
	return tapes.head->data;
}

/* Adds what the strip shows of the copy of the text that starts `offset` into it. */
static void place_copy(struct page *page, const struct tape *tape, int64_t offset, int strip_width,
                       int baseline)
{
	int64_t overhang = llround(OVERHANG * page->size_px);
	for (unsigned i = 0; i < tape->chunks->len; i++) {
		const struct chunk *chunk = &g_array_index(tape->chunks, struct chunk, i);
		int64_t start = offset + chunk->start, end = start + chunk->width;
		if (end < -overhang || start > strip_width + overhang)
			continue;
		struct piece piece = {
			chunk->layout, (double)(tape->right_to_left ? strip_width - end : start),
			baseline - pango_units_to_double(pango_layout_get_baseline(chunk->layout))};
		g_array_append_val(page->pieces, piece);
	}
}

/* The rows that a ticker takes: all of a narrow box's. */
static struct rect band_of(const struct text_parameters *wanted, double size_px)
{
	int height = (int)lround(size_px * BAND_HEIGHT);
	double spare = wanted->box.height - wanted->padding.top - wanted->padding.bottom - height;
	if (spare < height)
		return (struct rect){0, 0, wanted->strip_width, wanted->box.height};
	return (struct rect){0,
	                     (int)lround(wanted->padding.top + aligned(wanted->vertical_align, spare)),
	                     wanted->strip_width, height};
}

bool set_strip(struct task *task, const char *text, struct error *error)
{
	const struct text_parameters *wanted = task->parameters;
	double size_px =
		fmin(fmin(wanted->size_px, wanted->box.height / BAND_HEIGHT), TEXT_MAX_SIZE_PX);
	g_autofree char *credited = g_strjoin("\n", text, wanted->credit, NULL);
	const struct tape *tape = find_tape(credited, size_px);
	for (unsigned i = 0; i < tape->chunks->len; i++)
		typeface_check(task, g_array_index(tape->chunks, struct chunk, i).layout);
	((struct text_info *)task->info)->right_to_left = tape->right_to_left;

	struct rect band = band_of(wanted, size_px);
	int baseline = (int)lround(band.y + band.height / 2.0 + BASELINE_BELOW_MIDDLE * size_px);
	int64_t period = max_int64(tape->length + llround(REPEAT_GAP * size_px), wanted->box.width);
	struct rect endless = {-CANVAS_MAX_SIDE, band.y, band.width + 2 * CANVAS_MAX_SIDE, band.height};
	struct page page = page_create(size_px, endless);
	page.panel = (struct extent){0, band.y, band.width, band.height};
	int64_t first_copy = max_int64(wanted->strip_start / period - 1, 0);
	for (int64_t offset = first_copy * period - wanted->strip_start; offset < band.width + period;
	     offset += period)
		place_copy(&page, tape, offset, band.width, baseline);
	bool painted = page_paint(&page, band, task, error);
	page_destroy(&page);
	return painted;
}
