#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/arrangement.h"
#include "assets/collection.h"
#include "assets/download.h"
#include "assets/music_decoder.h"
#include "base/local_time.h"
#include "cli/cli.h"
#include "cli/service_access.h"
#include "daemon/control.h"
#include "media/file_names.h"
#include "player/build.h"
#include "timeline/forecast.h"

#define CANVAS ((struct size){1920, 1080})
/* Each picture of a folder is decoded, but need not be kept large. */
#define THUMBNAIL ((struct size){320, 180})
/* A slide that plays for each row is tried with so many. */
#define ROWS_TRIED 20

struct check_options {
	bool json;
};

struct inspection {
	const char *name; /* of the file */
	json_t *findings; /* NULL if they are printed as they come */
	struct show *show;
	struct media_index *index;
	struct builder *builder;
	struct service_account account;
	struct problems warnings;
	int failures;
};

/* Line 0 is for the file as a whole. */
static void report(struct inspection *inspection, int line, bool is_error, const char *cause)
{
	inspection->failures += is_error;
	if (inspection->findings) {
		json_array_append_new(
			inspection->findings,
			json_pack("{s:o, s:o, s:s, s:o}", "file", control_text(inspection->name), "line",
		              line ? json_integer(line) : json_null(), "severity",
		              is_error ? "error" : "warning", "message", control_text(cause)));
		return;
	}
	struct error text;
	error_set(&text, "%s%s", is_error ? "" : "warning: ", cause);
	show_print_problem(NULL, inspection->name, line, text.message);
}

static void report_unreadable_show(void *inspection, UNUSED const char *file, int line,
                                   const char *cause)
{
	report(inspection, line, true, cause);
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
	report(inspection, line_to_blame(inspection->show, heading, cause), true, cause);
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
	else if (*build_cause(build) && asset_deps_blames_file(build_deps(build)))
		asset_deps_warn(build_deps(build), "%s", build_cause(build));
	const char *warning;
	for (size_t i = 0; (warning = asset_deps_warning(build_deps(build), i)); i++)
		problems_add(&inspection->warnings, line_to_blame(inspection->show, heading, warning), "%s",
		             warning);
	build_release(build);
}

struct folder_check {
	struct inspection *inspection;
	int line;
};

static void warn_of_unplayable(void *context, const struct skipped_file *file)
{
	const struct folder_check *folder = context;
	if (!show_names_file(folder->inspection->show, file->path))
		problems_add(&folder->inspection->warnings, folder->line, "%s: %s", file->path,
		             file->cause);
}

static void check_dates_in_name(const struct folder_check *folder, const struct items *items,
                                const char *path)
{
	struct problems *warnings = &folder->inspection->warnings;
	struct name_dates dates = name_dates_of(dated_part_of(path, items->path));
	if (!items->dated && (dates.first > 0 || dates.last < INT_MAX))
		problems_add(warnings, folder->line,
		             "the dates in the names of files count only with 'dated = yes'");
	else if (items->dated && dates.unclear)
		problems_add(warnings, folder->line,
		             "%s: a date in its name is ignored; write it as YYYY-MM-DD", path);
	else if (items->dated && dates.first > dates.last)
		problems_add(warnings, folder->line, "%s: the dates in its name end before they start",
		             path);
	else if (items->dated && dates.last < rule_moment_at(realtime_ns()).today.date)
		problems_add(warnings, folder->line, "%s has expired", path);
}

static void try_caption(struct inspection *inspection, const struct heading *heading,
                        const struct build_order *under)
{
	struct build_order order = build_order_for_caption(under);
	if (order.source)
		try_build(inspection, heading, &order);
}

