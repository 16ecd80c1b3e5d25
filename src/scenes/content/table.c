#include <stdlib.h>
#include <string.h>

#include "assets/data.h"
#include "pixel/kernels.h"
#include "scenes/content/classes.h"
#include "scenes/content/table_columns.h"
#include "scenes/content/table_texts.h"

#define USUAL_PAGE_NS (10 * NS_PER_S)
/* When its time is up a page's rows fade out for this long, and then the next page's fade in. */
#define FADE_NS (200 * NS_PER_MS)

/* A table's rows, and how they fall on pages. */
struct paged_rows {
	struct table_texts texts;
	struct table_request request;
	struct table_pages pages;
	bool is_notice; /* its one row is the text of `empty` */
};

struct table_scene {
	struct scene scene;
	struct paged_rows rows;
	int64_t page_ns;
	struct picture_stream *stream;
	int64_t start_ns; /* the stream's time 0, so that new rows come up on the page that is due */

	struct surface picture;
	struct rect shown;
	int opacity; /* of the rows, out of 256 */
};

static void finish_rows(struct paged_rows *rows)
{
	table_texts_finish(&rows->texts);
	free(rows->pages.pane_ends);
}

static bool lay_out(struct paged_rows *rows, struct asset_deps *deps, struct error *error)
{
	free(rows->pages.pane_ends);
	rows->pages = (struct table_pages){0};
	return rows->texts.row_count == 0 ||
	       table_load_pages(&rows->pages, deps, &rows->request, error);
}

/* Finish them even if this fails. */
static bool init_rows(struct paged_rows *rows, const struct table_config *config,
                      const struct scene_setup *setup, struct error *error)
{
	bool is_credited_already = *data_credit(setup->deps); /* for a peer that was read before */
	const struct table *table = data_load(setup->deps, &config->data, error);
	if (!table || !table_texts_init(&rows->texts, config, table, setup, error))
		return false;
	rows->is_notice = table->row_count == 0;
	rows->request = (struct table_request){&rows->texts, config->type.font.path,
	                                       table_parameters_for(config, setup)};
	struct table_parameters *parameters = &rows->request.parameters;
	bool has_title = *rows->texts.bytes;
	if (rows->is_notice && !has_title)
		parameters->aligns[0] = parameters->text.vertical_align = ALIGN_CENTER;
	/* Its heading may quote other data. */
	const char *credit = is_credited_already ? table->credit : data_credit(setup->deps);
	text_parameters_credit(&parameters->text, &config->type, credit, setup);
	return lay_out(rows, setup->deps, error);
}

static bool lay_out_at(struct paged_rows *rows, float size_px, struct asset_deps *deps,
                       struct error *error)
{
	rows->request.parameters.text.size_px = rows->request.parameters.min_size_px = size_px;
	return lay_out(rows, deps, error);
}

/* One that fails is reported by its own layer, and has no say. */
static void init_peer(struct paged_rows *rows, const struct scene_peer *peer,
                      const struct scene_setup *own)
{
	struct scene_setup setup = *own;
	setup.size = peer->size;
	setup.role = SCENE_ROLE_LAYER;
	setup.look = &peer->source->look;
	struct error ignored;
	if (!init_rows(rows, peer->source->config, &setup, &ignored) || rows->is_notice)
		rows->pages.count = 0;
}

/* Takes the smallest type and the closest rows of its `size-group`, as each of the others does. */
static bool match_peers(struct paged_rows *own, const struct scene_setup *setup,
                        struct error *error)
{
	struct paged_rows *peers = allocate(setup->peer_count, sizeof(*peers), error);
	if (!peers)
		return false;
	float size_px = own->pages.layout.size_px;
	for (size_t i = 0; i < setup->peer_count; i++) {
		init_peer(&peers[i], &setup->peers[i], setup);
		if (peers[i].pages.count > 0)
			size_px = min_float(size_px, peers[i].pages.layout.size_px);
	}
	bool done = lay_out_at(own, size_px, setup->deps, error);
	float *row_gap = &own->pages.layout.row_gap;
	for (size_t i = 0; i < setup->peer_count; i++) {
		if (done && peers[i].pages.count > 0 &&
		    (done = lay_out_at(&peers[i], size_px, setup->deps, error)))
			*row_gap = min_float(*row_gap, peers[i].pages.layout.row_gap);
		finish_rows(&peers[i]);
	}
	free(peers);
	return done;
}

/* A slide that is longer than its pages need ends with the last of them, not in the middle. */
static int64_t usual_page_ns(int page_count, int64_t duration_ns)
{
	int64_t turns = duration_ns / (page_count * USUAL_PAGE_NS) * page_count;
	return turns > 0 ? duration_ns / turns : USUAL_PAGE_NS;
}

/* How many pages have given way by then. */
static int64_t turns_by(const struct table_scene *table, int64_t time_ns)
{
	return max_int64(time_ns - FADE_NS, 0) / table->page_ns;
}

