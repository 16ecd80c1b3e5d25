#include "media/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/budget.h"

struct file_version file_version_of(int fd)
{
	struct stat status = {0};
	fstat(fd, &status);
	return (struct file_version){
		status.st_dev,         status.st_ino,          (uint64_t)status.st_size,
		status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
		status.st_ctim.tv_nsec};
}

bool file_version_equal(const struct file_version *a, const struct file_version *b)
{
	return memcmp(a, b, sizeof(*a)) == 0;
}

static bool copy_bytes(int to, int from, struct error *error)
{
	if (file_version_of(from).size > budget_limit(BUDGET_MEDIA))
		return error_set(error, "is too large for this machine's memory");
	static char buffer[1 << 16];
	ssize_t got;
	for (off_t done = 0; (got = pread(from, buffer, sizeof(buffer), done)) > 0; done += got) {
		if (write(to, buffer, (size_t)got) != got)
			return error_no_memory(error);
	}
	return got == 0 || error_set_errno(error, errno, "cannot be read");
}

bool file_move_to_memory(int fd, struct error *error)
{
	int seals = fcntl(fd, F_GET_SEALS);
	if (seals > 0 && seals & F_SEAL_WRITE)
		return true;
	int copy = memfd_create("vitrine-file", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (copy < 0)
		return error_set_errno(error, errno, "cannot be copied to memory");
	bool copied = copy_bytes(copy, fd, error);
	if (copied) {
		fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE);
		lseek(copy, lseek(fd, 0, SEEK_CUR), SEEK_SET);
		dup3(copy, fd, O_CLOEXEC);
	}
	close(copy);
	return copied;
}
