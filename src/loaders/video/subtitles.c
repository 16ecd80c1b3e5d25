#include "loaders/video/subtitles.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "loaders/video/cues.h"
#include "loaders/video/subtitle_choice.h"
#include "media/encoding.h"

/* In most containers subtitles can only be read along with the picture, so they come in parts. */
#define PART_NS (30 * NS_PER_S)
#define LONGEST_CUE_NS (15 * NS_PER_S)
#define INTERLEAVING_NS (2 * NS_PER_S)

static bool copy_as_utf8(int from_fd, int to_fd, const char *encoding, struct error *error)
{
	char *bytes = allocate(SUBTITLES_MAX_BYTES + 1, 1, error), *text = NULL;
	if (!bytes)
		return false;
	ssize_t size = read(from_fd, bytes, SUBTITLES_MAX_BYTES + 1);
	if (size < 0 || to_fd < 0)
		error_set_errno(error, errno, "cannot be read");
	else if (size > SUBTITLES_MAX_BYTES)
		error_set(error, "is larger than the limit of %d KiB", SUBTITLES_MAX_BYTES >> 10);
	else
		text = text_decode(bytes, (size_t)size, *encoding ? encoding : "UTF-8", error);
	bool copied = text && (write(to_fd, text, strlen(text)) >= 0 || error_no_memory(error));
	free(text);
	free(bytes);
	return copied;
}

static int64_t time_of(const struct demuxer *demuxer, const AVPacket *packet)
{
	return av_rescale_q(packet->dts, demuxer->format->streams[packet->stream_index]->time_base,
	                    NANOSECONDS);
}

/* Those of `stream` from where the demuxer is, until any packet is later than `end_ns`. */
static bool send_cues(struct task *task, struct demuxer *demuxer, const AVStream *stream,
                      int64_t origin_ns, int64_t end_ns, struct error *error)
{
	struct subtitle_info *info = task->info;
	AVPacket *packet = av_packet_alloc();
	if (!packet)
		return error_no_memory(error);
	struct cue_list *list = cue_list_create(stream, origin_ns, error);
	bool good = list != NULL;
	while (good && av_read_frame(demuxer->format, packet) >= 0 &&
	       (packet->stream_index == stream->index || time_of(demuxer, packet) <= end_ns)) {
		good = packet->stream_index != stream->index || cue_list_add(list, packet, error);
		av_packet_unref(packet);
	}
	good = good && cue_list_send(list, task, &info->count, error);
	av_packet_free(&packet);
	cue_list_destroy(list);
	return good;
}

static bool read_file(struct task *task, const struct subtitle_choice *choice, struct error *error)
{
	const struct subtitle_parameters *wanted = task->parameters;
	const struct subtitle_info *info = task->info;
	int fd = task_open(task, choice->path, error);
	if (fd < 0)
		return false;
	int copy_fd = memfd_create("vitrine-subtitles", MFD_CLOEXEC);
	struct demuxer demuxer = {0};
	bool good = copy_as_utf8(fd, copy_fd, wanted->encoding, error) &&
	            demuxer_open_subtitles(&demuxer, copy_fd, choice->format, error) &&
	            send_cues(task, &demuxer, demuxer.stream, 0, TIME_NEVER, error);
	demuxer_close(&demuxer);
	if (copy_fd >= 0)
		close(copy_fd);
	close(fd);
	return good && (info->count > 0 || error_set(error, "holds no subtitles"));
}

static bool read_stream(struct task *task, struct demuxer *video, AVStream *stream,
                        struct error *error)
{
	const struct subtitle_parameters *wanted = task->parameters;
	struct subtitle_info *info = task->info;
	int picture = av_find_best_stream(video->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
	if (picture < 0 || demuxer_is_mp4(video)) {
		demuxer_choose(video, stream);
		return send_cues(task, video, stream, wanted->origin_ns, TIME_NEVER, error);
	}
	int64_t from_ns = wanted->time_ns - wanted->time_ns % PART_NS;
	int64_t file_ns = av_sat_add64(wanted->origin_ns, from_ns);
	demuxer_choose(video, video->format->streams[picture]);
	stream->discard = AVDISCARD_DEFAULT;
	if (from_ns > 0)
		demuxer_seek(video, av_rescale_q(av_sat_sub64(file_ns, LONGEST_CUE_NS), NANOSECONDS,
		                                 video->stream->time_base));
	if (!send_cues(task, video, stream, wanted->origin_ns,
	               av_sat_add64(file_ns, PART_NS + INTERLEAVING_NS), error))
		return false;
	info->from_ns = from_ns;
	info->until_ns = from_ns + PART_NS;
	return true;
}

bool subtitles_read(struct task *task, struct error *error)
{
	const struct subtitle_parameters *wanted = task->parameters;
	*(struct subtitle_info *)task->info = (struct subtitle_info){.until_ns = TIME_NEVER};
	struct subtitle_choice choice = {0};
	struct demuxer video = {0};
	subtitle_choice_add_files(&choice, task);
	int fd = wanted->has_streams ? task_open(task, task->path, error) : -1;
	if (fd >= 0 && demuxer_open_video(&video, fd, error))
		subtitle_choice_add_streams(&choice, task, video.format);

	if (choice.stream && !read_stream(task, &video, choice.stream, error))
		task_warn(task, "plays without subtitles: their stream %s", error->message);
	else if (choice.format && !read_file(task, &choice, error))
		task_warn(task, "plays without subtitles: %s: %s", choice.path, error->message);
	demuxer_close(&video);
	if (fd >= 0)
		close(fd);
	return true;
}