/* Gives its listing too, or NULL. The caller releases both. */
static struct collection *open_collection(struct inspection *inspection,
                                          const struct heading *heading,
                                          const struct collection_request *request,
                                          const struct listing **listing)
{
	struct error error;
	struct collection *collection = collection_open(inspection->index, request, &error);
	*listing = NULL;
	if (collection) {
		collection_wait(collection);
		*listing = collection_listing(collection);
		error_set(&error, "%s does not answer", request->path);
	}
	if (!*listing || (*listing)->problem)
		fail(inspection, heading, *listing ? (*listing)->problem : error.message);
	return collection;
}

static void try_collection(struct inspection *inspection, const struct heading *heading,
                           struct build_order order)
{
	struct error error;
	const char *path = order.slide->items.path;
	struct collection_request request = {path, inspection->show->root, order.slide->items.is_clip};
	struct collection *collection = open_collection(inspection, heading, &request, &order.listing);
	const struct listing *listing = order.listing;
	if (!collection)
		return;

	struct folder_check folder = {inspection, line_to_blame(inspection->show, heading, path)};
	collection_visit_unplayable(collection, warn_of_unplayable, &folder);
	bool reachable = service_can_read(&inspection->account, path, &error);
	for (size_t i = 0; listing && i < listing->count; i++) {
		order.item = &listing->items[i];
		try_build(inspection, heading, &order);
		if (i == 0)
			try_caption(inspection, heading, &order);
		order.size = order.stage = THUMBNAIL;
		if (!order.slide->items.is_clip)
			check_dates_in_name(&folder, &order.slide->items, order.item->path);
		if (reachable && !service_can_read(&inspection->account, order.item->path, &error))
			problems_add(&inspection->warnings, folder.line, "%s", error.message);
	}
	listing_unref(listing);
	collection_close(collection);
}

static void try_slide(struct inspection *inspection, const struct slide *slide, struct size size,
                      enum scene_role role, struct data_row row)
{
	struct build_order order = {inspection->show, slide, &slide->source,    size,
	                            CANVAS,           role,  slide->duration_ns};
	order.clock = (struct data_clock){realtime_ns(), true};
	order.row = row;
	if (slide->items.path) {
		try_collection(inspection, &slide->heading, order);
	} else {
		try_build(inspection, &slide->heading, &order);
		try_caption(inspection, &slide->heading, &order);
	}
}

static void try_music(struct inspection *inspection, const struct music_config *config)
{
	struct error error;
	struct collection_request request = {config->path, inspection->show->root, .is_music = true};
	const struct listing *listing;
	struct collection *collection =
		open_collection(inspection, &config->heading, &request, &listing);
	struct music_decoder decoder;
	music_decoder_init(&decoder, inspection->index, NULL);
	for (size_t i = 0; listing && i < listing->count; i++) {
		if (!music_decoder_open(&decoder, listing->items[i].path, request.root, &error))
			fail(inspection, &config->heading, error.message);
	}
	music_decoder_stop(&decoder);
	listing_unref(listing);
	collection_close(collection);
}

/* The reading is kept, so that the slides need not read it again. NULL without memory. */
static struct build *try_data(struct inspection *inspection, const struct data_config *data)
{
	struct build_order order = {inspection->show, .data = data, .clock = {realtime_ns(), true}};
	struct build *build = build_start(inspection->builder, &order);
	const struct data_report *found = build ? build_data_report(build) : NULL;
	struct heading heading = {"data", data->name, data->line};
	struct data_status status;
	data_get_status(&status, data, found, realtime_ns());
	if (!found || *found->problem.message)
		fail(inspection, &heading, found ? found->problem.message : "out of memory");
	else if (*status.error.message)
		problems_add(&inspection->warnings, data->line, "data %s: %s", data->name,
		             status.error.message);
	const char *warning;
	for (size_t i = 0; found && (warning = asset_deps_warning(build_deps(build), i)); i++)
		problems_add(&inspection->warnings, line_to_blame(inspection->show, &heading, warning),
		             "%s", warning);
	return build;
}

