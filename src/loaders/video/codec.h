#pragma once

#include "loaders/video/demuxer.h"
#include "media/protocol.h"
#include "media/video.h"

/* NULL on failure. It decodes video in software, on several threads, or sound. */
AVCodecContext *codec_open(const AVStream *stream, struct error *error);
/* A Raspberry Pi's decoder for the stream; NULL if there is none, or it refuses. */
AVCodecContext *codec_open_hardware(const AVStream *stream);

/* Returns false unless the frame is one dmabuf picture. The descriptors stay the frame's. */
bool codec_export_frame(const AVFrame *frame, struct dmabuf_layout *layout,
                        struct descriptors *descriptors);
