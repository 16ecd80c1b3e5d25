/*
 * Translucency. Each pixel keeps its own nearest translucent faces in order, so faces may cross or
 * enclose one another, and nothing is sorted. The layers are then shaded as the opaque faces were.
 */

#include "geometry/block.h"

static size_t plane_bytes(const struct depth_buffer *buffer)
{
	return buffer->stride * buffer->area.height * sizeof(uint32_t);
}

void layers_init(struct block *block, struct scratch *scratch)
{
	for (int i = 0; i < MAX_LAYERS; i++) {
		struct depth_buffer *layer = &block->layers.buffers[i];
		*layer = block->buffer;
		layer->depths = scratch_take(scratch, plane_bytes(layer));
		layer->ids = scratch_take(scratch, plane_bytes(layer) + ID_SLACK * sizeof(uint32_t));
	}
}

void shade_layers(const struct block *block, struct scratch scratch)
{
	for (int i = block->layers.count - 1; i >= 0; i--) {
		struct block layer = *block;
		layer.buffer = block->layers.buffers[i];
		layer.is_layer = true;
		shade_faces(&layer, scratch);
	}
}
