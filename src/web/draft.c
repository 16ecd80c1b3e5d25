#include "web/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void choose_name(struct draft *draft)
{
	snprintf(draft->name, sizeof(draft->name), ".vitrine-%08x.part", randombytes_random());
}

bool draft_open(struct draft *draft, int folder, mode_t mode, struct error *error)
{
	*draft = (struct draft){openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode), folder};
	if (draft->fd < 0 && errno == EOPNOTSUPP) {
		choose_name(draft);
		draft->fd = openat(folder, draft->name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
	}
	if (draft->fd >= 0)
		return true;
	draft->name[0] = '\0';
	return error_set_errno(error, errno, "cannot create the file");
}

bool draft_write(struct draft *draft, const void *bytes, size_t size, struct error *error)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = write(draft->fd, (const char *)bytes + done, size - done);
		if (count < 0)
			return error_set_errno(error, errno, "cannot write the file");
		done += (size_t)count;
	}
	return true;
}

/* A link cannot replace a file, so it needs a name from which to be renamed. */
static bool give_name(struct draft *draft)
{
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", draft->fd);
	choose_name(draft);
	if (linkat(AT_FDCWD, path, draft->folder, draft->name, AT_SYMLINK_FOLLOW) == 0)
		return true;
	draft->name[0] = '\0';
	return false;
}

bool draft_commit(struct draft *draft, int folder, const char *name, struct error *error)
{
	if (fsync(draft->fd) != 0 || (!draft->name[0] && !give_name(draft)) ||
	    renameat(draft->folder, draft->name, folder, name) != 0)
		return error_set_errno(error, errno, "cannot save %s", name);
	draft->name[0] = '\0';
	fsync(folder);
	return true;
}

void draft_close(struct draft *draft)
{
	int cause = errno;
	if (draft->name[0])
		unlinkat(draft->folder, draft->name, 0);
	if (draft->fd >= 0)
		close(draft->fd);
	*draft = (struct draft){-1, -1};
	errno = cause;
}

bool file_replace(int folder, const char *name, mode_t mode, const void *bytes, size_t size,
                  struct error *error)
{
	struct draft draft;
	bool done = draft_open(&draft, folder, mode, error) &&
	            draft_write(&draft, bytes, size, error) &&
	            draft_commit(&draft, folder, name, error);
	draft_close(&draft);
	return done;
}

static char *read_open_file(int fd, size_t limit, size_t *size)
{
	struct stat status;
	if (fstat(fd, &status) != 0)
		return NULL;
	if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > limit) {
		errno = S_ISREG(status.st_mode) ? EFBIG : EINVAL;
		return NULL;
	}
	char *bytes = calloc(1, (size_t)status.st_size + 1);
	ssize_t count = bytes ? pread(fd, bytes, (size_t)status.st_size, 0) : -1;
	if (count < 0) {
		free(bytes);
		return NULL;
	}
	if (size)
		*size = (size_t)count;
	return bytes;
}

char *file_read(int folder, const char *name, size_t limit, size_t *size, struct error *error)
{
	int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *bytes = fd >= 0 ? read_open_file(fd, limit, size) : NULL;
	int cause = errno;
	if (fd >= 0)
		close(fd);
	if (!bytes)
		error_set_errno(error, cause, "cannot read %s", name);
	return bytes;
}

int folder_open(int parent, const char *name, mode_t mode)
{
	if (mode && mkdirat(parent, name, mode) != 0 && errno != EEXIST)
		return -1;
	return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}
