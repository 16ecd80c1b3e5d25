#include "scenes/content/typing.h"

#include "pixel/kernels.h"

/* How many are on their way in at once. A typed letter is there at a stroke. */
#define FADING_WORDS 2.5f
#define FADING_LETTERS 0.01f

static float share_shown(const struct text_letters *letters, int last_word,
                         const struct text_letter *letter, struct reveal reveal)
{
	if (reveal.kind == ENTRANCE_TYPE)
		return reveal_at(reveal, ((float)letter->number + 0.5f) / (float)letters->count,
		                 FADING_LETTERS / (float)letters->count);
	float steps = (float)max_int(last_word, 1);
	return reveal_at(reveal, (float)letter->word / steps, FADING_WORDS / steps);
}

void typing_draw(const struct text_letters *letters, struct reveal reveal,
                 const struct surface *picture, struct rect place, const struct tile *tile)
{
	tile_fill_around(tile, (struct rect){0}, 0);
	int last_word = 0;
	for (int i = 0; i < letters->count; i++)
		last_word = max_int(last_word, letters->items[i].word);
	for (int i = 0; i < letters->count; i++) {
		struct rect area = rect_intersection(letters->items[i].area, tile->area);
		if (rect_empty(area))
			continue;
		int weight =
			(int)(256 * share_shown(letters, last_word, &letters->items[i], reveal) + 0.5f);
		for (int y = area.y; y < rect_bottom(area) && weight > 0; y++) {
			uint32_t *out = tile_at(tile, area.x, y);
			pixel_kernels()->mix(out, out, surface_row(picture, y - place.y) + (area.x - place.x),
			                     weight, area.width);
		}
	}
}
