#pragma once

#include "player/slide_scenes.h"

/* One show running on one canvas: it loads what its timeline names, and tells it how that went. */
struct session {
	struct show *show;
	const struct display_config *display;
	bool wait;
	struct show_data *data;
	struct show_media *media;
	struct page_counts *page_counts; /* only under clock sync */
	struct timeline timeline;
	struct scene_set scenes;

	bool has_played; /* a slide of its own, that the schedule chose, has been on */
	int64_t next_ns; /* when to update it again, in the show's time, if no build ends sooner */
};

struct session_options {
	struct media_index *index;
	struct builder *builder;
	bool wait; /* as for the builder; each update then seeks, and loads all that it needs */
	struct rect viewport; /* the part of the canvas that is seen; empty for all */
};

/* NULL if memory ran out. */
struct session *session_create(const struct session_options *options, struct show *show,
                               const struct display_config *display, struct size canvas);
/* Takes NULL too. */
void session_destroy(struct session *session);

/* Takes in the clocks and the latest of the media. Call it before each of the others. */
void session_begin_frame(struct session *session, const struct timeline_input *input);

/* In place of a frame, while nothing plays: keeps its data and its listings up to date. */
void session_refresh_media(struct session *session, const struct timeline_input *input);

/* Whether to put off its start, since it would start with the wrong slide only to jump. */
bool session_is_waiting(const struct session *session);

/* Before its start. These return whether they are done, and are called again until they are. */
bool session_inherit(struct session *session, const struct session *old);
bool session_prepare(struct session *session);

void session_update(struct session *session);

/* Whether the rules leave slides, none of them can play, and none is merely slow. */
bool session_is_broken(const struct session *session);
