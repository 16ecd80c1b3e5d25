#include "assets/picture.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "assets/loader.h"
#include "assets/picture_reply.h"
#include "pixel/color.h"

bool picture_adopt(struct picture *picture, struct blob blob, struct size size, struct size limit,
                   struct error *error)
{
	if (size.width < 0 || size.width > limit.width || size.height < 0 ||
	    size.height > limit.height ||
	    blob.size != (uint64_t)size.width * (uint64_t)size.height * sizeof(uint32_t)) {
		blob_finish(&blob);
		return error_set(error, "a loader's picture is malformed");
	}
	*picture = (struct picture){
		.surface = {(uint32_t *)blob.bytes, size.width, size.height, size.width}, .blob = blob};
	return true;
}

struct load picture_describe_load(const struct picture_request *request,
                                  struct picture_parameters *parameters, struct picture_info *info)
{
	*parameters =
		(struct picture_parameters){request->box,  request->fit,
	                                request->page, .most_loop_bytes = request->most_loop_bytes,
	                                request->part, request->deinterlace};
	return (struct load){.loader = "picture",
	                     .kind = PICTURE_DECODE,
	                     .path = request->path,
	                     .part = request->page,
	                     .spare = SPARE_KEEP,
	                     .parameters = parameters,
	                     .parameters_size = sizeof(*parameters),
	                     .input = request->bytes,
	                     .input_size = request->byte_count,
	                     .info = info,
	                     .info_size = sizeof(*info)};
}

static bool is_valid_loop(struct blob blob, const struct picture_info *info,
                          const struct picture_parameters *asked)
{
	struct size size = info->size;
	if (info->loop_frames < 0 || size.width < 1 || size.width > asked->box.width ||
	    size.height < 1 || size.height > asked->box.height ||
	    (int64_t)blob.size > asked->most_loop_bytes ||
	    (int64_t)blob.size != loop_bytes(size, info->loop_frames))
		return false;
	const int64_t *starts_ns = blob.bytes;
	for (int i = 0; i < info->loop_frames; i++) {
		if (starts_ns[i + 1] <= starts_ns[i])
			return false;
	}
	return starts_ns[0] == 0 && starts_ns[info->loop_frames] < INT64_MAX / 2;
}

static bool adopt_loop(struct picture *picture, const struct load *load, struct error *error)
{
	const struct picture_info *info = load->info;
	*picture = (struct picture){.loop = {load->blob.bytes, info->loop_frames}, .blob = load->blob};
	if (!is_valid_loop(load->blob, info, load->parameters)) {
		picture_finish(picture);
		return error_set(error, "a loader's animation is malformed");
	}
	picture->surface =
		(struct surface){(uint32_t *)(picture->loop.starts_ns + info->loop_frames + 1),
	                     info->size.width, info->size.height, info->size.width};
	return true;
}

struct surface picture_frame(const struct picture *picture, int64_t time_ns, int64_t *still_ns)
{
	int64_t from_ns, until_ns;
	struct surface frame = picture->surface;
	frame.pixels +=
		frame.stride * frame.height * frame_at(picture->loop, time_ns, &from_ns, &until_ns);
	*still_ns = until_ns - max_int64(time_ns, 0);
	return frame;
}

bool picture_from_load(struct picture *picture, const struct load *load, struct error *error)
{
	const struct picture_parameters *parameters = load->parameters;
	const struct picture_info *info = load->info;
	if (!load->blob.size)
		return error_set(error, "a loader's picture is missing");
	if (!rect_empty(parameters->part) &&
	    (info->loop_frames || !size_equal(info->size, rect_size(parameters->part)))) {
		struct blob blob = load->blob;
		blob_finish(&blob);
		return error_set(error, "a loader's picture is malformed");
	}
	if (info->loop_frames ? !adopt_loop(picture, load, error)
	                      : !picture_adopt(picture, load->blob, info->size, parameters->box, error))
		return false;
	picture->opaque = info->opaque;
	picture->animated = info->animated || info->loop_frames;
	return true;
}

