#include "loaders/picture/probe.h"

#include <unistd.h>

#include "loaders/picture/box.h"
#include "loaders/picture/convert.h"
#include "loaders/picture/exif.h"
#include "loaders/picture/jpeg.h"
#include "loaders/picture/metadata.h"
#include "media/file_names.h"
#include "media/path.h"

#define LIVE_PHOTO_KEY "com.apple.quicktime.content.identifier"
#define LIVE_PHOTO_MOST_S 4

/* Some services strip the key that ties the clip to its photo. */
static bool is_live_clip(int fd, const char *path)
{
	g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(fd, false, NULL);
	struct bytes movie = box_find(bytes_of(map), "moov"), header = box_find(movie, "mvhd");
	if (header.size == 0 || bytes_big_endian(header, 0, 1) != 0)
		return false;
	uint64_t per_second = bytes_big_endian(header, 12, 4), length = bytes_big_endian(header, 16, 4);
	return memmem(movie.at, movie.size, LIVE_PHOTO_KEY, strlen(LIVE_PHOTO_KEY)) ||
	       (name_is_from_camera(path) && length <= LIVE_PHOTO_MOST_S * per_second);
}

static void probe_with_vips(struct picture_probe *probe, int fd)
{
	struct document document;
	struct error ignored;
	if (!document_adopt(&document, dup(fd), &ignored))
		return;
	VipsImage *header = document_read(&document, 0, 1, &ignored);
	if (header) {
		struct picture_metadata metadata = {0};
		metadata_read(&metadata, header);
		*probe = (struct picture_probe){metadata.taken_s, upright_size(header)};
		g_object_unref(header);
	}
	document_close(&document);
}

static struct picture_probe probe_file(struct task *task, const char *path)
{
	struct picture_probe probe = {PICTURE_UNDATED};
	struct jpeg_header jpeg;
	struct error ignored; /* the file's own load says what is wrong with it */
	int fd = task_open_unwatched(task, path, &ignored);
	if (fd < 0)
		return probe;
	if (path_names_video(path)) {
		probe.is_live_clip = is_live_clip(fd, path);
	} else if (jpeg_read_header_of(fd, &jpeg)) {
		bool on_its_side = exif_orientation(jpeg.exif) > 4;
		probe.size = on_its_side ? (struct size){jpeg.size.height, jpeg.size.width} : jpeg.size;
		probe.taken_s = metadata_taken_s(jpeg.exif, jpeg.xmp);
	} else {
		probe_with_vips(&probe, fd);
	}
	close(fd);
	return probe;
}

bool probe_files(struct task *task, struct error *error)
{
	const char *paths = task->input.bytes, *end = paths + task->input.size;
	if (task->input.size == 0 || end[-1])
		return error_set(error, "the list of files is malformed");
	size_t count = 0;
	for (const char *path = paths; path < end; path += strlen(path) + 1)
		count++;
	struct picture_probe *out = task_output(task, count * sizeof(*out), error);
	for (const char *path = paths; out && path < end; path += strlen(path) + 1)
		*out++ = probe_file(task, path);
	return out != NULL;
}
