/*
 * planes CONNECTOR 1|2
 * Shows a grey picture with a white square, on one plane or on two, until it is killed. Vitrine
 * itself uses a second plane only over one that is scaled or YUV, and vkms has neither.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "display/display.h"

static void fill(const struct target *target, struct rect rect, uint32_t color)
{
	for (int y = rect.y; y < rect_bottom(rect); y++) {
		uint32_t *row = (void *)(target->bytes + (size_t)y * target->pitch_bytes);
		for (int x = rect.x; x < rect_right(rect); x++)
			row[x] = color;
	}
}

static bool show_frame(struct display *display, bool on_two)
{
	struct rect whole = rect_of_size(display_status(display)->mode.size);
	struct rect overlay = {40, 30, 200, 100}, square = {60, 50, 64, 64};
	display_begin_frame(display, 0);
	if (on_two && !display_use_planes(display, &(struct planes){NULL, whole, whole, overlay}, true))
		return false;
	const struct output_buffer *buffer = display_acquire(display, &(struct region){1, {whole}});
	fill(on_two ? &buffer->underlay : &buffer->target, whole, 0xff808080);
	if (on_two) {
		/* Only the overlay's part may show, and that only where it is not clear. */
		fill(&buffer->target, whole, 0xffff0000);
		fill(&buffer->target, overlay, 0);
	}
	fill(&buffer->target, square, 0xffffffff);
	display_present(display);
	return true;
}

int main(int argc, char **argv)
{
	struct error error;
	struct hotplug *hotplug = argc == 3 ? hotplug_create(OUTPUT_KMS, &error) : NULL;
	struct display *display = hotplug ? display_create(hotplug, &error) : NULL;
	if (!display)
		return EXIT_FAILURE;
	struct display_request request = {.mode = {{640, 480}}};
	snprintf(request.connector, sizeof(request.connector), "%s", argv[1]);
	display_configure(display, &request);
	/* A modeset, and then a flip to each buffer. */
	while (display_status(display)->frames < 3) {
		display_wait(display, -1, display_frame_start(display, 0));
		bool is_due = monotonic_ns() >= display_frame_start(display, 0);
		if (is_due && display_status(display)->frames < 3 &&
		    !show_frame(display, strcmp(argv[2], "2") == 0))
			return EXIT_FAILURE;
	}
	puts("shown");
	fflush(stdout);
	for (;;)
		display_wait(display, -1, TIME_NEVER);
}
