#pragma once

#include "player/builder.h"

/*
 * The media at hand for one show: what its collections hold, and what has turned out to be broken.
 * Each slide has items, which are its collection's, or just one.
 */
struct stock;

struct stock *stock_create(struct show *show, struct assets *assets, bool wait,
                           struct error *error);
void stock_destroy(struct stock *stock);

/* Takes in new listings, and gives what has changed another chance. */
void stock_refresh(struct stock *stock, int64_t now_ns);
/* Grows whenever an answer below may have changed. */
uint64_t stock_version(const struct stock *stock);

struct shelf {
	bool pending;                  /* the collection is still being listed */
	const struct listing *listing; /* NULL for other sources; lasts until the next refresh */
	size_t count;
	bool shuffle;
	bool has_clips; /* items that are known to last as long as their video */
};

struct shelf stock_shelf(struct stock *stock, const struct slide *slide);

/* Either may be NULL. */
bool media_items_equal(const struct media_item *a, const struct media_item *b);

/* Where an item, perhaps of an older listing, is now; false if it is gone. NULL is item 0. */
bool stock_find(struct stock *stock, const struct slide *slide, const struct media_item *item,
                size_t *index);
bool stock_is_broken(const struct stock *stock, const struct slide *slide, size_t index);
/* Whether some item is not known to be broken. A slide of only layers needs one of those. */
bool stock_can_play(struct stock *stock, const struct slide *slide);

/* How long an item plays. A video's length is known once it has been marked good. */
int64_t stock_duration_ns(struct stock *stock, const struct slide *slide,
                          const struct media_item *item);
/* Of all the items, broken or not. An empty collection counts as one, as it may be a lost file. */
int64_t stock_total_ns(struct stock *stock, const struct slide *slide);

/*
 * Lists every collection of the show, and measures its videos one by one. Once that is done it
 * returns a digest of the show and of all that it found, and until then 0.
 */
uint64_t stock_survey(struct stock *stock, struct builder *builder);

/* Whether a seek may pass over the item without loading it. */
bool stock_is_proven(const struct stock *stock, const struct slide *slide, size_t index);
void stock_mark_good(struct stock *stock, const struct slide *slide, size_t index,
                     const struct scene *scene);
/* Takes over the failed build, which tells when to try again. */
void stock_mark_broken(struct stock *stock, const struct slide *slide, size_t index,
                       struct build *build);
/* Logs why a build failed, once, unless that is a file's fault, which the assets report. */
void stock_note_failure(struct stock *stock, const struct slide *slide, const struct build *build);

void stock_list_skipped(const struct stock *stock,
                        void (*visit)(void *context, const char *section, const char *cause),
                        void *context);
