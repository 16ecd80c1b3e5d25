#include "player/show_media.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/arrangement.h"
#include "assets/collection.h"
#include "assets/download.h"
#include "base/digest.h"
#include "base/local_time.h"
#include "base/log.h"
#include "media/path.h"

#define REFRESH_INTERVAL_NS (200 * NS_PER_MS)
/* A folder that takes longer to list, or whose disk is silent for long, is skipped meanwhile. */
#define LISTING_PATIENCE_NS (3 * NS_PER_S)
#define SILENCE_PATIENCE_NS NS_PER_S
/* Pictures that are to be sorted or paired start without their details after this long. */
#define DETAILS_PATIENCE_NS (1200 * NS_PER_MS)
/* A show starts without the data that takes longer to come. */
#define DATA_PATIENCE_NS (1500 * NS_PER_MS)
/* A seek loads this many items of a collection to see which are broken, and trusts the rest. */
#define PROOFS_PER_SLIDE 100

/* What lies behind one slide's part of the snapshot. */
struct entry {
	const struct slide *slide; /* NULL until it is opened */
	struct entry *next_open;
	struct collection *collection;
	int64_t opened_ns;
	bool is_loading;

	/* What the snapshot's listing was arranged from, if the slide asks for that. */
	const struct listing *whole;
	int arranged_day;

	struct build *failure; /* that costs all of the slide; it tells when to try again */
	char *cause;           /* the last that was logged */
	int late_count;
	const struct media_item *late_item;

	uint64_t names_digest; /* 0 until it is worked out */
	bool *proofs;          /* offline: for each item, whether it has loaded */
	int proof_count;
};

struct show_media {
	struct media_snapshot snapshot;
	const struct show *show;
	struct media_index *index;
	bool wait;
	struct size canvas;
	struct downloads *downloads;
	int64_t wall_ns;
	int today; /* YYYYMMDD, negated while the clock is not trusted */
	int64_t now_ns, refreshed_ns;
	unsigned index_version;
	uint64_t digested_version;
	int loading_count;
	struct show_data *data;
	bool data_is_loading;
	int64_t data_deadline_ns; /* 0 until the first refresh */
	struct entry *open;
	struct entry entries[];
};

struct show_media *show_media_create(const struct show *show, struct media_index *index,
                                     struct show_data *data, bool wait, struct size canvas,
                                     struct error *error)
{
	struct show_media *media =
		allocate(1, sizeof(*media) + show->content_count * sizeof(struct entry), error);
	struct slide_media *slides =
		media ? allocate(show->content_count, sizeof(*slides), error) : NULL;
	if (!slides) {
		free(media);
		return NULL;
	}
	*media = (struct show_media){{.version = 1, .slides = slides}, show, index, wait, canvas};
	media->data = data;
	media->snapshot.data = show_data_states(data);
	if ((media->downloads = downloads_open(show->addresses, media_index_follows(index), error)))
		return media;
	show_media_destroy(media);
	return NULL;
}

void show_media_destroy(struct show_media *media)
{
	if (!media)
		return;
	for (struct entry *entry = media->open; entry; entry = entry->next_open) {
		listing_unref(media_of(&media->snapshot, entry->slide)->listing);
		listing_unref(entry->whole);
		collection_close(entry->collection);
		build_release(entry->failure);
		free(entry->cause);
		free(entry->proofs);
	}
	downloads_close(media->downloads);
	free(media->snapshot.slides);
	free(media);
}

const struct media_snapshot *show_media_snapshot(const struct show_media *media)
{
	return &media->snapshot;
}

static void log_once(const struct show_media *media, struct entry *entry, const char *cause)
{
	if (entry->cause && strcmp(entry->cause, cause) == 0)
		return;
	const struct heading *heading = &entry->slide->heading;
	log_warning("%s:%d: %s %s: %s", media->show->name, heading->line, heading->word, heading->name,
	            cause);
	free(entry->cause);
	entry->cause = strdup(cause);
}

