#include "assets/video_encoder.h"

#include "assets/video.h"

bool video_encoder_init(struct video_encoder *encoder, int fd, const struct surface *shape,
                        float fps, struct error *error)
{
	*encoder = (struct video_encoder){{surface_size(shape), (int32_t)shape->stride, fps}};
	if (max_int(shape->width, shape->height) > VIDEO_MAX_SIDE)
		return error_set(error, "a video has at most %d pixels a side", VIDEO_MAX_SIDE);
	struct load load = video_describe_load(VIDEO_ENCODE_START);
	load.parameters = &encoder->parameters;
	load.parameters_size = sizeof(encoder->parameters);
	load.lent = (struct descriptors){1, {fd}};
	return loader_request(&encoder->loader, &load, error);
}

bool video_encoder_add(struct video_encoder *encoder, const struct surface *frame,
                       struct error *error)
{
	struct load load = video_describe_load(VIDEO_ENCODE_FRAME);
	load.input = frame->pixels;
	load.input_size = sizeof(uint32_t) * (size_t)frame->stride * (size_t)frame->height;
	return loader_request(&encoder->loader, &load, error);
}

bool video_encoder_complete(struct video_encoder *encoder, struct error *error)
{
	struct load load = video_describe_load(VIDEO_ENCODE_END);
	return loader_request(&encoder->loader, &load, error);
}

void video_encoder_finish(struct video_encoder *encoder)
{
	loader_stop(&encoder->loader);
}
