#include "scenes/models/caption_room.h"

#include "scenes/caption_bounds.h"

/* A caption that takes more than this is meant to lie over the model. */
#define MOST_SHARE 0.5f

void find_caption_room(struct framing_room *room, const struct scene_setup *setup)
{
	if (!setup->look->caption || setup->role == SCENE_ROLE_TEXTURE)
		return;
	struct rect bounds = scene_caption_bounds(setup);
	float top = (float)bounds.y / setup->size.height,
		  bottom = (float)rect_bottom(bounds) / setup->size.height;
	if (bottom <= MOST_SHARE)
		room->above = bottom;
	else if (1 - top <= MOST_SHARE)
		room->below = 1 - top;
}

int caption_room_any(struct size slide)
{
	return slide.height;
}
