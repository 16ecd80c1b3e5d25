#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "daemon/control.h"
#include "media/file_names.h"
#include "web/draft.h"
#include "web/file_kind.h"
#include "web/handlers.h"
#include "web/trash.h"
#include "web/upload.h"

static struct reply not_found(void)
{
	return reply_error(HTTP_NOT_FOUND, "there is no such file or folder");
}

/* It is no slide by itself, but a show has a use for it. */
static bool serves_otherwise(const char *name)
{
	return path_names_music(name) || path_names_font(name) ||
	       path_has_extension(name, "bin hdr mtl");
}

static json_t *describe_entry(const char *name, const struct stat *status)
{
	bool is_folder = S_ISDIR(status->st_mode);
	enum file_kind kind = file_kind_of(name);
	return json_pack("{so ss sI sI ss?}", "name", control_text(name), "kind",
	                 is_folder ? "folder" : file_kind_words[kind], "size",
	                 (json_int_t)(is_folder ? 0 : status->st_size), "modified",
	                 (json_int_t)status->st_mtim.tv_sec, "remedy",
	                 is_folder || kind != FILE_OTHER || serves_otherwise(name) ? NULL
	                                                                           : name_remedy(name));
}

static struct reply list_folder(const struct request *request, const struct media_path *path)
{
	int fd = folder_open(path->folder, path->rest, 0);
	DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
	if (!folder) {
		struct error error;
		error_set_errno(&error, errno, "cannot open the folder");
		struct reply reply = reply_failure(&error);
		if (fd >= 0)
			close(fd);
		return reply;
	}
	json_t *entries = json_array();
	for (const struct dirent *entry; (entry = readdir(folder));) {
		struct stat status;
		if (entry->d_name[0] != '.' &&
		    fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
		    (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
			json_array_append_new(entries, describe_entry(entry->d_name, &status));
	}
	media_lock();
	json_int_t room = upload_room(request->site, fd);
	media_unlock();
	closedir(folder);
	return reply_json(HTTP_OK, json_pack("{so sI}", "entries", entries, "free_bytes", room));
}

/* Whatever the file holds, no browser takes it for part of this site. */
static struct reply send_file(const struct media_path *path)
{
	int fd = openat(path->folder, path->rest, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	struct reply reply = {HTTP_OK};
	if (fd < 0) {
		struct error error;
		error_set_errno(&error, errno, "cannot open %s", path->rest);
		return reply_failure(&error);
	}
	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || fcntl(fd, F_SETFL, 0) != 0 ||
	    !(reply.response = MHD_create_response_from_fd64((uint64_t)status.st_size, fd))) {
		close(fd);
		return not_found();
	}
	struct entity_tag tag = entity_tag_of(&status);
	reply = reply_with(reply, "ETag", tag.text);
	reply = reply_with(reply, "Content-Type", "application/octet-stream");
	return reply_with(reply, "Content-Disposition", "attachment");
}

struct reply media_get(const struct request *request)
{
	struct media_path path;
	struct error error;
	struct reply reply;
	if (!media_path_open(&path, request->site, request->rest, &error))
		reply = reply_failure(&error);
	else if (!path.exists)
		reply = not_found();
	else
		reply = S_ISDIR(path.status.st_mode) ? list_folder(request, &path) : send_file(&path);
	media_path_close(&path);
	return reply;
}

struct reply media_delete(const struct request *request)
{
	struct media_path path;
	struct trash_id id;
	struct error error;
	struct reply reply;
	media_lock();
	bool found = media_path_open_to_change(&path, request->site, request->rest, &error);
	struct entity_tag tag = entity_tag_of(&path.status);
	if (found && !path.exists)
		reply = not_found();
	else if (found && !request_may_change(request, tag.text))
		reply =
			reply_error(HTTP_PRECONDITION_FAILED, "the file has been changed since it was read");
	else if (found && trash_put(request->site, &path, &id, &error))
		reply = reply_json(HTTP_OK, json_pack("{ss}", "undo", id.text));
	else
		reply = reply_failure(&error);
	media_unlock();
	media_path_close(&path);
	return reply;
}

/* Gives the free name `to` to what `from` stands for. */
typedef bool mover(const struct site *site, const char *from, struct media_path *to,
                   struct error *error);

static bool move_file(const struct site *site, const char *text, struct media_path *to,
                      struct error *error)
{
	struct media_path from;
	bool done = media_path_open_to_change(&from, site, text, error) &&
	            (from.exists || error_set_errno(error, ENOENT, "%s", text)) &&
	            media_path_make_folders(to, error) &&
	            (renameat(from.folder, from.rest, to->folder, to->rest) == 0 ||
	             error_set_errno(error, errno, "cannot move %s there", from.rest));
	int cause = errno;
	media_path_close(&from);
	errno = cause;
	return done;
}

static bool move_from_trash(const struct site *site, const char *id, struct media_path *to,
                            struct error *error)
{
	return media_path_make_folders(to, error) && trash_take_back(site, id, to, error);
}

static struct reply move(const struct request *request, const char *member, mover *carry_out)
{
	json_t *body = request_json(request);
	const char *from, *to;
	if (json_unpack(body, "{ss ss}", member, &from, "to", &to) != 0) {
		json_decref(body);
		return reply_error(HTTP_BAD_REQUEST, "the request needs \"%s\" and \"to\"", member);
	}
	struct media_path path;
	struct error error;
	struct reply reply;
	media_lock();
	bool found = media_path_open_to_change(&path, request->site, to, &error);
	if (found && path.exists)
		reply = reply_error(HTTP_CONFLICT, "the name %s is taken", path.rest);
	else if (found && carry_out(request->site, from, &path, &error))
		reply = reply_json(HTTP_OK, json_object());
	else
		reply = reply_failure(&error);
	media_unlock();
	media_path_close(&path);
	json_decref(body);
	return reply;
}

struct reply rename_post(const struct request *request)
{
	return move(request, "from", move_file);
}

struct reply undelete_post(const struct request *request)
{
	return move(request, "undo", move_from_trash);
}