bool picture_load(struct picture *picture, struct asset_deps *deps,
                  const struct picture_request *request, struct error *error)
{
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(request, &parameters, &info);
	return asset_load(deps, &load, error) && picture_from_load(picture, &load, error);
}

void picture_finish(struct picture *picture)
{
	blob_finish(&picture->blob);
	*picture = (struct picture){0};
}

bool overview_load(struct overview *overview, struct asset_deps *deps, const char *path,
                   struct overview_parameters wanted, struct error *error)
{
	struct overview_info *info = &overview->info;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_OVERVIEW,
	                    .path = path,
	                    .part = wanted.page,
	                    .spare = SPARE_READ,
	                    .parameters = &wanted,
	                    .parameters_size = sizeof(wanted),
	                    .info = info,
	                    .info_size = sizeof(*info)};
	if (!asset_load(deps, &load, error) ||
	    !picture_adopt(&overview->thumbnail, load.blob, info->thumbnail_size,
	                   (struct size){THUMBNAIL_SIDE, THUMBNAIL_SIDE}, error))
		return false;
	overview->thumbnail.opaque = info->opaque && load.blob.size > 0;
	info->size = (struct size){max_int(info->size.width, 1), max_int(info->size.height, 1)};
	info->subject = (struct picture_point){clamp_float(info->subject.x, 0, 1),
	                                       clamp_float(info->subject.y, 0, 1)};
	return true;
}

bool picture_load_metadata(struct picture_metadata *metadata, struct asset_deps *deps,
                           const char *path, struct error *error)
{
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_METADATA,
	                    .path = path,
	                    .spare = SPARE_READ,
	                    .info = metadata,
	                    .info_size = sizeof(*metadata)};
	if (!asset_load(deps, &load, error))
		return false;
	blob_finish(&load.blob);
	metadata->title[sizeof(metadata->title) - 1] = '\0';
	metadata->place[sizeof(metadata->place) - 1] = '\0';
	metadata->description[sizeof(metadata->description) - 1] = '\0';
	return true;
}

bool picture_load_palette(struct asset_deps *deps, const char *path, uint32_t colors[PALETTE_SIZE],
                          int *count, struct error *error)
{
	struct palette_info info;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_PALETTE,
	                    .path = path,
	                    .info = &info,
	                    .info_size = sizeof(info)};
	if (!asset_load(deps, &load, error))
		return false;
	blob_finish(&load.blob);
	if (info.count < 1 || info.count > PALETTE_SIZE)
		return error_set(error, "%s: the loader's palette is malformed", path);
	*count = info.count;
	for (int i = 0; i < info.count; i++)
		colors[i] = info.colors[i] | COLOR_BLACK;
	return true;
}

static bool write_blob(struct blob blob, int fd, struct error *error)
{
	for (size_t done = 0; done < blob.size;) {
		ssize_t written =
			TEMP_FAILURE_RETRY(write(fd, (const char *)blob.bytes + done, blob.size - done));
		if (written < 0)
			return error_set_errno(error, errno, "cannot write the picture");
		done += (size_t)written;
	}
	return true;
}

bool picture_write_png(const struct surface *surface, int fd, struct error *error)
{
	struct encode_parameters parameters = {surface_size(surface), (int32_t)surface->stride};
	size_t pixel_count = (size_t)surface->stride * (surface->height - 1) + surface->width;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_ENCODE_PNG,
	                    .parameters = &parameters,
	                    .parameters_size = sizeof(parameters),
	                    .input = surface->pixels,
	                    .input_size = pixel_count * sizeof(uint32_t)};
	struct loader loader = {0};
	struct reply_message reply;
	bool done = loader_call(&loader, &load, &reply);
	loader_stop(&loader);
	if (!done)
		return error_set(error, "cannot make a PNG file: %s", reply.error.message);
	done = write_blob(load.blob, fd, error);
	blob_finish(&load.blob);
	return done;
}
