#include "loaders/text/letters.h"

#include <math.h>

/* Where two lines part: this share of the way between their baselines, below the descenders. */
#define LINE_PARTING 0.28

/* One or more characters that the font draws as one. */
struct cluster {
	int baseline;
	double piece_x, left, right;
	int byte;
	bool starts_word;
	struct text_letter letter;
};

static void add_clusters(GArray *clusters, const struct piece *piece)
{
	const char *text = pango_layout_get_text(piece->layout);
	int attribute_count;
	const PangoLogAttr *attributes =
		pango_layout_get_log_attrs_readonly(piece->layout, &attribute_count);
	PangoLayoutIter *iterator = pango_layout_get_iter(piece->layout);
	int last_byte = 0;
	long offset = 0;
	do {
		int byte = pango_layout_iter_get_index(iterator);
		offset += g_utf8_pointer_to_offset(text + last_byte, text + byte);
		last_byte = byte;
		if (!pango_layout_iter_get_run_readonly(iterator) || attributes[offset].is_white)
			continue;
		PangoRectangle box;
		pango_layout_iter_get_cluster_extents(iterator, NULL, &box);
		struct cluster cluster = {
			(int)lround(piece->y + pango_units_to_double(pango_layout_iter_get_baseline(iterator))),
			piece->x,
			piece->x + pango_units_to_double(box.x),
			piece->x + pango_units_to_double(box.x + box.width),
			byte,
			offset == 0 || attributes[offset].is_line_break,
		};
		g_array_append_val(clusters, cluster);
	} while (pango_layout_iter_next_cluster(iterator));
	pango_layout_iter_free(iterator);
}

static int order_of(double a, double b)
{
	return (a > b) - (a < b);
}

static int as_read(const void *first, const void *second)
{
	const struct cluster *a = first, *b = second;
	if (a->baseline != b->baseline)
		return order_of(a->baseline, b->baseline);
	return a->piece_x != b->piece_x ? order_of(a->piece_x, b->piece_x) : order_of(a->byte, b->byte);
}

static int as_placed(const void *first, const void *second)
{
	const struct cluster *a = first, *b = second;
	return a->baseline != b->baseline ? order_of(a->baseline, b->baseline)
	                                  : order_of(a->left, b->left);
}

/* Shares out one line's rows among its clusters, which are sorted from the left. */
static void share_line(struct cluster *first, const struct cluster *end, struct rect rows)
{
	int left = 0;
	for (struct cluster *each = first; each < end; each++) {
		int right = each + 1 < end ? (int)lround((each->right + each[1].left) / 2) : rows.width;
		right = clamp_int(right, left, rows.width);
		each->letter.area = (struct rect){left, rows.y, right - left, rows.height};
		left = right;
	}
}

static void share_box(struct cluster *first, const struct cluster *end, struct size box)
{
	for (int top = 0; first < end;) {
		struct cluster *next = first;
		while (next < end && next->baseline == first->baseline)
			next++;
		int bottom =
			next < end ? first->baseline + (int)(LINE_PARTING * (next->baseline - first->baseline))
					   : box.height;
		bottom = clamp_int(bottom, top, box.height);
		share_line(first, next, (struct rect){0, top, box.width, bottom - top});
		top = bottom;
		first = next;
	}
}

void page_find_letters(struct page *page)
{
	g_autoptr(GArray) list = g_array_new(false, false, sizeof(struct cluster));
	for (unsigned i = 0; i < page->pieces->len; i++)
		add_clusters(list, &g_array_index(page->pieces, struct piece, i));
	if (list->len == 0)
		return;

	g_array_sort(list, as_read);
	struct cluster *clusters = &g_array_index(list, struct cluster, 0);
	for (int i = 0, word = 0; i < (int)list->len; i++) {
		word += i > 0 && clusters[i].starts_word;
		clusters[i].letter = (struct text_letter){.number = i, .word = word};
	}
	g_array_sort(list, as_placed);
	share_box(clusters, clusters + list->len, rect_size(page->box));
	for (unsigned i = 0; i < list->len; i++)
		g_array_append_val(page->letters, clusters[i].letter);
}
