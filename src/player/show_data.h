#pragma once

#include "player/build.h"
#include "timeline/media_snapshot.h"

/*
 * Keeps all of one show's data read, whether it is on screen or not. That tells the timeline which
 * has rows, and keeps the last good ones at hand for scenes.
 */
struct show_data;

struct show_data *show_data_create(struct show *show, struct builder *builder, struct error *error);
/* Takes NULL too. */
void show_data_destroy(struct show_data *data);

/* Starts and collects readings. Returns whether one has ended. */
bool show_data_update(struct show_data *data, struct data_clock clock);
/* Whether some has yet to be read for the first time. */
bool show_data_is_loading(const struct show_data *data);

/* By their index. They change only in an update. */
const struct data_state *show_data_states(const struct show_data *data);
/* An item for each row, of data that has a slide for each; NULL until it has been read. */
const struct listing *show_data_listing(const struct show_data *data,
                                        const struct data_config *config);

/* Of each [data] section. */
void show_data_visit(const struct show_data *data,
                     void (*visit)(void *context, const struct data_status *status), void *context);
