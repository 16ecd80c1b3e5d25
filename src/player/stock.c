#include "player/stock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "media/path.h"
#include "show/digest.h"

#define REFRESH_INTERVAL_NS (200 * NS_PER_MS)
/* A folder that takes longer to list is skipped until it has been. */
#define LISTING_PATIENCE_NS (3 * NS_PER_S)
/* A seek loads this many items of a collection to see which are broken, and trusts the rest. */
#define PROOFS_PER_SLIDE 100
/* For a scene that is only made to be measured. */
#define PROBE_SIZE ((struct size){64, 36})

enum verdict {
	VERDICT_NONE,
	VERDICT_GOOD,
	VERDICT_BROKEN,
};

struct failure {
	struct build *build;
	size_t index;
	struct failure *next;
};

struct holding {
	const struct slide *slide; /* NULL until it is first asked for */
	struct holding *next_open;

	struct catalog *catalog;
	int64_t opened_ns;
	struct shelf shelf;

	uint8_t *verdicts; /* one for each item */
	size_t good_count, broken_count;
	struct failure *failures;
	int64_t *lengths_ns; /* one for each item; 0 unless it is known to be a clip */

	/* The survey's. */
	size_t measured_count;
	struct build *probe;   /* of the item after those */
	uint64_t names_digest; /* 0 until it is worked out */

	uint64_t judged_version; /* at which `layers_can_play` was worked out */
	bool layers_can_play;
	char *cause; /* the last that was logged */
};

struct stock {
	struct show *show;
	struct assets *assets;
	bool wait;
	uint64_t version;
	int64_t now_ns, refreshed_ns;
	uint64_t digest, surveyed_version;
	struct holding *open;
	struct holding holdings[];
};

struct stock *stock_create(struct show *show, struct assets *assets, bool wait, struct error *error)
{
	struct stock *stock =
		allocate(1, sizeof(*stock) + show->content_count * sizeof(struct holding), error);
	if (stock)
		*stock = (struct stock){show, assets, wait, .version = 1};
	return stock;
}

static void restart_survey(struct holding *holding)
{
	build_release(holding->probe);
	holding->probe = NULL;
	holding->measured_count = 0;
}

static void drop_failure(struct holding *holding, struct failure **place)
{
	struct failure *failure = *place;
	*place = failure->next;
	holding->verdicts[failure->index] = VERDICT_NONE;
	holding->broken_count--;
	build_release(failure->build);
	free(failure);
	restart_survey(holding);
}

static void empty_shelf(struct holding *holding)
{
	while (holding->failures)
		drop_failure(holding, &holding->failures);
	restart_survey(holding);
	free(holding->verdicts);
	free(holding->lengths_ns);
	listing_unref(holding->shelf.listing);
	holding->verdicts = NULL;
	holding->lengths_ns = NULL;
	holding->names_digest = 0;
	holding->good_count = 0;
	holding->shelf = (struct shelf){.shuffle = holding->shelf.shuffle};
}

void stock_destroy(struct stock *stock)
{
	for (struct holding *holding = stock->open; holding; holding = holding->next_open) {
		empty_shelf(holding);
		if (holding->catalog)
			catalog_destroy(holding->catalog);
		free(holding->cause);
	}
	free(stock);
}

static void note(const struct stock *stock, struct holding *holding, const char *cause)
{
	if (holding->cause && strcmp(holding->cause, cause) == 0)
		return;
	const struct heading *heading = &holding->slide->heading;
	log_warning("%s:%d: %s %s: %s", stock->show->name, heading->line, heading->word, heading->name,
	            cause);
	free(holding->cause);
	holding->cause = strdup(cause);
}

