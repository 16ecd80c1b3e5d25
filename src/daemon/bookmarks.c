#include "daemon/bookmarks.h"

#include "daemon/control.h"
#include "timeline/bookmark.h"

void bookmarks_restore(const struct state_list *file, const struct head *head)
{
	const json_t *items = state_list_items(file);
	for (size_t i = 0; i < json_array_size(items); i++) {
		struct bookmark mark = {0};
		const char *display;
		json_int_t round, seed, position, step;
		if (json_unpack(json_array_get(items, i),
		                "{s:s, s:s, s:s, s:s, s:s, s:i, s:I, s:I, s:I, s:I}", "display", &display,
		                "layer", &mark.layer, "slide", &mark.slide, "folder", &mark.folder, "file",
		                &mark.file, "page", &mark.page, "round", &round, "seed", &seed, "position",
		                &position, "step", &step) != 0 ||
		    !show_names_equal(display, head_name(head)))
			continue;
		mark.round = (uint32_t)round;
		mark.seed = (uint32_t)seed;
		mark.position = (uint32_t)position;
		mark.step = (uint32_t)step;
		player_add_bookmark(screen_player(head->screen), &mark);
	}
}

struct gathering {
	json_t *items;
	const char *display;
	size_t first; /* of that display's */
	int64_t longest_round_ns;
};

/* A zone's present place comes before any that it has not used, and is the only one kept. */
static void gather(void *context, const struct bookmark *mark)
{
	struct gathering *gathering = context;
	for (size_t i = gathering->first; i < json_array_size(gathering->items); i++) {
		const json_t *layer = json_object_get(json_array_get(gathering->items, i), "layer");
		if (show_names_equal(json_string_value(layer), mark->layer))
			return;
	}
	gathering->longest_round_ns = max_int64(gathering->longest_round_ns, mark->round_ns);
	json_array_append_new(
		gathering->items,
		json_pack("{s:s, s:s, s:s, s:o, s:o, s:i, s:I, s:I, s:I, s:I}", "display",
	              gathering->display, "layer", mark->layer, "slide", mark->slide, "folder",
	              control_text(mark->folder), "file", control_text(mark->file), "page", mark->page,
	              "round", (json_int_t)mark->round, "seed", (json_int_t)mark->seed, "position",
	              (json_int_t)mark->position, "step", (json_int_t)mark->step));
}

void bookmarks_save(struct state_list *file, const struct head_list *heads, int64_t least_round_ns)
{
	struct gathering gathering = {json_array()};
	for (int i = 0; i < heads->count; i++) {
		gathering.display = head_name(heads->items[i]);
		gathering.first = json_array_size(gathering.items);
		player_visit_bookmarks(screen_player(heads->items[i]->screen), gather, &gathering);
	}
	if (gathering.longest_round_ns > least_round_ns)
		state_list_save(file, gathering.items);
	else
		json_decref(gathering.items);
}