static bool needs_details(const struct slide *slide)
{
	return slide->items.newest_first || slide->items.paired;
}

/* The shape of which two fit where the slide plays. */
static enum item_shape shape_to_pair(const struct show_media *media, const struct slide *slide)
{
	const struct layer *layer = show_layer_playing(media->show, slide);
	struct size area = layer ? rect_size(layer_rect(layer, media->canvas)) : media->canvas;
	if (!slide->items.paired ||
	    6 * min_int(area.width, area.height) > 5 * max_int(area.width, area.height))
		return SHAPE_OTHER;
	return area.width > area.height ? SHAPE_PORTRAIT : SHAPE_LANDSCAPE;
}

/* Takes over a reference to `whole`, and gives one. */
static const struct listing *arrange(struct show_media *media, struct entry *entry,
                                     const struct listing *whole)
{
	const struct items *items = &entry->slide->items;
	if (!whole || !(items->dated || needs_details(entry->slide)))
		return whole;
	struct arrangement arrangement = {
		items->newest_first, (int)local_time_at(media->wall_ns).tm_gmtoff,
		items->dated ? media->today : 0, items->path, shape_to_pair(media, entry->slide)};
	const struct listing *old = media_of(&media->snapshot, entry->slide)->listing, *fresh = NULL;
	if (whole != entry->whole || arrangement.today != entry->arranged_day || !old) {
		entry->arranged_day = arrangement.today;
		fresh = listing_arrange(whole, &arrangement);
	}
	/* As with rules, a doubtful date is better than nothing to show. */
	if (fresh && fresh->count == 0 && arrangement.today < 0) {
		listing_unref(fresh);
		arrangement.today = -arrangement.today;
		fresh = listing_arrange(whole, &arrangement);
	}
	listing_unref(entry->whole);
	entry->whole = whole;
	return fresh ? fresh : listing_ref(old);
}

static void open_collection(struct show_media *media, struct entry *entry)
{
	const struct slide *slide = entry->slide;
	struct collection_request request = {
		.path = slide->items.path,
		.root = media->show->root,
		.is_clip = slide->items.is_clip,
		.needs_lengths =
			media->show->system.sync == SYSTEM_SYNC_CLOCK && slide_plays_clips_whole(slide),
		.needs_details = needs_details(slide),
	};
	struct error error;
	if (!(entry->collection = collection_open(media->index, &request, &error)))
		log_once(media, entry, error.message);
	else if (media->wait)
		collection_wait(entry->collection);
}

/* Returns whether the first listing may yet come. */
static bool read_collection(struct show_media *media, struct entry *entry, struct slide_media *own)
{
	if (!entry->collection)
		open_collection(media, entry);
	struct collection *collection = entry->collection;
	bool is_patient = collection && !media->wait &&
	                  media->now_ns - entry->opened_ns < LISTING_PATIENCE_NS &&
	                  collection_silence_ns(collection) < SILENCE_PATIENCE_NS;
	const struct listing *whole = collection ? collection_listing(collection) : NULL;
	if (whole && whole->count > 0 && needs_details(entry->slide) && !whole->has_details &&
	    is_patient && !own->answered && media->now_ns - entry->opened_ns < DETAILS_PATIENCE_NS) {
		listing_unref(whole);
		whole = NULL;
	}
	own->listing = arrange(media, entry, whole);
	own->answered |= own->listing || !is_patient;
	own->probing = is_patient && own->listing && !own->listing->is_probed;
	bool stalled = collection && collection_check_stall(collection);
	own->slow |= stalled;
	return collection && !media->wait && !own->listing && !stalled;
}

