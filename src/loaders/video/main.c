/* The video loader: plays and writes video files, with libav and ALSA. */

#include <libavutil/log.h>

#include "loaders/video/encoder.h"
#include "loaders/video/playback.h"
#include "loaders/video/subtitles.h"
#include "media/video.h"

int main(void)
{
	av_log_set_level(AV_LOG_QUIET);
	static job_handler *const handlers[] = {
		[VIDEO_OPEN] = playback_open,         [VIDEO_ATTACH] = playback_attach,
		[VIDEO_FRAME] = playback_frame,       [VIDEO_PIXELS] = playback_pixels,
		[VIDEO_SUBTITLES] = subtitles_read,   [VIDEO_ENCODE_START] = encoder_start,
		[VIDEO_ENCODE_FRAME] = encoder_frame, [VIDEO_ENCODE_END] = encoder_end,
	};
	jobs_serve(handlers, LENGTH_OF(handlers), REACH_DEVICES);
}