/* Takes over the reference. If memory runs out the shelf stays empty until the next refresh. */
static void fill_shelf(struct stock *stock, struct holding *holding, const struct listing *listing)
{
	empty_shelf(holding);
	stock->version++;
	size_t count = listing ? listing->count : 1;
	uint8_t *verdicts = calloc(count + 1, sizeof(*verdicts));
	int64_t *lengths_ns = calloc(count + 1, sizeof(*lengths_ns));
	if (!verdicts || !lengths_ns) {
		log_no_memory();
		free(verdicts);
		free(lengths_ns);
		listing_unref(listing);
		return;
	}
	holding->verdicts = verdicts;
	holding->lengths_ns = lengths_ns;
	holding->shelf.listing = listing;
	holding->shelf.count = count;
}

static void take_listing(struct stock *stock, struct holding *holding)
{
	const struct listing *listing = catalog_listing(holding->catalog, stock->wait);
	if (listing && listing != holding->shelf.listing) {
		fill_shelf(stock, holding, listing);
		return;
	}
	listing_unref(listing);
	if (holding->shelf.pending &&
	    (stock->wait || stock->now_ns - holding->opened_ns > LISTING_PATIENCE_NS)) {
		holding->shelf.pending = false;
		stock->version++;
		note(stock, holding, "its folder is slow to answer");
	}
}

static void stock_up(struct stock *stock, struct holding *holding)
{
	const struct source *source = &holding->slide->source;
	if (!source->class->collection) {
		if (!holding->verdicts)
			fill_shelf(stock, holding, NULL);
		return;
	}
	if (!holding->catalog) {
		struct collection collection = source->class->collection(source->config);
		struct error error;
		holding->catalog =
			catalog_create(stock->assets, collection.path, show_root(stock->show), &error);
		if (!holding->catalog) {
			note(stock, holding, error.message);
			return;
		}
		holding->shelf = (struct shelf){.pending = true, .shuffle = collection.shuffle};
		holding->opened_ns = stock->now_ns;
	}
	take_listing(stock, holding);
}

static struct holding *holding_of(struct stock *stock, const struct slide *slide)
{
	struct holding *holding = &stock->holdings[slide->index];
	if (!holding->slide) {
		holding->slide = slide;
		holding->next_open = stock->open;
		stock->open = holding;
		stock_up(stock, holding);
	} else if (holding->shelf.pending) {
		take_listing(stock, holding);
	}
	return holding;
}

void stock_refresh(struct stock *stock, int64_t now_ns)
{
	stock->now_ns = now_ns;
	if (stock->wait || now_ns - stock->refreshed_ns < REFRESH_INTERVAL_NS)
		return;
	stock->refreshed_ns = now_ns;

	for (struct holding *holding = stock->open; holding; holding = holding->next_open) {
		stock_up(stock, holding);
		for (struct failure **place = &holding->failures; *place;) {
			if (build_is_stale((*place)->build)) {
				drop_failure(holding, place);
				stock->version++;
			} else {
				place = &(*place)->next;
			}
		}
	}
}

uint64_t stock_version(const struct stock *stock)
{
	return stock->version;
}

struct shelf stock_shelf(struct stock *stock, const struct slide *slide)
{
	return holding_of(stock, slide)->shelf;
}

bool media_items_equal(const struct media_item *a, const struct media_item *b)
{
	return a == b || (a && b && a->page == b->page && strcmp(a->path, b->path) == 0);
}

bool stock_find(struct stock *stock, const struct slide *slide, const struct media_item *item,
                size_t *index)
{
	struct shelf shelf = stock_shelf(stock, slide);
	*index = 0;
	if (!item || !shelf.listing)
		return !item && !shelf.listing && shelf.count > 0;

	*index = listing_index_after(shelf.listing, item) - 1;
	return *index < shelf.count && media_items_equal(&shelf.listing->items[*index], item);
}

bool stock_is_broken(const struct stock *stock, const struct slide *slide, size_t index)
{
	return stock->holdings[slide->index].verdicts[index] == VERDICT_BROKEN;
}

