#include "web/media_path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/unicode.h"
#include "web/draft.h"

/* The player passes over folders that lie deeper. */
#define MAX_DEPTH 32
#define MAX_PATH_BYTES 2048

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool refuse(int cause, const char *message, struct error *error)
{
	error_set(error, "%s", message);
	errno = cause;
	return false;
}

static bool check_names(const char *text, struct error *error)
{
	if (strlen(text) > MAX_PATH_BYTES)
		return refuse(ENAMETOOLONG, "the path is too long", error);
	if (!is_utf8(text))
		return refuse(EINVAL, "the name is not UTF-8", error);
	for (const char *c = text; *c; c++) {
		if ((unsigned char)*c < ' ' || *c == '\x7f' || *c == '\\')
			return refuse(EINVAL, "a name cannot hold a backslash or a control character", error);
	}
	for (int depth = 0; *text; depth++) {
		size_t length = strcspn(text, "/");
		if (length == 0 || *text == '.')
			return refuse(EINVAL, "a name cannot be empty or start with a dot", error);
		if (length > NAME_MAX || depth == MAX_DEPTH)
			return refuse(ENAMETOOLONG, "the name is too long, or lies too deep", error);
		text += length + (text[length] == '/');
	}
	return true;
}

/* Steps into folders while there are any, making them if `mode` is not 0. */
static bool descend(struct media_path *path, mode_t mode, struct error *error)
{
	for (char *slash; (slash = strchr(path->rest, '/'));) {
		*slash = '\0';
		int next = folder_open(path->folder, path->rest, mode);
		if (next < 0) {
			error_set_errno(error, errno, "cannot open the folder %s", path->rest);
			*slash = '/';
			return errno == ENOENT && !mode;
		}
		close(path->folder);
		path->folder = next;
		memmove(path->rest, slash + 1, strlen(slash + 1) + 1);
	}
	return true;
}

bool media_path_refresh(struct media_path *path, struct error *error)
{
	path->exists = false;
	if (strchr(path->rest, '/'))
		return true;
	if (fstatat(path->folder, path->rest, &path->status, AT_SYMLINK_NOFOLLOW) != 0)
		return errno == ENOENT || error_set_errno(error, errno, "%s", path->rest);
	path->exists = true;
	return S_ISREG(path->status.st_mode) || S_ISDIR(path->status.st_mode) ||
	       refuse(EPERM, "links and special files are out of this page's reach", error);
}

bool media_path_open(struct media_path *path, const struct site *site, const char *text,
                     struct error *error)
{
	*path = (struct media_path){.folder = -1};
	if (!check_names(text, error))
		return false;
	if ((path->folder = folder_open(AT_FDCWD, site->media, 0)) < 0)
		return error_set_errno(error, errno, "cannot open the media folder");
	size_t length = (size_t)snprintf(path->rest, sizeof(path->rest), "%s", *text ? text : ".");
	if (path->rest[length - 1] == '/')
		path->rest[length - 1] = '\0';
	return descend(path, 0, error) && media_path_refresh(path, error);
}

/* Whether `file` is that path of the media folder, or lies in it. FAT ignores case. */
static bool holds(const struct site *site, const char *text, const char *file)
{
	char whole[PATH_MAX + MAX_PATH_BYTES + 2];
	size_t length = (size_t)snprintf(whole, sizeof(whole), "%s/%s", site->media, text);
	length -= whole[length - 1] == '/';
	return strncasecmp(file, whole, length) == 0 && (file[length] == '/' || !file[length]);
}

bool media_path_open_to_change(struct media_path *path, const struct site *site, const char *text,
                               struct error *error)
{
	if (!media_path_open(path, site, text, error))
		return false;
	if (!*text)
		return refuse(EINVAL, "a name is needed", error);
	char target[PATH_MAX];
	if (holds(site, text, site->config) ||
	    (realpath(site->config, target) && holds(site, text, target)))
		return refuse(EPERM, "the show's own file can only be changed as the show", error);
	return true;
}

bool media_path_make_folders(struct media_path *path, struct error *error)
{
	return descend(path, 0775, error);
}

void media_path_close(struct media_path *path)
{
	if (path->folder >= 0)
		close(path->folder);
	path->folder = -1;
}

void media_lock(void)
{
	pthread_mutex_lock(&lock);
}

void media_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

struct entity_tag entity_tag_of(const struct stat *status)
{
	struct entity_tag tag;
	snprintf(tag.text, sizeof(tag.text), "\"%" PRIx64 "-%" PRIx64 "-%" PRIx64 "%08" PRIx32 "\"",
	         (uint64_t)status->st_ino, (uint64_t)status->st_size, (uint64_t)status->st_mtim.tv_sec,
	         (uint32_t)status->st_mtim.tv_nsec);
	return tag;
}