static void try_layer(struct inspection *inspection, const struct layer *layer, struct data_row row)
{
	try_slide(inspection, &layer->content, rect_size(layer_rect(layer, CANVAS)), SCENE_ROLE_LAYER,
	          row);
}

/* Even without rows, the names of the columns can be checked. */
static void try_rows(struct inspection *inspection, const struct slide *slide,
                     const struct build *reading)
{
	const struct data_report *found = reading ? build_data_report(reading) : NULL;
	size_t count = found && found->rows->row_count > 0 ? found->rows->row_count : 1;
	int failures = inspection->failures;
	for (struct data_row row = {slide->each};
	     row.index < count && row.index < ROWS_TRIED && inspection->failures == failures;
	     row.index++) {
		try_slide(inspection, slide, CANVAS, SCENE_ROLE_SLIDE, row);
		for (size_t i = 0; i < slide->zone_layers.count; i++) {
			if (slide->zone_layers.items[i]->takes_row)
				try_layer(inspection, slide->zone_layers.items[i], row);
		}
	}
}

static void try_media(struct inspection *inspection)
{
	const struct show *show = inspection->show;
	struct error error;
	struct build **readings = allocate(show->data.count + 1, sizeof(void *), &error);
	if (!readings) {
		report(inspection, 0, true, error.message);
		return;
	}
	for (size_t i = 0; i < show->data.count && show->data.items[i]->name; i++)
		readings[i] = try_data(inspection, show->data.items[i]);
	for (size_t i = 0; i < show->slides.count; i++) {
		const struct slide *slide = show->slides.items[i];
		if (slide->each)
			try_rows(inspection, slide, readings[slide->each->index]);
		else
			try_slide(inspection, slide, CANVAS, SCENE_ROLE_SLIDE, (struct data_row){0});
	}
	for (size_t i = 0; i < show->layers.count; i++) {
		if (!show->layers.items[i]->takes_row)
			try_layer(inspection, show->layers.items[i], (struct data_row){0});
	}
	for (size_t i = 0; i < show->music.count; i++)
		try_music(inspection, show->music.items[i]);
	for (size_t i = 0; i < show->data.count; i++)
		build_release(readings[i]);
	free(readings);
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
		report(inspection, each->line, false, each->cause);
}

static void inspect(struct inspection *inspection)
{
	local_time_use_zone(inspection->show->system.timezone);
	service_account_find(&inspection->account);
	struct error error;
	struct downloads *downloads = downloads_open(inspection->show->addresses, false, &error);
	if (downloads)
		inspection->index = media_index_create(&(struct media_index_options){0}, &error);
	if (inspection->index)
		inspection->builder = builder_create(inspection->index, true, NULL, NULL, &error);
	if (inspection->builder) {
		try_media(inspection);
		print_warnings(inspection);
	} else {
		report(inspection, 0, true, error.message);
	}
	builder_destroy(inspection->builder);
	media_index_destroy(inspection->index);
	downloads_close(downloads);
}

static int check(const void *given, char **operands)
{
	const struct check_options *options = given;
	struct arena arena = {0};
	struct inspection inspection = {operands[0], options->json ? json_array() : NULL,
	                                .warnings = {&arena}};
	struct show_options loading = {.report = report_unreadable_show, .context = &inspection};
	struct error error;
	if ((inspection.show = show_load(operands[0], &loading, &error)))
		inspect(&inspection);
	arena_finish(&arena);
	show_unref(inspection.show);

	bool ok = inspection.failures == 0;
	if (options->json && cli_print_json(json_pack("{s:b, s:o}", "ok", ok, "problems",
	                                              inspection.findings)) != EXIT_SUCCESS)
		return EXIT_FAILURE;
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const struct key check_options[] = {OPTION_JSON(struct check_options, json), {0}};

const struct command command_check = {
	"check",
	"CONFIG",
	1,
	1,
	"look for mistakes in a show file and its media",
	check_options,
	sizeof(struct check_options),
	.run = check,
};
