#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY_BYTES (1 << 30)

struct draft_name {
	char text[PATH_MAX + 32];
};

static const char *folder_of(const char *path, char copy[PATH_MAX])
{
	snprintf(copy, PATH_MAX, "%s", path);
	return dirname(copy);
}

/* Hidden, so that a daemon which plays the folder passes over it. */
static struct draft_name draft_name_of(const struct output_file *file)
{
	struct draft_name name;
	char copy[PATH_MAX];
	snprintf(name.text, sizeof(name.text), "%s/.vitrine-%d.part", folder_of(file->path, copy),
	         (int)getpid());
	return name;
}

static int open_nameless(const struct output_file *file)
{
	char copy[PATH_MAX];
	int fd = open(folder_of(file->path, copy), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
	if (fd >= 0 || errno != EOPNOTSUPP)
		return fd;
	/* FAT and network file systems have no such files. */
	struct draft_name name = draft_name_of(file);
	if ((fd = open(name.text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0)
		unlink(name.text);
	return fd;
}

bool output_file_open(struct output_file *file, const char *name, struct error *error)
{
	struct stat status;
	bool exists = stat(name, &status) == 0;
	*file = (struct output_file){.is_direct = exists && !S_ISREG(status.st_mode), .name = name};
	/* A link stays, and what it leads to is replaced. */
	if (!realpath(name, file->path))
		snprintf(file->path, sizeof(file->path), "%s", name);
	file->fd = file->is_direct ? open(name, O_WRONLY | O_CLOEXEC) : open_nameless(file);
	if (file->fd < 0)
		return error_set_errno(error, errno, "cannot write %s", name);
	if (exists && !file->is_direct)
		fchmod(file->fd, status.st_mode & ACCESSPERMS);
	return true;
}

static bool copy_to(int from, const char *path)
{
	struct stat status;
	int to = fstat(from, &status) == 0
	             ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode)
	             : -1;
	if (to < 0)
		return false;
	ssize_t count;
	for (off_t offset = 0; (count = sendfile(to, from, &offset, COPY_BYTES)) > 0;)
		continue;
	return close(to) == 0 && count == 0;
}

/* A file can be given a name, but only a rename replaces another. */
static bool put_in_place(const struct output_file *file)
{
	struct draft_name draft = draft_name_of(file);
	char self[32];
	snprintf(self, sizeof(self), "/proc/self/fd/%d", file->fd);
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	bool done = (linkat(AT_FDCWD, self, AT_FDCWD, draft.text, AT_SYMLINK_FOLLOW) == 0 ||
	             copy_to(file->fd, draft.text)) &&
	            rename(draft.text, file->path) == 0;
	int code = errno;
	if (!done)
		unlink(draft.text);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = code;
	return done;
}

bool output_file_close(struct output_file *file, bool is_whole, struct error *error)
{
	bool done = is_whole && (file->is_direct || put_in_place(file) ||
	                         error_set_errno(error, errno, "cannot write %s", file->name));
	close(file->fd);
	return done;
}