static void refresh_entry(struct show_media *media, struct entry *entry)
{
	if (entry->failure && build_is_stale(entry->failure)) {
		build_release(entry->failure);
		entry->failure = NULL;
	}
	struct slide_media *old = &media->snapshot.slides[entry->slide->index];
	struct slide_media fresh = {
		.answered = old->answered,
		.broken = entry->failure,
		.slow = entry->late_count > (entry->late_item ? 1 : 0),
		.late_item = entry->late_item,
		.pages_ns = old->pages_ns,
	};
	if (entry->slide->each) {
		fresh.listing = listing_ref(show_data_listing(media->data, entry->slide->each));
		fresh.answered = true;
	}
	bool is_loading = entry->slide->items.path && read_collection(media, entry, &fresh);
	is_loading |= entry->late_count > 0;
	bool changed = fresh.answered != old->answered || fresh.probing != old->probing ||
	               fresh.listing != old->listing || fresh.broken != old->broken ||
	               fresh.slow != old->slow || fresh.late_item != old->late_item ||
	               is_loading != entry->is_loading;
	if (fresh.listing != old->listing)
		entry->names_digest = 0;
	if (fresh.listing != old->listing && media_item_count(&media->snapshot, entry->slide) !=
	                                         (fresh.listing ? fresh.listing->count : 0)) {
		free(entry->proofs);
		entry->proofs = NULL;
	}
	listing_unref(old->listing);
	if (!changed)
		return;
	*old = fresh;
	media->loading_count += is_loading - entry->is_loading;
	entry->is_loading = is_loading;
	media->snapshot.is_loading = media->loading_count > 0 || media->data_is_loading;
	media->snapshot.version++;
}

/* Returns whether there is news. */
static bool refresh_data(struct show_media *media, int64_t now_ns, struct data_clock clock)
{
	bool has_news = show_data_update(media->data, clock);
	if (!media->data_deadline_ns)
		media->data_deadline_ns = now_ns + DATA_PATIENCE_NS;
	media->data_is_loading = show_data_is_loading(media->data);
	media->snapshot.is_loading = media->loading_count > 0 || media->data_is_loading;
	media->snapshot.version += has_news;
	return has_news;
}

bool show_media_awaits_data(const struct show_media *media)
{
	return media->data_is_loading && media->now_ns < media->data_deadline_ns;
}

void show_media_refresh(struct show_media *media, int64_t now_ns, int64_t wall_ns,
                        bool wall_trusted)
{
	unsigned index_version = media_index_version(media->index);
	int today = rule_moment_at(wall_ns).today.date * (wall_trusted ? 1 : -1);
	bool is_fresh = media->wait || (index_version == media->index_version &&
	                                now_ns - media->refreshed_ns < REFRESH_INTERVAL_NS);
	media->now_ns = now_ns;
	media->wall_ns = wall_ns;
	bool has_news = refresh_data(media, now_ns, (struct data_clock){wall_ns, wall_trusted});
	if (is_fresh && today == media->today && !has_news)
		return;
	media->today = today;
	media->refreshed_ns = now_ns;
	media->index_version = index_version;
	for (struct entry *entry = media->open; entry; entry = entry->next_open)
		refresh_entry(media, entry);
}

static void open_layer(struct show_media *media, const struct layer *layer)
{
	for (size_t i = 0; i < layer->playlists.count; i++) {
		const struct slide_list *slides = &layer->playlists.items[i]->slides;
		for (size_t j = 0; j < slides->count; j++)
			show_media_open(media, slides->items[j]);
	}
}

void show_media_open(struct show_media *media, const struct slide *slide)
{
	struct entry *entry = &media->entries[slide->index];
	if (entry->slide)
		return;
	*entry = (struct entry){slide, media->open, .opened_ns = media->now_ns};
	media->open = entry;
	refresh_entry(media, entry);
	for (size_t i = 0; i < slide_needed_layers(slide); i++)
		open_layer(media, slide->zone_layers.items[i]);
}

