#include "web/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "web/draft.h"
#include "web/trash.h"

/* This much of the disk stays free for the system, or a twentieth of a small one. */
#define SPARE_BYTES (128 << 20)
/*
 * Written out and dropped from the page cache in pieces of this size. Left to the kernel, a large
 * upload would push the show's files out of memory, and then stall the card in one long flush.
 */
#define PIECE_BYTES (4 << 20)
#define MB 1e6

struct upload {
	struct media_path path;
	int draft_folder;
	struct draft draft;
	bool is_folder;
	int64_t written, flushed, reserved;
};

static int64_t free_bytes(int fd)
{
	struct statvfs disk;
	if (fstatvfs(fd, &disk) != 0)
		return 0;
	int64_t block = (int64_t)disk.f_frsize;
	int64_t spare = min_int64(SPARE_BYTES, (int64_t)disk.f_blocks * block / 20);
	return max_int64((int64_t)disk.f_bavail * block - spare, 0);
}

int64_t upload_room(const struct site *site, int folder)
{
	struct stat status;
	return free_bytes(folder) +
	       (fstat(folder, &status) == 0 ? trash_bytes(site, status.st_dev) : 0);
}

/* Takes the room at once where the file system can, so that two uploads cannot both count on it. */
static struct reply reserve(const struct request *request, int64_t bytes)
{
	struct upload *upload = request->upload;
	media_lock();
	int64_t room = free_bytes(upload->draft.fd);
	if (bytes > room && bytes <= (room = upload_room(request->site, upload->draft.fd)))
		trash_empty(request->site);
	bool fits = bytes <= room &&
	            (bytes == 0 ||
	             fallocate(upload->draft.fd, FALLOC_FL_KEEP_SIZE, upload->reserved, bytes) == 0 ||
	             errno != ENOSPC);
	media_unlock();
	if (!fits)
		return reply_error(HTTP_INSUFFICIENT_STORAGE,
		                   "there is no room for this file: the sign has %.0f MB free",
		                   (double)(upload->reserved + room) / MB);
	upload->reserved += bytes;
	return NO_REPLY;
}

static struct reply check_target(const struct request *request)
{
	const struct media_path *path = &request->upload->path;
	if (path->exists && S_ISDIR(path->status.st_mode) != request->upload->is_folder)
		return reply_error(HTTP_CONFLICT, "a %s has that name",
		                   S_ISDIR(path->status.st_mode) ? "folder" : "file");
	struct entity_tag tag = entity_tag_of(&path->status);
	if (!request_may_change(request, path->exists ? tag.text : NULL))
		return reply_error(HTTP_PRECONDITION_FAILED, "%s",
		                   request_header(request, "If-Match")
		                       ? "the file has been changed since it was read"
		                       : "that name is taken");
	return NO_REPLY;
}

struct reply upload_begin(struct request *request)
{
	struct error error;
	struct upload *upload = request->upload = allocate(1, sizeof(*upload), &error);
	if (!upload)
		return reply_failure(&error);
	upload->draft_folder = upload->draft.fd = -1;
	if (!media_path_open_to_change(&upload->path, request->site, request->rest, &error))
		return reply_failure(&error);
	upload->is_folder = request->rest[strlen(request->rest) - 1] == '/';
	struct reply reply = check_target(request);
	if (reply.status || upload->is_folder)
		return reply;

	upload->draft_folder = fcntl(upload->path.folder, F_DUPFD_CLOEXEC, 0);
	if (!draft_open(&upload->draft, upload->draft_folder, 0664, &error))
		return reply_failure(&error);
	const char *length = request_header(request, "Content-Length");
	return length ? reserve(request, max_int64(strtoll(length, NULL, 10), 0)) : NO_REPLY;
}

static void flush_piece(struct upload *upload)
{
	int fd = upload->draft.fd;
	/* Waits for the last piece, and starts on this one. */
	sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
	posix_fadvise(fd, 0, upload->flushed, POSIX_FADV_DONTNEED);
	upload->flushed = upload->written;
}

struct reply upload_write(const struct request *request, const char *bytes, size_t size)
{
	struct upload *upload = request->upload;
	if (upload->is_folder)
		return reply_error(HTTP_BAD_REQUEST, "a file's name cannot end with a slash");
	int64_t lacking = upload->written + (int64_t)size - upload->reserved;
	struct reply reply = lacking > 0 ? reserve(request, lacking) : NO_REPLY;
	struct error error;
	if (!reply.status && !draft_write(&upload->draft, bytes, size, &error))
		reply = reply_failure(&error);
	if (reply.status) {
		draft_close(&upload->draft);
		return reply;
	}
	upload->written += (int64_t)size;
	if (upload->written - upload->flushed >= PIECE_BYTES)
		flush_piece(upload);
	return NO_REPLY;
}

static struct reply put_in_place(const struct request *request)
{
	struct upload *upload = request->upload;
	struct media_path *path = &upload->path;
	struct error error;
	/* Its folder may have been renamed or deleted while the body came. */
	media_path_close(path);
	if (!media_path_open_to_change(path, request->site, request->rest, &error))
		return reply_failure(&error);
	struct reply reply = check_target(request);
	if (reply.status)
		return reply;

	bool existed = path->exists;
	bool done = media_path_make_folders(path, &error);
	if (done && !upload->is_folder)
		done = draft_commit(&upload->draft, path->folder, path->rest, &error);
	else if (done && !existed && mkdirat(path->folder, path->rest, 0775) != 0)
		done = error_set_errno(&error, errno, "cannot make the folder");
	if (!done || !media_path_refresh(path, &error))
		return reply_failure(&error);
	struct entity_tag tag = entity_tag_of(&path->status);
	return reply_with(reply_json(existed ? HTTP_OK : HTTP_CREATED, json_object()), "ETag",
	                  tag.text);
}

struct reply upload_finish(const struct request *request)
{
	/* The slow part of the commit, before the lock. */
	if (!request->upload->is_folder && fsync(request->upload->draft.fd) != 0) {
		struct error error;
		error_set_errno(&error, errno, "cannot write the file");
		return reply_failure(&error);
	}
	media_lock();
	struct reply reply = put_in_place(request);
	media_unlock();
	return reply;
}

void upload_destroy(struct upload *upload)
{
	if (!upload)
		return;
	draft_close(&upload->draft);
	if (upload->draft_folder >= 0)
		close(upload->draft_folder);
	media_path_close(&upload->path);
	free(upload);
}
