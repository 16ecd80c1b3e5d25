#include "cli/export.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "assets/movie.h"
#include "base/log.h"

#define LONGEST_ROUND_S 3600
/* If the rules leave nothing to show, there is no round to wait for. */
#define BLANK_NS (10 * NS_PER_S)

static bool round_has_ended(const struct player_status *first, const struct player_status *now,
                            int64_t elapsed_ns)
{
	if (elapsed_ns >= LONGEST_ROUND_S * NS_PER_S) {
		log_warning("the video stops after %d minutes; use --frames for more",
		            LONGEST_ROUND_S / 60);
		return true;
	}
	return now->round != first->round || strcmp(now->playlist, first->playlist) != 0 ||
	       (!*now->slide && elapsed_ns >= BLANK_NS);
}

static bool add_frames(struct movie *movie, struct rehearsal *rehearsal,
                       const struct export_options *options, struct error *error)
{
	struct player_status first, now;
	for (int i = 0; options->frames == 0 || i < options->frames; i++) {
		int64_t elapsed_ns = llround(i * (double)NS_PER_S / options->fps);
		rehearsal_draw(rehearsal, options->time_ns + elapsed_ns);
		player_get_status(rehearsal->player, &now);
		if (i == 0)
			first = now;
		if (options->frames == 0 && round_has_ended(&first, &now, elapsed_ns))
			break;
		if (!movie_add(movie, &rehearsal->picture, error))
			return false;
	}
	return true;
}

static bool write_movie(struct rehearsal *rehearsal, int fd, const struct export_options *options,
                        struct error *error)
{
	struct movie movie;
	bool done = movie_init(&movie, fd, &rehearsal->picture, options->fps, error) &&
	            add_frames(&movie, rehearsal, options, error) && movie_complete(&movie, error);
	movie_finish(&movie);
	return done || error_prefix(error, "cannot write %s", options->path);
}

static bool write_file(struct rehearsal *rehearsal, const struct export_options *options,
                       struct error *error)
{
	char draft[PATH_MAX + sizeof(".part")];
	snprintf(draft, sizeof(draft), "%.*s.part", PATH_MAX, options->path);
	int fd = open(draft, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (fd < 0)
		return error_set_errno(error, errno, "cannot write %s", options->path);
	bool done = write_movie(rehearsal, fd, options, error);
	close(fd);
	if (done && rename(draft, options->path) != 0)
		done = error_set_errno(error, errno, "cannot write %s", options->path);
	if (!done)
		unlink(draft);
	return done;
}

bool export_show(const struct rehearsal_options *setup, const struct export_options *options,
                 struct error *error)
{
	struct rehearsal_options upright = *setup;
	upright.upright = true;
	struct rehearsal *rehearsal = rehearsal_create(&upright, error);
	if (!rehearsal)
		return false;
	bool done = write_file(rehearsal, options, error);
	rehearsal_destroy(rehearsal);
	return done;
}
