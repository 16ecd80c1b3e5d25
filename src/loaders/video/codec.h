#pragma once

#include "loaders/video/demuxer.h"
#include "media/protocol.h"
#include "media/video.h"

/* For video or sound, in software. NULL on failure. */
AVCodecContext *codec_open(const AVStream *stream, int threads, struct error *error);
/* Gives the next frame of the demuxer's stream, past any damage. Returns false at the end. */
bool codec_decode_sound(AVCodecContext *context, struct demuxer *demuxer, AVPacket *packet,
                        AVFrame *decoded);

/* Whether this FFmpeg could hand the stream to a Raspberry Pi's decoder, were there one. */
bool codec_has_hardware(const AVStream *stream);
/* For such a stream. NULL on failure, which may be that the machine has none. */
AVCodecContext *codec_open_hardware(const AVStream *stream, bool *absent, struct error *error);

/* How many earlier frames a decoder keeps, as far as one that has given a frame can tell. */
int codec_reference_count(const AVCodecContext *context);
/* Estimates: of a decoded frame, and of a decoder at work. */
uint64_t codec_frame_bytes(const AVStream *stream);
uint64_t codec_software_bytes(const AVStream *stream, int references, int threads);
uint64_t codec_hardware_bytes(const AVStream *stream, int references);

/* A reference to the frame's pixels in ordinary memory, or NULL. */
AVFrame *codec_read_frame(const AVFrame *frame);
/* Returns false unless the frame is one dmabuf picture. The descriptors stay the frame's. */
bool codec_export_frame(const AVFrame *frame, struct dmabuf_layout *layout,
                        struct descriptors *descriptors);
