#pragma once

#include "loaders/task.h"
#include "loaders/video/demuxer.h"
#include "media/video.h"

/* The best subtitles so far, of the files beside a video and the streams in it. Zero is none. */
struct subtitle_choice {
	int score;
	char path[PATH_MAX + NAME_MAX];
	const char *format; /* libavformat's name for the file's */
	AVStream *stream;   /* if that beats any file */
};

/* Both take the video and the wishes from a request of VIDEO_SUBTITLES. */
void subtitle_choice_add_files(struct subtitle_choice *choice, struct task *task);
void subtitle_choice_add_streams(struct subtitle_choice *choice, struct task *task,
                                 const AVFormatContext *video);
