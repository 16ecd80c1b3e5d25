#include "assets/copy_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/time.h"
#include "media/budget.h"

#define FORMAT "vitrine copy 1"
#define KEY_DIGITS 16
#define BOOT_ID_BYTES 40
#define SPARE_DISK_BYTES ((int64_t)(64 * MIB))

/* However often large files change, the card takes 1 GiB a day, and twice that at once. */
#define NS_PER_WRITTEN_BYTE (86400 * NS_PER_S >> 30)
#define WRITE_BURST_NS (2 * 86400 * NS_PER_S)

struct record {
	char format[16];
	char boot_id[BOOT_ID_BYTES];
	uint64_t body; /* 0 or 1: the two take turns, so that the old one stays until it is replaced */
	struct copy_info info;
};

struct name {
	char text[KEY_DIGITS + 8];
};

static struct {
	pthread_mutex_t lock; /* of the allowance */
	char folder[PATH_MAX];
	int64_t paid_until_ns;
} cache = {PTHREAD_MUTEX_INITIALIZER};

static struct name name_of(uint64_t key, const char *suffix)
{
	struct name name;
	snprintf(name.text, sizeof(name.text), "%016" PRIx64 "%s", key, suffix);
	return name;
}

static struct name body_name(uint64_t key, uint64_t body)
{
	return name_of(key, body ? ".1" : ".0");
}

void copy_cache_set_folder(const char *parent, const char *name)
{
	snprintf(cache.folder, sizeof(cache.folder), "%s/%s", parent, name);
}

static void find_folder(char path[PATH_MAX])
{
	const char *own = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	if (*cache.folder)
		memcpy(path, cache.folder, PATH_MAX);
	else if (own && *own == '/')
		snprintf(path, PATH_MAX, "%s/vitrine", own);
	else
		snprintf(path, PATH_MAX, "%s/.cache/vitrine", home ? home : "");
}

static int open_folder(bool create, struct error *error)
{
	char path[PATH_MAX];
	find_folder(path);
	for (size_t i = 1, length = strlen(path); create && i <= length; i++) {
		char end = path[i];
		if (end && end != '/')
			continue;
		path[i] = '\0';
		mkdir(path, end ? 0755 : 0700);
		path[i] = end;
	}
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0)
		error_set_errno(error, errno, "cannot store it in %s", path);
	return folder;
}

static bool read_file(int folder, const char *name, void *bytes, size_t size)
{
	int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool whole = read(fd, bytes, size) == (ssize_t)size;
	close(fd);
	return whole;
}

static void read_boot_id(char id[BOOT_ID_BYTES])
{
	memset(id, 0, BOOT_ID_BYTES);
	read_file(AT_FDCWD, "/proc/sys/kernel/random/boot_id", id, BOOT_ID_BYTES - 4);
}

static bool is_plausible(int64_t time_ns)
{
	return time_ns >= 0 && time_ns < INT64_MAX / 2;
}

static bool read_record(int folder, uint64_t key, struct record *record)
{
	struct copy_info *info = &record->info;
	if (!read_file(folder, name_of(key, "").text, record, sizeof(*record)) ||
	    memcmp(record->format, FORMAT, sizeof(FORMAT)) != 0)
		return false;
	info->validators.etag[FETCH_VALIDATOR_BYTES - 1] = '\0';
	info->validators.modified[FETCH_VALIDATOR_BYTES - 1] = '\0';
	info->content_type[PROTOCOL_TYPE_BYTES - 1] = '\0';
	return info->network <= NETWORK_LOCAL && is_plausible(info->confirmed_ns) &&
	       is_plausible(info->confirmed_wall_ns);
}

static struct copy *restore(int folder, uint64_t key)
{
	struct record record;
	int fd = read_record(folder, key, &record)
	             ? openat(folder, body_name(key, record.body).text, O_RDONLY | O_CLOEXEC)
	             : -1;
	if (fd < 0)
		return NULL;
	if (lseek(fd, 0, SEEK_END) != record.info.size) {
		close(fd);
		return NULL;
	}
	flock(fd, LOCK_SH | LOCK_NB);
	char boot_id[BOOT_ID_BYTES];
	read_boot_id(boot_id);
	record.info.is_from_earlier_boot |= memcmp(boot_id, record.boot_id, BOOT_ID_BYTES) != 0;
	return copy_of_file(fd, &record.info, &(struct error){0});
}

struct copy *copy_cache_restore(uint64_t key)
{
	int folder = open_folder(false, &(struct error){0});
	if (folder < 0)
		return NULL;
	struct copy *copy = restore(folder, key);
	close(folder);
	return copy;
}

struct usage {
	int64_t bytes;
	int count;
	uint64_t oldest_key;
	time_t oldest_s;
	bool has_oldest;
};

/* A copy holds a lock on its body. A logo that has not changed for years is still needed. */
static bool is_in_use(int folder, const char *name)
{
	int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool is_locked = flock(fd, LOCK_EX | LOCK_NB) != 0;
	close(fd);
	return is_locked;
}

static struct usage measure_folder(int folder, uint64_t spared_key)
{
	struct usage usage = {0};
	struct dirent **entries = NULL;
	int count = scandirat(folder, ".", &entries, NULL, NULL);
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		struct stat status;
		if (strspn(name, "0123456789abcdef") == KEY_DIGITS &&
		    fstatat(folder, name, &status, 0) == 0 && S_ISREG(status.st_mode)) {
			uint64_t key = strtoull(name, NULL, 16);
			usage.bytes += status.st_size;
			usage.count++;
			if (key != spared_key && name[KEY_DIGITS] &&
			    (!usage.has_oldest || status.st_mtime < usage.oldest_s) && !is_in_use(folder, name))
				usage = (struct usage){usage.bytes, usage.count, key, status.st_mtime, true};
		}
		free(entries[i]);
	}
	free(entries);
	return usage;
}

