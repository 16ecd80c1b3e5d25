#pragma once

#include "assets/deps.h"
#include "show/show.h"

/* One slide's scene, made from its INI lines, with all that it needs to draw. */
struct stage {
	struct show *show;
	struct media_index *index;
	struct asset_deps *deps;
	struct pool *pool;
	struct scene *scene;
	struct surface picture; /* the latest that was drawn */
};

/* `lines` are the slide's keys; other sections may follow. Paths start at the working folder. */
bool stage_init(struct stage *stage, const char *lines, struct size size, int threads,
                struct error *error);
void stage_finish(struct stage *stage);

/* Prepares part of the canvas. */
const struct scene_report *stage_prepare(struct stage *stage, int64_t time_ns,
                                         struct rect viewport);
/* Prepares and draws all of it. */
const struct surface *stage_draw(struct stage *stage, int64_t time_ns);

const struct slide *stage_slide(const struct stage *stage);
