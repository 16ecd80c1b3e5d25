#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/collection.h"
#include "cli/cli.h"
#include "cli/service_access.h"
#include "player/build.h"
#include "timeline/forecast.h"

#define CANVAS ((struct size){1920, 1080})
/* Each picture of a folder is decoded, but need not be kept large. */
#define THUMBNAIL ((struct size){320, 180})

struct inspection {
	struct show *show;
	struct media_index *index;
	struct builder *builder;
	struct service_account account;
	struct problems warnings;
	int failures;
};

static void print_at(const struct show *show, int line, const char *kind, const char *cause)
{
	struct error text;
	error_set(&text, "%s:%d: %s%s", show->name, line, kind, cause);
	show_print_problem(NULL, text.message);
}

/* The line that names the file of which `text` speaks; the section's own if there is none. */
static int line_to_blame(const struct show *show, const struct heading *heading, const char *text)
{
	int line = heading->line;
	size_t best = 0;
	for (const struct path_mention *use = show->files; use; use = use->next) {
		size_t length = strcspn(use->path, "*?[");
		size_t score = length + (use->section_line == heading->line ? sizeof(struct error) : 0);
		if (score > best && memmem(text, strlen(text), use->path, length)) {
			best = score;
			line = use->line;
		}
	}
	return line;
}

static void fail(struct inspection *inspection, const struct heading *heading, const char *cause)
{
	print_at(inspection->show, line_to_blame(inspection->show, heading, cause), "", cause);
	inspection->failures++;
}

static void try_build(struct inspection *inspection, const struct heading *heading,
                      const struct build_order *order)
{
	struct build *build = build_start(inspection->builder, order);
	if (!build) {
		fail(inspection, heading, "out of memory");
		return;
	}
	if (!build_scene(build))
		fail(inspection, heading, build_cause(build));
	const char *warning;
	for (size_t i = 0; (warning = asset_deps_warning(build_deps(build), i)); i++)
		problems_add(&inspection->warnings, line_to_blame(inspection->show, heading, warning), "%s",
		             warning);
	build_release(build);
}

static void try_collection(struct inspection *inspection, const struct heading *heading,
                           struct build_order order)
{
	struct error error;
	const char *path = order.slide->items.path;
	struct collection_request request = {path, .is_clip = order.slide->items.is_clip};
	struct collection *collection = collection_open(inspection->index, &request, &error);
	if (!collection) {
		fail(inspection, heading, error.message);
		return;
	}
	collection_wait(collection);
	const struct listing *listing = order.listing = collection_listing(collection);
	error_set(&error, "%s does not answer", path);
	if (!listing || listing->problem)
		fail(inspection, heading, listing ? listing->problem : error.message);

	bool reachable = service_can_read(&inspection->account, path, &error);
	for (size_t i = 0; listing && i < listing->count; i++) {
		order.item = &listing->items[i];
		try_build(inspection, heading, &order);
		order.size = order.stage = THUMBNAIL;
		if (reachable && !service_can_read(&inspection->account, order.item->path, &error))
			problems_add(&inspection->warnings, line_to_blame(inspection->show, heading, path),
			             "%s", error.message);
	}
	listing_unref(listing);
	collection_close(collection);
}

static void try_slide(struct inspection *inspection, const struct slide *slide, struct size size,
                      enum scene_role role)
{
	struct build_order order = {inspection->show, slide, &slide->source,    size,
	                            CANVAS,           role,  slide->duration_ns};
	if (slide->items.path)
		try_collection(inspection, &slide->heading, order);
	else
		try_build(inspection, &slide->heading, &order);

	order = build_order_for_caption(&order);
	if (order.source)
		try_build(inspection, &slide->heading, &order);
}

static void try_media(struct inspection *inspection)
{
	const struct show *show = inspection->show;
	for (size_t i = 0; i < show->slides.count; i++)
		try_slide(inspection, show->slides.items[i], CANVAS, SCENE_ROLE_SLIDE);
	for (size_t i = 0; i < show->layers.count; i++) {
		const struct layer *layer = show->layers.items[i];
		try_slide(inspection, &layer->content, rect_size(area_rect(&layer->area, CANVAS)),
		          SCENE_ROLE_LAYER);
	}
}

static void print_warnings(struct inspection *inspection)
{
	const struct show *show = inspection->show;
	struct problems *warnings = &inspection->warnings;
	for (const struct problem *each = show->warnings; each; each = each->next)
		problems_add(warnings, each->line, "%s", each->cause);
	forecast_find_idle(show, realtime_ns(), warnings);
	for (const struct path_mention *use = show->files; use; use = use->next) {
		struct error error;
		if (!service_can_read(&inspection->account, use->path, &error))
			problems_add(warnings, use->line, "%s", error.message);
	}
	for (const struct problem *each = warnings->first; each; each = each->next)
		print_at(show, each->line, "warning: ", each->cause);
}

static int check(UNUSED const void *options, char **operands)
{
	struct arena arena = {0};
	struct inspection inspection = {cli_load_show(operands[0]), .warnings = {&arena}};
	if (!inspection.show)
		return EXIT_FAILURE;
	service_account_find(&inspection.account);

	struct error error;
	inspection.index = media_index_create(&(struct media_index_options){0}, &error);
	if (inspection.index)
		inspection.builder = builder_create(inspection.index, true, NULL, NULL, &error);
	int status = inspection.builder ? EXIT_SUCCESS : cli_fail(&error);
	if (inspection.builder) {
		try_media(&inspection);
		print_warnings(&inspection);
	}
	builder_destroy(inspection.builder);
	media_index_destroy(inspection.index);
	arena_finish(&arena);
	show_unref(inspection.show);
	return inspection.failures > 0 ? EXIT_FAILURE : status;
}

const struct command command_check = {
	"check", "CONFIG", 1, 1, "validate a show and load its media", .run = check,
};