static int64_t room_on_disk(int fd)
{
	struct statvfs disk;
	if (fstatvfs(fd, &disk) != 0)
		return 0;
	int64_t whole = (int64_t)disk.f_blocks * (int64_t)disk.f_frsize;
	return (int64_t)disk.f_bavail * (int64_t)disk.f_frsize -
	       min_int64(SPARE_DISK_BYTES, whole / 10);
}

static bool remove_copy(int folder, uint64_t key)
{
	static const char *const suffixes[] = {"", ".0", ".1", ".new"};
	bool removed = false;
	for (size_t i = 0; i < LENGTH_OF(suffixes); i++)
		removed |= unlinkat(folder, name_of(key, suffixes[i]).text, 0) == 0;
	return removed;
}

/* A disk that something else has filled costs no copy: each may be the only one. */
static bool make_room(int folder, uint64_t key, int64_t size, struct error *error)
{
	for (;;) {
		struct usage usage = measure_folder(folder, key);
		if (usage.bytes + size <= COPY_CACHE_MAX_BYTES && usage.count + 2 <= COPY_CACHE_MAX_FILES)
			return true;
		if (!usage.has_oldest || !remove_copy(folder, usage.oldest_key))
			return error_set(error, "cannot store it: copies that are in use fill the cache");
	}
}

bool copy_cache_permit_write(int fd, int64_t size, struct error *error)
{
	if (room_on_disk(fd) < size)
		return error_set(error, "cannot store it: the disk is nearly full");
	int64_t now_ns = monotonic_ns();
	pthread_mutex_lock(&cache.lock);
	int64_t until_ns = max_int64(cache.paid_until_ns, now_ns) + size * NS_PER_WRITTEN_BYTE;
	bool permitted = until_ns - now_ns <= WRITE_BURST_NS;
	if (permitted)
		cache.paid_until_ns = until_ns;
	pthread_mutex_unlock(&cache.lock);
	return permitted || error_set(error, "cannot store it: downloads may write 1 GiB a day");
}

static int create_file(int folder, const char *name, int64_t size, struct error *error)
{
	if (!copy_cache_permit_write(folder, size, error))
		return -1;
	int fd = openat(folder, name ? name : ".",
	                O_RDWR | O_CLOEXEC | (name ? O_CREAT | O_TRUNC : O_TMPFILE), 0600);
	if (fd < 0)
		error_set_errno(error, errno, "cannot store it");
	return fd;
}

int copy_cache_create_file(int64_t size, struct error *error)
{
	int folder = open_folder(true, error);
	if (folder < 0)
		return -1;
	int fd = create_file(folder, NULL, size, error);
	close(folder);
	return fd;
}

static bool save_body(int folder, const char *name, struct copy *copy, struct error *error)
{
	unlinkat(folder, name, 0);
	if (copy->is_on_disk) {
		char path[32];
		snprintf(path, sizeof(path), "/proc/self/fd/%d", copy->fd);
		return (fsync(copy->fd) == 0 &&
		        linkat(AT_FDCWD, path, folder, name, AT_SYMLINK_FOLLOW) == 0) ||
		       error_set_errno(error, errno, "cannot store it");
	}
	int fd = create_file(folder, name, copy->info.size, error);
	if (fd < 0)
		return false;
	if (!copy_file_bytes(fd, copy->fd, copy->info.size, error) ||
	    (fsync(fd) != 0 && !error_set_errno(error, errno, "cannot store it"))) {
		close(fd);
		unlinkat(folder, name, 0);
		return false;
	}
	copy_move_to_file(copy, fd);
	return true;
}

static bool save_record(int folder, uint64_t key, const struct record *record, struct error *error)
{
	struct name draft = name_of(key, ".new");
	int fd = create_file(folder, draft.text, sizeof(*record), error);
	if (fd < 0)
		return false;
	errno = ENOSPC;
	bool saved =
		(write(fd, record, sizeof(*record)) == sizeof(*record) && fsync(fd) == 0 &&
	     renameat(folder, draft.text, folder, name_of(key, "").text) == 0 && fsync(folder) == 0) ||
		error_set_errno(error, errno, "cannot store it");
	close(fd);
	return saved;
}

static bool save(int folder, uint64_t key, struct copy *copy, const struct copy_info *info,
                 bool with_body, struct error *error)
{
	struct record old, record = {FORMAT, .info = *info};
	read_boot_id(record.boot_id);
	bool has_old = read_record(folder, key, &old);
	if (!with_body) {
		/* Without a record, the copy has been dropped for room. */
		record.body = has_old && old.body;
		return !has_old || save_record(folder, key, &record, error);
	}
	record.body = has_old && !old.body;
	if (!make_room(folder, key, info->size, error) ||
	    !save_body(folder, body_name(key, record.body).text, copy, error) ||
	    !save_record(folder, key, &record, error))
		return false;
	flock(copy->fd, LOCK_SH | LOCK_NB);
	unlinkat(folder, body_name(key, !record.body).text, 0);
	return true;
}

bool copy_cache_save(uint64_t key, struct copy *copy, const struct copy_info *info, bool with_body,
                     struct error *error)
{
	int folder = open_folder(true, error);
	if (folder < 0)
		return false;
	bool saved = save(folder, key, copy, info, with_body, error);
	close(folder);
	return saved;
}
