#pragma once

#include "scenes/models/framing.h"

/* Sets the shares of the canvas that the slide's caption takes, if it has one. It may block. */
void find_caption_room(struct framing_room *room, const struct scene_setup *setup);

/* For scene_class: a caption may take any height, since it is the model that gives way. */
int caption_room_any(struct size slide);
