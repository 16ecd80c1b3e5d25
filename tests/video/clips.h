#pragma once

#include <string.h>

#include "assets/video_status.h"
#include "content/sign.h"
#include "media/budget.h"

/* Runs the script `numbered` beside this file. */
static inline void write_numbered(int count, const char *fps, const char *arguments)
{
	shell(text_of("\"$VITRINE_SOURCE/tests/video/numbered\" 0 %d %s %s", count, fps, arguments));
}

static inline void ffmpeg(const char *arguments)
{
	shell(text_of("ffmpeg -nostdin -v error -y %s", arguments));
}

/* Of such a clip's frame, which fills the sign's width. */
static inline int number_shown(void)
{
	struct size size = sign.scene->size;
	int number = 0;
	for (int bit = 0; bit < 8; bit++)
		number |= (color_luma(sign_pixel((2 * bit + 1) * size.width / 16, size.height / 2)) > 128)
		          << bit;
	return number;
}

/* Draws as the daemon does, with whatever is at hand. */
static inline int number_shown_live(int64_t time_ns)
{
	sign_draw_frame((struct scene_frame){time_ns, realtime_ns(), true});
	return number_shown();
}

static inline const char *first_warning(void)
{
	const char *warning = asset_deps_warning(sign.deps, 0);
	return warning ? warning : "";
}

/* Test clips are short enough to be decoded only once, unless the budget for that is taken. */
static inline void allow_caching(bool allowed)
{
	static struct reservation all;
	budget_charge(&all, BUDGET_LOOPS, allowed ? 0 : budget_limit(BUDGET_LOOPS));
}

static inline void copy_status(void *copy, const struct video_status *status)
{
	*(struct video_status *)copy = *status;
}

/* Of the sign's clip. */
static inline struct video_status clip_status(void)
{
	struct video_status status = {0};
	video_status_visit(copy_status, &status);
	require(status.path);
	return status;
}