static bool layer_can_play(struct stock *stock, const struct layer *layer)
{
	for (size_t i = 0; i < layer->playlists.count; i++) {
		const struct slide_list *slides = &layer->playlists.items[i]->slides;
		for (size_t j = 0; j < slides->count; j++) {
			if (stock_can_play(stock, slides->items[j]))
				return true;
		}
	}
	return false;
}

bool stock_can_play(struct stock *stock, const struct slide *slide)
{
	struct holding *holding = holding_of(stock, slide);
	if (!holding->shelf.pending && holding->broken_count == holding->shelf.count)
		return false;
	size_t count = slide_needed_layers(slide);
	if (count == 0)
		return true;

	if (holding->judged_version != stock->version) {
		holding->layers_can_play = false;
		for (size_t i = 0; i < count && !holding->layers_can_play; i++)
			holding->layers_can_play = layer_can_play(stock, slide->zone_layers.items[i]);
		holding->judged_version = stock->version;
	}
	return holding->layers_can_play;
}

static const struct media_item *item_at(const struct holding *holding, size_t index)
{
	return holding->shelf.listing ? &holding->shelf.listing->items[index] : NULL;
}

/* Whether the item plays for as long as its video lasts. */
static bool is_clip(const struct holding *holding, size_t index)
{
	const struct media_item *item = item_at(holding, index);
	return item ? path_names_video(item->path)
	            : source_is_video(&holding->slide->source) && !holding->slide->has_own_duration;
}

static int64_t duration_at(const struct holding *holding, size_t index)
{
	return holding->lengths_ns[index] ? holding->lengths_ns[index] : holding->slide->duration_ns;
}

int64_t stock_duration_ns(struct stock *stock, const struct slide *slide,
                          const struct media_item *item)
{
	size_t index;
	return stock_shelf(stock, slide).has_clips && stock_find(stock, slide, item, &index)
	           ? duration_at(holding_of(stock, slide), index)
	           : slide->duration_ns;
}

int64_t stock_total_ns(struct stock *stock, const struct slide *slide)
{
	const struct holding *holding = holding_of(stock, slide);
	if (!holding->shelf.has_clips)
		return max_int64((int64_t)holding->shelf.count, 1) * slide->duration_ns;
	int64_t total_ns = 0;
	for (size_t i = 0; i < holding->shelf.count; i++)
		total_ns += duration_at(holding, i);
	return total_ns;
}

bool stock_is_proven(const struct stock *stock, const struct slide *slide, size_t index)
{
	const struct holding *holding = &stock->holdings[slide->index];
	return holding->verdicts[index] == VERDICT_GOOD ||
	       (holding->good_count >= PROOFS_PER_SLIDE && !is_clip(holding, index));
}

void stock_mark_good(struct stock *stock, const struct slide *slide, size_t index,
                     const struct scene *scene)
{
	struct holding *holding = &stock->holdings[slide->index];
	if (holding->verdicts[index] == VERDICT_NONE) {
		holding->verdicts[index] = VERDICT_GOOD;
		holding->good_count++;
	}

	int64_t length_ns = min_int64(scene_core(scene)->length_ns, SHOW_MAX_DURATION_S * NS_PER_S);
	if (length_ns == 0 || !is_clip(holding, index))
		return;
	length_ns = max_int64(length_ns, (int64_t)(SHOW_MIN_DURATION_S * NS_PER_S));
	stock->version += length_ns != holding->lengths_ns[index];
	holding->lengths_ns[index] = length_ns;
	holding->shelf.has_clips = true;
}

void stock_mark_broken(struct stock *stock, const struct slide *slide, size_t index,
                       struct build *build)
{
	struct holding *holding = &stock->holdings[slide->index];
	struct failure *failure =
		holding->verdicts[index] == VERDICT_BROKEN ? NULL : malloc(sizeof(*failure));
	if (!failure) {
		build_release(build);
		return;
	}
	*failure = (struct failure){build, index, holding->failures};
	holding->failures = failure;
	holding->good_count -= holding->verdicts[index] == VERDICT_GOOD;
	holding->verdicts[index] = VERDICT_BROKEN;
	holding->broken_count++;
	stock->version++;
}

