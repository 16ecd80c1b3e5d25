#include "assets/video_decoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/deps_private.h"
#include "assets/sound_bus.h"

/* For a frame. The loader answers much sooner, with whichever it has got to. */
#define TIMEOUT_NS (5 * NS_PER_S)
/* Hardware that has failed is tried again after this long, which doubles each time. */
#define FIRST_BACKOFF_NS (60 * NS_PER_S)
#define MAX_BACKOFF_NS (3600 * NS_PER_S)

static bool size_is_within(struct size size, struct size limit)
{
	return size.width > 0 && size.width <= limit.width && size.height > 0 &&
	       size.height <= limit.height;
}

static bool rect_is_within(struct rect rect, struct size limit)
{
	return rect.x >= 0 && rect.y >= 0 &&
	       size_is_within(rect_size(rect),
	                      (struct size){limit.width - rect.x, limit.height - rect.y});
}

static bool sampling_is_valid(struct yuv_sampling sampling)
{
	return (uint32_t)sampling.shift <= 1 && (uint32_t)sampling.siting <= 2;
}

static bool info_is_valid(const struct video_info *info, struct size box)
{
	const struct size largest = {VIDEO_MAX_SIDE, VIDEO_MAX_SIDE};
	return size_is_within(info->format.size, largest) && sampling_is_valid(info->format.across) &&
	       sampling_is_valid(info->format.down) && (uint32_t)info->encoding <= YUV_BT2020 &&
	       rect_is_within(info->window, info->format.size) &&
	       rect_is_within(info->dmabuf_window, largest) && size_is_within(info->shown, box) &&
	       info->length_ns >= NS_PER_MS && info->length_ns <= VIDEO_MAX_LENGTH_S * NS_PER_S;
}

static struct load describe_opening(const struct video_decoder *decoder, struct video_info *info)
{
	struct load load = video_describe_load(VIDEO_OPEN);
	load.path = decoder->path;
	load.parameters = &decoder->parameters;
	load.parameters_size = sizeof(decoder->parameters);
	load.info = info;
	load.info_size = sizeof(*info);
	return load;
}

static bool call(struct video_decoder *decoder, struct load *load, struct error *error)
{
	decoder->loader.patience_ns = load->kind == VIDEO_OPEN ? 0 : TIMEOUT_NS;
	bool done = asset_load_with(decoder->deps, &decoder->loader, load, error);
	blob_finish(&load->blob);
	return done;
}

static bool lend_bus(struct video_decoder *decoder, struct error *error)
{
	if (decoder->bus_fd < 0 && (decoder->bus_fd = sound_bus_acquire(error)) < 0)
		return false;
	struct load load = video_describe_load(VIDEO_USE_BUS);
	load.parameters = &decoder->bus_parameters;
	load.parameters_size = sizeof(decoder->bus_parameters);
	load.lent = (struct descriptors){1, {decoder->bus_fd}};
	return call(decoder, &load, error);
}

static bool attach(struct video_decoder *decoder, struct error *error)
{
	if (decoder->info.has_sound && !lend_bus(decoder, error))
		return false;
	struct load load = video_describe_load(VIDEO_ATTACH);
	load.lent = (struct descriptors){1, {decoder->ring_fd}};
	return call(decoder, &load, error);
}

static bool load_subtitles(struct video_decoder *decoder, const struct video_request *request,
                           struct error *error)
{
	struct subtitle_parameters *wanted = &decoder->subtitle_parameters;
	*wanted = (struct subtitle_parameters){.origin_ns = decoder->info.origin_ns,
	                                       .has_streams = decoder->info.has_subtitles};
	const char *locale = request->locale ? request->locale : getenv("LANG");
	snprintf(wanted->locale, sizeof(wanted->locale), "%s", locale ? locale : "");
	snprintf(wanted->language, sizeof(wanted->language), "%s",
	         request->language ? request->language : "");
	snprintf(wanted->encoding, sizeof(wanted->encoding), "%s",
	         request->encoding ? request->encoding : "");
	decoder->subtitles.until_ns = TIME_NEVER;
	return !request->subtitled || subtitles_load(&decoder->subtitles, decoder->deps,
	                                             &decoder->loader, decoder->path, wanted, error);
}

