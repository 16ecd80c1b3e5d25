#pragma once

#include "player/show_data.h"

/* Keeps one show's snapshot up to date, from the media index and from how its builds end. */
struct show_media;

/* With `wait`, a collection is listed and probed before the call that opens it returns. */
struct show_media *show_media_create(const struct show *show, struct media_index *index,
                                     struct show_data *data, bool wait, struct size canvas,
                                     struct error *error);
/* Takes NULL too. */
void show_media_destroy(struct show_media *media);

/* It changes only in the calls below. */
const struct media_snapshot *show_media_snapshot(const struct show_media *media);

/* Takes in new listings, and gives what has changed another chance. `now_ns` never pauses. */
void show_media_refresh(struct show_media *media, int64_t now_ns, int64_t wall_ns,
                        bool wall_trusted);
/* Whether a show should put off its start a little longer, for data that is being read. */
bool show_media_awaits_data(const struct show_media *media);
/* Opens the slide's collection, or those of the layers that it needs. */
void show_media_open(struct show_media *media, const struct slide *slide);
/* Opens them all, has their videos measured, and works out the digest once that is done. */
void show_media_find_digest(struct show_media *media);

/* Takes over a failed build of the slide's source, which costs its item or else the slide. */
void show_media_report_failure(struct show_media *media, const struct slide *slide,
                               struct build *build);
/* After a build that succeeded, and may have measured a video. */
void show_media_report_success(struct show_media *media, const struct slide *slide,
                               const struct media_item *item);
/* How many of the slide's items are being passed over as they load, and one that is. */
void show_media_report_late(struct show_media *media, const struct slide *slide, int count,
                            const struct media_item *item);
/* Logs why a build failed, once, unless that is a file's fault, which the index reports. */
void show_media_log_failure(struct show_media *media, const struct slide *slide,
                            const struct build *build);

/* Whether a seek may pass over an item of the latest listing without loading it. */
bool show_media_is_proven(const struct show_media *media, const struct slide *slide,
                          const struct media_item *item);

/* The slides and layers that are skipped for a reason other than a file. */
void show_media_visit_skipped(const struct show_media *media,
                              void (*visit)(void *context, const char *section, const char *cause),
                              void *context);

/* The slide's source has pages, and this is its latest scene. */
void show_media_report_pages(struct show_media *media, const struct slide *slide,
                             const struct scene *scene);
