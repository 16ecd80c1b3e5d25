/* Any bytes are a show whose week can be planned, or are refused with a line and a cause. */

#include <string.h>

#include "fuzz.h"
#include "timeline/forecast.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error error;
	struct show *show = show_parse((const char *)data, size, "a.ini", "/", NULL, &error);
	if (!show) {
		char *cause;
		insist(strncmp(error.message, "a.ini:", 6) == 0 &&
		       strtol(error.message + 6, &cause, 10) > 0);
		insist(strlen(cause) > 2);
		return 0;
	}
	for (size_t i = 0; i < show->display_count; i++) {
		const struct display_config *display = show->displays[i];
		struct size panel = {1366, 768}, canvas = display_canvas(display, panel, ROTATION_90);
		insist(rect_contains(rect_of_size(canvas), display_viewport(display, panel, ROTATION_90)));
		for (size_t j = 0; j < show->layers.count; j++)
			insist(!rect_empty(area_rect(&show->layers.items[j]->area, canvas)));
		const int64_t wall_ns = 1800000000 * NS_PER_S;
		struct playlist_set playlists = {&display->playlists, &show->unlisted};
		insist(forecast_at(&playlists, &display->on, wall_ns).end_ns > wall_ns);
	}
	show_unref(show);
	return 0;
}
