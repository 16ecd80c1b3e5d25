#pragma once

#include "loaders/task.h"
#include "loaders/video/demuxer.h"
#include "media/video.h"

/* Collects a subtitle stream's packets as plain text. */
struct cue_list;

/* `origin_ns` is the stream's time at the clip's first frame. */
struct cue_list *cue_list_create(const AVStream *stream, int64_t origin_ns, struct error *error);
void cue_list_destroy(struct cue_list *list);

bool cue_list_add(struct cue_list *list, AVPacket *packet, struct error *error);
/* Makes them the reply's blob, and sets `count`. */
bool cue_list_send(const struct cue_list *list, struct task *task, int32_t *count,
                   struct error *error);