bool video_decoder_init(struct video_decoder *decoder, struct asset_deps *deps,
                        const struct video_request *request, const struct cancel *cancel,
                        struct error *error)
{
	/* An offline render leaves the machine's devices to the show that may be playing. */
	bool live = deps->index->options.follow;
	*decoder = (struct video_decoder){
		.deps = deps,
		.path = strdup(request->path),
		.parameters = {request->box, request->fit, request->deinterlace,
	                   live ? request->volume : 0},
		.loader = {.root = deps->root, .cancel = cancel},
		.ring_fd = -1,
		.bus_fd = -1,
		.bus_parameters = {request->once},
		.may_use_hardware = live,
		.hardware_backoff_ns = FIRST_BACKOFF_NS,
	};
	snprintf(decoder->parameters.audio, SOUND_DEVICE_BYTES, "%s",
	         request->audio ? request->audio : "");
	if (!decoder->path)
		return error_no_memory(error);
	video_status_add(&decoder->status, decoder->path);
	struct load load = describe_opening(decoder, &decoder->info);
	if (!call(decoder, &load, error))
		return false;
	if (!info_is_valid(&decoder->info, request->box))
		return error_set(error, "%s: the loader's video is malformed", request->path);
	if (!load_subtitles(decoder, request, error))
		return false;
	const struct yuv_format *format = &decoder->info.format;
	return ((decoder->ring_fd = video_ring_create(format, error)) >= 0 &&
	        video_ring_map(&decoder->ring, decoder->ring_fd, format, error) &&
	        attach(decoder, error)) ||
	       error_prefix(error, "%s", request->path);
}

void video_decoder_finish(struct video_decoder *decoder)
{
	loader_stop(&decoder->loader);
	video_status_remove(&decoder->status);
	subtitles_finish(&decoder->subtitles);
	video_ring_finish(&decoder->ring);
	sound_bus_release(decoder->bus_fd);
	if (decoder->ring_fd >= 0)
		close(decoder->ring_fd);
	free(decoder->path);
}

static bool layout_is_valid(const struct dmabuf_layout *layout, int fd_count)
{
	bool valid = size_is_within(layout->size, (struct size){VIDEO_MAX_SIDE, VIDEO_MAX_SIDE}) &&
	             layout->plane_count > 0 && layout->plane_count <= DMABUF_MAX_PLANES;
	for (int i = 0; valid && i < layout->plane_count; i++)
		valid = layout->planes[i].object < (uint32_t)fd_count;
	return valid;
}

/* Takes over the descriptors if it succeeds. */
static struct dmabuf_frame *adopt_dmabuf(const struct video_info *info,
                                         const struct dmabuf_layout *layout,
                                         struct descriptors *descriptors, struct error *error)
{
	_Static_assert(PROTOCOL_MAX_DESCRIPTORS == DMABUF_MAX_PLANES, "a message holds one frame's");
	if (!layout_is_valid(layout, descriptors->count)) {
		error_set(error, "the loader's frame is malformed");
		return NULL;
	}
	struct dmabuf_frame *frame = allocate(1, sizeof(*frame), error);
	if (!frame)
		return NULL;
	*frame = (struct dmabuf_frame){*layout, info->encoding, info->full_range, descriptors->count,
	                               .references = 1};
	memcpy(frame->fds, descriptors->fds, sizeof(frame->fds));
	descriptors->count = 0;
	return frame;
}

static void postpone_hardware(struct video_decoder *decoder, int64_t time_ns, const char *cause)
{
	decoder->uses_hardware = false;
	decoder->hardware_retry_ns = time_ns + decoder->hardware_backoff_ns;
	decoder->hardware_backoff_ns = min_int64(2 * decoder->hardware_backoff_ns, MAX_BACKOFF_NS);
	video_status_set_cause(&decoder->status, cause);
}

