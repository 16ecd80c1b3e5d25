#include "web/trash.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "web/draft.h"

#define KEPT_S 3600

struct trash_path {
	char text[PATH_MAX + 8];
};

static struct trash_path path_of(const struct site *site)
{
	struct trash_path path;
	snprintf(path.text, sizeof(path.text), "%s/.trash", site->media);
	return path;
}

bool trash_put(const struct site *site, const struct media_path *path, struct trash_id *id,
               struct error *error)
{
	snprintf(id->text, sizeof(id->text), "%lld-%08x", (long long)time(NULL), randombytes_random());
	int trash = folder_open(AT_FDCWD, path_of(site).text, 0775);
	bool done = trash >= 0 && renameat(path->folder, path->rest, trash, id->text) == 0;
	int cause = errno;
	if (trash >= 0)
		close(trash);
	return done || error_set_errno(error, cause, "cannot delete %s", path->rest);
}

bool trash_take_back(const struct site *site, const char *id, const struct media_path *path,
                     struct error *error)
{
	bool is_id = id[strspn(id, "0123456789abcdef-")] == '\0';
	int trash = is_id ? folder_open(AT_FDCWD, path_of(site).text, 0) : -1;
	bool done = trash >= 0 && renameat(trash, id, path->folder, path->rest) == 0;
	int cause = is_id ? errno : ENOENT;
	if (trash >= 0)
		close(trash);
	return done || error_set_errno(error, cause, "cannot bring %s back", path->rest);
}

enum sweep {
	SWEEP_MEASURE,
	SWEEP_EXPIRED,
	SWEEP_ALL,
};

/* The clock may have been set either way since. */
static bool has_expired(const char *id)
{
	return llabs(strtoll(id, NULL, 10) - time(NULL)) > KEPT_S;
}

/* Returns the room that the folder's contents took. */
static int64_t sweep_folder(int parent, const char *name, enum sweep sweep)
{
	int fd = folder_open(parent, name, 0);
	DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
	if (!folder) {
		if (fd >= 0)
			close(fd);
		return 0;
	}
	int64_t bytes = 0;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		const char *each = entry->d_name;
		struct stat status;
		if (strcmp(each, ".") == 0 || strcmp(each, "..") == 0 ||
		    (sweep == SWEEP_EXPIRED && !has_expired(each)) ||
		    fstatat(fd, each, &status, AT_SYMLINK_NOFOLLOW) != 0)
			continue;
		bytes += (int64_t)status.st_blocks * 512;
		if (S_ISDIR(status.st_mode))
			bytes += sweep_folder(fd, each, sweep == SWEEP_MEASURE ? sweep : SWEEP_ALL);
		if (sweep != SWEEP_MEASURE)
			unlinkat(fd, each, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
	}
	closedir(folder);
	return bytes;
}

int64_t trash_bytes(const struct site *site, dev_t device)
{
	struct trash_path path = path_of(site);
	struct stat status;
	return lstat(path.text, &status) == 0 && status.st_dev == device
	           ? sweep_folder(AT_FDCWD, path.text, SWEEP_MEASURE)
	           : 0;
}

void trash_empty(const struct site *site)
{
	sweep_folder(AT_FDCWD, path_of(site).text, SWEEP_ALL);
}

void trash_expire(const struct site *site)
{
	struct trash_path path = path_of(site);
	if (sweep_folder(AT_FDCWD, path.text, SWEEP_EXPIRED) > 0)
		rmdir(path.text);
}
