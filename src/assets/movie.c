#include "assets/movie.h"

#include "assets/video.h"

static bool call(struct movie *movie, struct load *load, struct error *error)
{
	struct reply_message reply;
	bool done = loader_call(&movie->loader, load, &reply);
	blob_finish(&load->blob);
	*error = reply.error;
	return done;
}

bool movie_init(struct movie *movie, int fd, const struct surface *shape, float fps,
                struct error *error)
{
	*movie = (struct movie){{surface_size(shape), (int32_t)shape->stride, fps}};
	if (max_int(shape->width, shape->height) > VIDEO_MAX_SIDE)
		return error_set(error, "a video has at most %d pixels a side", VIDEO_MAX_SIDE);
	struct load load = video_describe_load(VIDEO_ENCODE_START);
	load.parameters = &movie->parameters;
	load.parameters_size = sizeof(movie->parameters);
	load.lent = (struct descriptors){1, {fd}};
	return call(movie, &load, error);
}

bool movie_add(struct movie *movie, const struct surface *frame, struct error *error)
{
	struct load load = video_describe_load(VIDEO_ENCODE_FRAME);
	load.input = frame->pixels;
	load.input_size = sizeof(uint32_t) * (size_t)frame->stride * (size_t)frame->height;
	return call(movie, &load, error);
}

bool movie_complete(struct movie *movie, struct error *error)
{
	struct load load = video_describe_load(VIDEO_ENCODE_END);
	return call(movie, &load, error);
}

void movie_finish(struct movie *movie)
{
	loader_stop(&movie->loader);
}