static void note_decoder(struct video_decoder *decoder, int64_t time_ns, struct frame_info *info)
{
	struct fallback *fallback = &info->fallback;
	fallback->cause[sizeof(fallback->cause) - 1] = '\0';
	decoder->uses_hardware = info->hardware;
	if (fallback->kind != FALLBACK_NONE)
		postpone_hardware(decoder, time_ns, fallback->cause);
	if (fallback->kind == FALLBACK_FAILED)
		asset_deps_warn(decoder->deps, "%s: is decoded in software: %s", decoder->path,
		                fallback->cause);
	video_status_set(&decoder->status, info->hardware   ? VIDEO_IN_HARDWARE
	                                   : info->until_ns ? VIDEO_IN_SOFTWARE
	                                                    : VIDEO_WAITING);
}

bool video_decoder_fetch(struct video_decoder *decoder, struct frame_parameters wanted,
                         struct decoded_frame *decoded, struct error *error)
{
	wanted.hardware = decoder->may_use_hardware && wanted.time_ns >= decoder->hardware_retry_ns;
	/* A new decoder is likely to be to blame if there is no answer. */
	decoder->uses_hardware |= wanted.hardware;
	struct frame_info info;
	struct descriptors given = {0};
	struct load load = video_describe_load(VIDEO_FRAME);
	load.parameters = &wanted;
	load.parameters_size = sizeof(wanted);
	load.info = &info;
	load.info_size = sizeof(info);
	load.given = &given;
	if (!call(decoder, &load, error))
		return false;

	note_decoder(decoder, wanted.time_ns, &info);
	*decoded =
		(struct decoded_frame){info.from_ns, info.until_ns, wanted.pixels || given.count == 0,
	                           info.no_room && given.count == 0};
	bool valid = info.from_ns >= 0 && info.from_ns <= wanted.time_ns &&
	             info.until_ns >= info.from_ns &&
	             info.until_ns - info.from_ns <= decoder->info.length_ns;
	if (!valid)
		error_set(error, "the loader's frame is for another time");
	else if (given.count > 0)
		valid = (decoded->dmabuf = adopt_dmabuf(&decoder->info, &info.layout, &given, error));
	descriptors_close(&given);
	return valid;
}

bool video_decoder_fetch_pixels(struct video_decoder *decoder, int slot, struct error *error)
{
	struct load load = video_describe_load(VIDEO_PIXELS);
	load.parameters = &(struct frame_parameters){.slot = slot};
	load.parameters_size = sizeof(struct frame_parameters);
	return call(decoder, &load, error);
}

bool video_decoder_idle(struct video_decoder *decoder, struct error *error)
{
	struct load load = video_describe_load(VIDEO_IDLE);
	return call(decoder, &load, error);
}

bool video_decoder_unload(struct video_decoder *decoder, struct error *error)
{
	video_status_set(&decoder->status, VIDEO_IN_MEMORY);
	for (int slot = 0; slot < VIDEO_SLOTS; slot++)
		video_ring_discard(&decoder->ring, slot);
	if (decoder->info.has_sound)
		return video_decoder_idle(decoder, error);
	loader_stop(&decoder->loader);
	return true;
}

bool video_decoder_restart(struct video_decoder *decoder, int64_t time_ns, const char *cause)
{
	loader_stop(&decoder->loader);
	if (decoder->uses_hardware)
		postpone_hardware(decoder, time_ns, cause);
	struct video_info info;
	struct load load = describe_opening(decoder, &info);
	struct error error;
	const struct video_info *before = &decoder->info;
	return !asset_deps_is_stale(decoder->deps) && call(decoder, &load, &error) &&
	       info_is_valid(&info, decoder->parameters.box) && info.length_ns == before->length_ns &&
	       size_equal(info.format.size, before->format.size) &&
	       size_equal(yuv_plane_size(&info.format, 1), yuv_plane_size(&before->format, 1)) &&
	       info.format.has_alpha == before->format.has_alpha && attach(decoder, &error);
}

void video_decoder_give_up(struct video_decoder *decoder, const char *cause)
{
	loader_stop(&decoder->loader);
	struct load load = describe_opening(decoder, NULL);
	asset_give_up(decoder->deps, &load, cause);
}
