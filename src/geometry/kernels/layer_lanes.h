#pragma once

/* The kernel that fills a row of a face that has holes or is translucent. */

#include <string.h>

#include "geometry/kernels/fill.h"
#include "geometry/kernels/lanes.h"

/* Each lane sinks to its place, and pushes back what it finds there. An id of 0 is nothing. */
static ALWAYS_INLINE void insert_in_layers(struct layers *layers, ptrdiff_t at, ints depth, ints id)
{
	for (int i = 0; i < MAX_LAYERS && !i_all_are(id, 0); i++) {
		const struct depth_buffer *layer = &layers->buffers[i];
		if (i == layers->count) {
			memset(layer->ids, 0, layer->stride * layer->area.height * sizeof(*layer->ids));
			layers->count++;
		}
		ints held_id = i_load(layer->ids + at);
		ints held = i_and_not(i_load(layer->depths + at), i_is_zero(held_id));
		ints stays = i_or(i_greater(held, depth), i_is_zero(id));
		i_store(layer->ids + at, i_choose(stays, held_id, id));
		i_store(layer->depths + at, i_choose(stays, held, depth));
		id = i_choose(stays, id, held_id);
		depth = i_choose(stays, depth, held);
	}
}

static bool fill_row(const struct depth_buffer *buffer, struct layers *layers,
                     const struct depth_row *given)
{
	const struct depth_row row = *given;
	ints depth = i_ramp(row.depth, row.step), shown = i_all(0);
	for (int i = 0; i < row.count; i += LANES, depth = i_add(depth, i_all(LANES * row.step))) {
		ptrdiff_t at = row.start + i;
		ints held = i_load(buffer->depths + at);
		ints taken =
			i_and(i_greater(depth, held), i_greater(i_all(row.count - i), i_lane_numbers()));
		if (row.cutoff > 0)
			taken =
				i_and(taken, i_greater(i_right(i_load(row.texels + i), 24), i_all(row.cutoff - 1)));
		shown = i_or(shown, taken);
		if (layers) {
			insert_in_layers(layers, at, depth, i_and(taken, i_all(row.id)));
		} else {
			i_store(buffer->depths + at, i_choose(taken, depth, held));
			i_store(buffer->ids + at, i_choose(taken, i_all(row.id), i_load(buffer->ids + at)));
		}
	}
	return i_lane_bits(shown);
}