static bool fetch(void *context, struct picture_stream *stream, struct moment at,
                  struct timed_picture *item, struct error *error)
{
	const struct table_scene *table = context;
	const struct table_pages *pages = &table->rows.pages;
	if (pages->count == 0)
		return true;
	int64_t turns = turns_by(table, table->start_ns + at.time_ns);
	if (pages->count > 1) {
		int64_t from_ns = turns * table->page_ns + FADE_NS - table->start_ns;
		item->from.time_ns = turns > 0 ? from_ns : INT64_MIN;
		item->until.time_ns = from_ns + table->page_ns;
	}
	return picture_stream_load_page(stream, &table->rows.request, pages,
	                                (int)(turns % pages->count), item, error);
}

static bool set_up(struct table_scene *table, const struct table_config *config,
                   const struct scene_setup *setup, struct error *error)
{
	const struct table_pages *pages = &table->rows.pages;
	if (!init_rows(&table->rows, config, setup, error) ||
	    (pages->count > 0 && setup->peer_count > 0 && !match_peers(&table->rows, setup, error)))
		return false;
	table->page_ns = config->page_ns != KEY_UNSET
	                     ? config->page_ns
	                     : usual_page_ns(max_int(pages->count, 1), setup->duration_ns);
	table->scene.length_ns = pages->count > 1 ? pages->count * table->page_ns : 0;
	table->scene.is_empty = pages->count == 0 && setup->role == SCENE_ROLE_LAYER;
	table->start_ns = setup->start_ns;
	table->stream = picture_stream_create(setup->deps, fetch, table, error);
	return table->stream != NULL;
}

static void destroy(struct scene *scene)
{
	struct table_scene *table = (struct table_scene *)scene;
	picture_stream_destroy(table->stream);
	finish_rows(&table->rows);
	free(table);
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	struct table_scene *table = allocate(1, sizeof(*table), error);
	if (!table)
		return NULL;
	if (set_up(table, config, setup, error))
		return &table->scene;
	destroy(&table->scene);
	return NULL;
}

/* Out of 256. Brings `still_ns` forward to when that changes. */
static int opacity_at(const struct table_scene *table, int64_t time_ns, int64_t *still_ns)
{
	if (table->rows.pages.count < 2)
		return 256;
	int64_t into_ns = max_int64(time_ns, 0) % table->page_ns;
	bool is_turning = time_ns >= table->page_ns && into_ns < 2 * FADE_NS;
	*still_ns = is_turning ? 0 : min_int64(*still_ns, table->page_ns - into_ns);
	return is_turning ? (int)(256 * llabs(into_ns - FADE_NS) / FADE_NS) : 256;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct table_scene *table = (struct table_scene *)scene;
	struct moment at = {frame->time_ns - table->start_ns, frame->wall_ns};
	bool changed = picture_stream_seek(table->stream, at, frame->wait, &report->still_ns);
	const struct timed_picture *item = picture_stream_current(table->stream);
	int opacity = opacity_at(table, frame->time_ns, &report->still_ns);
	table->picture = item->picture.surface;
	report->bounds =
		(struct rect){(int)item->x, item->y, table->picture.width, table->picture.height};
	if (opacity == 256)
		report->surface = table->picture;
	changed |= opacity != table->opacity;
	report->damage = changed ? rect_union(table->shown, report->bounds) : (struct rect){0};
	report->write_only = true;
	table->shown = report->bounds;
	table->opacity = opacity;
}

/* Only while a page turns. The heading stays. */
static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct table_scene *table = (const struct table_scene *)scene;
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint32_t *clear = scratch_take(&scratch, area.width * sizeof(*clear));
	memset(clear, 0, area.width * sizeof(*clear));
	for (int y = area.y; y < rect_bottom(area); y++)
		pixel_kernels()->mix(
			tile_at(tile, area.x, y), clear,
			surface_row(&table->picture, y - table->shown.y) + (area.x - table->shown.x),
			y < table->rows.pages.layout.body_top_px ? 256 : table->opacity, area.width);
}

static bool validate(const void *config, const char **key, struct error *error)
{
	return table_columns_check(config, key, error);
}

static struct scene_rows rows_of(const void *settings)
{
	const struct table_config *config = settings;
	return (struct scene_rows){&config->data, .needed = !config->empty};
}

static bool pads_itself(const void *config UNUSED)
{
	return true;
}

static const char *size_group(const void *config)
{
	return ((const struct table_config *)config)->size_group;
}

const struct scene_class table_class = {
	.key = "table",
	.summary = "rows from a spreadsheet, a calendar, a feed or a service",
	.config_size = sizeof(struct table_config),
	.keys = table_key_groups,
	.validate = validate,
	.rows = rows_of,
	.pads_itself = pads_itself,
	.size_group = size_group,
	.has_pages = true,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};
