#pragma once

#include "assets/media_index.h"
#include "base/mailbox.h"
#include "media/video.h"
#include "show/show.h"

/* Plays the tracks of one [music] section after another, by a job. Only its end blocks. */
struct music_player;

/* The mailbox gets a post when the status changes. */
struct music_player *music_player_create(struct media_index *index, const struct mailbox *mailbox,
                                         struct error *error);
/* Takes NULL too. */
void music_player_destroy(struct music_player *player);

/*
 * `config` is the show's, or NULL for silence. Music from the same source goes on undisturbed, and
 * any other waits until that has faded out.
 */
void music_player_play(struct music_player *player, struct show *show,
                       const struct music_config *config, const struct sound_route *route);

/* Each is empty if there is none. */
struct music_status {
	char name[SHOW_MAX_NAME_BYTES + 1];
	char file[1024];
	struct error trouble;
};

void music_player_get_status(struct music_player *player, struct music_status *status);
