#include <stdlib.h>

#include "display/output.h"

static int headless_commit(struct output *output UNUSED, const struct commit *commit UNUSED)
{
	return 0;
}

static void headless_close(struct output *output)
{
	for (int i = 0; i < output->buffer_count; i++)
		free(output->buffers[i].target.bytes);
	free(output);
}

/* It has two buffers, so that it costs what a real display costs. */
struct output *headless_open(const struct panel *panel, struct error *error)
{
	static const struct output_backend backend = {.commit = headless_commit,
	                                              .close = headless_close};
	struct output *output = allocate(1, sizeof(*output), error);
	if (!output)
		return NULL;
	*output = (struct output){
		.backend = &backend,
		.method = "headless",
		.mode = panel->modes[0],
		.buffer_count = LENGTH_OF(output->buffers),
	};
	struct size size = output->mode.size;
	size_t pitch_bytes = align_up((size_t)size.width * sizeof(uint32_t), 64);
	for (int i = 0; i < output->buffer_count; i++) {
		uint8_t *bytes = aligned_alloc(64, (size_t)size.height * pitch_bytes);
		if (!bytes) {
			error_no_memory(error);
			headless_close(output);
			return NULL;
		}
		output->buffers[i].target = (struct target){bytes, size, pitch_bytes};
	}
	return output;
}