void stock_note_failure(struct stock *stock, const struct slide *slide, const struct build *build)
{
	if (!asset_deps_has_skipped(build_deps(build)))
		note(stock, holding_of(stock, slide), build_cause(build));
}

/* Returns false while the item's scene is still being made. */
static bool measure(struct stock *stock, struct holding *holding, size_t index,
                    struct builder *builder)
{
	const struct slide *slide = holding->slide;
	struct build_order order = {stock->show,
	                            &slide->source,
	                            PROBE_SIZE,
	                            PROBE_SIZE,
	                            SCENE_ROLE_SLIDE,
	                            slide->duration_ns,
	                            holding->shelf.listing,
	                            item_at(holding, index)};
	if (!holding->probe && (holding->verdicts[index] != VERDICT_NONE || !is_clip(holding, index)))
		return true;
	if (!holding->probe)
		holding->probe = build_start(builder, &order);
	struct build *probe = holding->probe;
	if (!probe || !build_has_ended(probe))
		return false;

	holding->probe = NULL;
	if (build_scene(probe)) {
		stock_mark_good(stock, slide, index, build_scene(probe));
		build_release(probe);
	} else {
		stock_note_failure(stock, slide, probe);
		stock_mark_broken(stock, slide, index, probe);
	}
	return true;
}

/* Of the names within the show's folder, which may lie elsewhere on another machine. */
static uint64_t digest_names(const struct listing *listing, const char *folder)
{
	uint64_t digest = DIGEST_START;
	for (size_t i = 0; listing && i < listing->count; i++) {
		const char *path = listing->items[i].path;
		digest = digest_text(digest, path + (path_is_under(path, folder) ? strlen(folder) : 0));
	}
	return digest;
}

static const struct slide *content_at(const struct show *show, size_t index)
{
	return index < show->slides.count ? show->slides.items[index]
	                                  : &show->layers.items[index - show->slides.count]->content;
}

uint64_t stock_survey(struct stock *stock, struct builder *builder)
{
	if (stock->surveyed_version == stock->version)
		return stock->digest;
	const struct show *show = stock->show;
	size_t count = show->slides.count + show->layers.count;
	bool listed = true;
	for (size_t i = 0; i < count; i++)
		listed &= !holding_of(stock, content_at(show, i))->shelf.pending;
	if (!listed)
		return 0;

	uint64_t digest = show->digest;
	for (size_t i = 0; i < count; i++) {
		struct holding *holding = holding_of(stock, content_at(show, i));
		for (; holding->measured_count < holding->shelf.count; holding->measured_count++) {
			if (!measure(stock, holding, holding->measured_count, builder))
				return 0;
		}
		if (!holding->names_digest)
			holding->names_digest = digest_names(holding->shelf.listing, show->base_folder);
		digest = digest_number(digest_number(digest, holding->names_digest),
		                       (uint64_t)stock_total_ns(stock, holding->slide));
	}
	stock->surveyed_version = stock->version;
	return stock->digest = digest | !digest;
}

void stock_list_skipped(const struct stock *stock,
                        void (*visit)(void *context, const char *section, const char *cause),
                        void *context)
{
	for (const struct holding *holding = stock->open; holding; holding = holding->next_open) {
		const struct shelf *shelf = &holding->shelf;
		/* The assets tell what is wrong with a folder that could be listed. */
		const char *cause =
			!shelf->listing && !shelf->pending && shelf->count == 0 ? holding->cause : NULL;
		for (const struct failure *each = holding->failures; each && !cause; each = each->next) {
			if (!asset_deps_has_skipped(build_deps(each->build)))
				cause = build_cause(each->build);
		}
		if (cause) {
			char section[SHOW_MAX_NAME_BYTES + 16];
			snprintf(section, sizeof(section), "%s %s", holding->slide->heading.word,
			         holding->slide->heading.name);
			visit(context, section, cause);
		}
	}
}
