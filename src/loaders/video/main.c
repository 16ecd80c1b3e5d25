/* The video loader: plays video and music, and writes video files, with libav and ALSA. */

#include <libavutil/log.h>
#include <malloc.h>
#include <unistd.h>

#include "loaders/video/checks.h"
#include "loaders/video/encoder.h"
#include "loaders/video/music.h"
#include "loaders/video/playback.h"
#include "loaders/video/reader.h"
#include "loaders/video/subtitles.h"
#include "media/video.h"

static bool measure(struct task *task, struct error *error)
{
	int fd = task_open(task, task->path, error);
	if (fd < 0)
		return false;
	struct reader reader;
	bool done = reader_open(&reader, fd, error) &&
	            task_reserve(task, reader_probe_bytes(&reader), error) &&
	            reader_probe(&reader, error);
	*(int64_t *)task->info = reader.timing.length_ns;
	reader_close(&reader);
	close(fd);
	malloc_trim(0);
	return done;
}

int main(void)
{
	av_log_set_level(AV_LOG_QUIET);
	static task_handler *const handlers[] = {
		[VIDEO_OPEN] = playback_open,         [VIDEO_ATTACH] = playback_attach,
		[VIDEO_FRAME] = playback_frame,       [VIDEO_PIXELS] = playback_pixels,
		[VIDEO_IDLE] = playback_idle,         [VIDEO_SUBTITLES] = subtitles_read,
		[VIDEO_ENCODE_START] = encoder_start, [VIDEO_ENCODE_FRAME] = encoder_frame,
		[VIDEO_ENCODE_END] = encoder_end,     [VIDEO_MEASURE] = measure,
		[VIDEO_TRY_DECODER] = check_decoder,  [VIDEO_FIND_SOUND] = check_sound_device,
		[VIDEO_USE_BUS] = playback_use_bus,   [MUSIC_OPEN] = music_open,
		[MUSIC_ATTACH] = music_attach,        [MUSIC_FEED] = music_feed,
	};
	tasks_serve(handlers, LENGTH_OF(handlers), REACH_DEVICES);
}
