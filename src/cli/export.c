#include "cli/export.h"

#include <math.h>
#include <string.h>

#include "assets/video_encoder.h"
#include "base/log.h"
#include "cli/output_file.h"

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

static bool add_frames(struct video_encoder *encoder, struct offline_render *render,
                       const struct export_options *options, struct error *error)
{
	struct player_status first, now;
	for (int i = 0; options->frames == 0 || i < options->frames; i++) {
		int64_t elapsed_ns = llround(i * (double)NS_PER_S / options->fps);
		offline_render_draw(render, options->time_ns + elapsed_ns);
		player_get_status(render->player, &now);
		if (i == 0)
			first = now;
		if (options->frames == 0 && round_has_ended(&first, &now, elapsed_ns))
			break;
		if (!video_encoder_add(encoder, &render->picture, error))
			return false;
	}
	return true;
}

static bool write_video(struct offline_render *render, int fd, const struct export_options *options,
                        struct error *error)
{
	struct video_encoder encoder;
	bool done = video_encoder_init(&encoder, fd, &render->picture, options->fps, error) &&
	            add_frames(&encoder, render, options, error) &&
	            video_encoder_complete(&encoder, error);
	video_encoder_finish(&encoder);
	return done || error_prefix(error, "cannot write %s", options->path);
}

static bool write_file(struct offline_render *render, const struct export_options *options,
                       struct error *error)
{
	struct output_file file;
	return output_file_open(&file, options->path, error) &&
	       output_file_close(&file, write_video(render, file.fd, options, error), error);
}

bool export_show(const struct offline_render_options *setup, const struct export_options *options,
                 struct error *error)
{
	struct offline_render_options upright = *setup;
	upright.upright = true;
	struct offline_render *render = offline_render_create(&upright, error);
	if (!render)
		return false;
	bool done = write_file(render, options, error);
	offline_render_destroy(render);
	return done;
}