static struct entry *entry_of(struct show_media *media, const struct slide *slide)
{
	show_media_open(media, slide);
	return &media->entries[slide->index];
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

void show_media_find_digest(struct show_media *media)
{
	struct media_snapshot *snapshot = &media->snapshot;
	const struct show *show = media->show;
	if (media->digested_version == snapshot->version)
		return;
	uint64_t digest = show->digest;
	bool known = true;
	for (size_t i = 0; i < show->slides.count + show->layers.count; i++) {
		const struct slide *slide = i < show->slides.count
		                                ? show->slides.items[i]
		                                : &show->layers.items[i - show->slides.count]->content;
		struct entry *entry = entry_of(media, slide);
		const struct slide_media *own = media_of(snapshot, slide);
		known &= !slide->items.path || (own->listing ? own->listing->is_probed : own->answered);
		if (known && !entry->names_digest)
			entry->names_digest =
				digest_names(slide->items.is_clip ? NULL : own->listing, show->base_folder);
		if (known)
			digest = digest_number(digest_number(digest, entry->names_digest),
			                       (uint64_t)media_total_ns(snapshot, slide));
	}
	snapshot->digest = known ? digest | !digest : 0;
	media->digested_version = snapshot->version;
}

void show_media_log_failure(struct show_media *media, const struct slide *slide,
                            const struct build *build)
{
	if (!asset_deps_blames_file(build_deps(build)))
		log_once(media, entry_of(media, slide), build_cause(build));
}

void show_media_report_failure(struct show_media *media, const struct slide *slide,
                               struct build *build)
{
	struct entry *entry = entry_of(media, slide);
	if (asset_deps_report_failure(build_deps(build), build_cause(build))) {
		build_release(build);
	} else {
		show_media_log_failure(media, slide, build);
		build_release(entry->failure);
		entry->failure = build;
	}
	refresh_entry(media, entry);
}

/* Offline an item keeps its index from one listing to the next. */
static size_t index_of(const struct show_media *media, const struct slide *slide,
                       const struct media_item *item)
{
	return item ? listing_index_after(media_of(&media->snapshot, slide)->listing, item) - 1 : 0;
}

void show_media_report_success(struct show_media *media, const struct slide *slide,
                               const struct media_item *item)
{
	struct entry *entry = entry_of(media, slide);
	refresh_entry(media, entry);
	size_t count = media_item_count(&media->snapshot, slide);
	if (!media->wait || count == 0)
		return;
	if (!entry->proofs && !(entry->proofs = calloc(count, sizeof(*entry->proofs))))
		log_no_memory();
	size_t index = index_of(media, slide, item);
	if (entry->proofs && index < count && !entry->proofs[index]) {
		entry->proofs[index] = true;
		entry->proof_count++;
	}
}

void show_media_report_pages(struct show_media *media, const struct slide *slide,
                             const struct scene *scene)
{
	struct slide_media *own = &media->snapshot.slides[slide->index];
	media->snapshot.version += own->pages_ns != scene_core(scene)->length_ns;
	own->pages_ns = scene_core(scene)->length_ns;
}

bool show_media_is_proven(const struct show_media *media, const struct slide *slide,
                          const struct media_item *item)
{
	const struct entry *entry = &media->entries[slide->index];
	if (entry->proof_count >= PROOFS_PER_SLIDE && !path_names_video(item->path))
		return true;
	return entry->proofs && entry->proofs[index_of(media, slide, item)];
}

void show_media_report_late(struct show_media *media, const struct slide *slide, int count,
                            const struct media_item *item)
{
	struct entry *entry = entry_of(media, slide);
	entry->late_count = count;
	entry->late_item = item;
	refresh_entry(media, entry);
}

void show_media_visit_skipped(const struct show_media *media,
                              void (*visit)(void *context, const char *section, const char *cause),
                              void *context)
{
	for (const struct entry *entry = media->open; entry; entry = entry->next_open) {
		const char *cause = entry->slide->items.path && !entry->collection ? entry->cause : NULL;
		if (entry->failure && !asset_deps_blames_file(build_deps(entry->failure)))
			cause = build_cause(entry->failure);
		if (cause) {
			char section[SHOW_MAX_NAME_BYTES + 16];
			snprintf(section, sizeof(section), "%s %s", entry->slide->heading.word,
			         entry->slide->heading.name);
			visit(context, section, cause);
		}
	}
}
