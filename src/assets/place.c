#include "assets/place.h"

#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>

#include "assets/media_file.h"
#include "base/random.h"
#include "media/path.h"

uint32_t mount_of_device(uint64_t device)
{
	return hash_pair((uint32_t)(device >> 32), (uint32_t)device) | 1;
}

/* Links may lead elsewhere, but following them could block. */
static uint32_t mount_by_name(const char *folder)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	uint32_t mount = 1;
	size_t longest = 0;
	char texts[2 * PATH_MAX];
	for (struct mntent entry; table && getmntent_r(table, &entry, texts, sizeof(texts));) {
		if (strlen(entry.mnt_dir) > longest && path_is_under(folder, entry.mnt_dir)) {
			longest = strlen(entry.mnt_dir);
			mount = hash_text(entry.mnt_dir) | 1;
		}
	}
	if (table)
		endmntent(table);
	return mount;
}

struct job_place index_place_of(const struct media_index *index, const char *path)
{
	/* Shows name many files in one folder, and the table of mounts is slow to read. */
	static _Thread_local struct job_place last;

	char folder[PATH_MAX];
	const char *name = basename(path);
	snprintf(folder, sizeof(folder), "%.*s", strpbrk(name, ".*?[") ? (int)(name - path) : PATH_MAX,
	         path);
	uint32_t hash = hash_text(folder) | 1;
	const struct media_file *file = media_file_find(index, path);
	if (file && file->history.stamp.mode)
		return (struct job_place){hash, mount_of_device(file->history.stamp.device)};
	if (last.folder != hash)
		last = (struct job_place){hash, mount_by_name(folder)};
	return last;
}

struct job_place media_index_place_of(struct media_index *index, const char *path)
{
	index_lock(index);
	struct job_place place = index_place_of(index, path);
	index_unlock(index);
	return place;
}
