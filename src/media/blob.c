#include "media/blob.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEALS (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE)

bool blob_map(struct blob *blob, int fd, size_t max_size, struct error *error)
{
	int seals = fcntl(fd, F_GET_SEALS);
	struct stat status;
	if (seals < 0 || (seals & SEALS) != SEALS || fstat(fd, &status) != 0)
		return error_set(error, "shared memory is not sealed");
	if (status.st_size <= 0 || (uint64_t)status.st_size > max_size)
		return error_set(error, "shared memory is empty or too large");

	/* Populated now, so that no frame pays for the page faults. */
	size_t size = (size_t)status.st_size;
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
	if (bytes == MAP_FAILED)
		return error_set_errno(error, errno, "cannot map shared memory");
	*blob = (struct blob){bytes, size};
	budget_charge(&blob->reservation, BUDGET_MEDIA, size);
	return true;
}

void blob_finish(struct blob *blob)
{
	if (blob->bytes)
		munmap((void *)blob->bytes, blob->size);
	budget_release(&blob->reservation);
	*blob = (struct blob){0};
}

bool blob_draft_init(struct blob_draft *draft, size_t size, struct error *error)
{
	int fd = memfd_create("vitrine", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return error_set_errno(error, errno, "cannot create shared memory");

	void *bytes = MAP_FAILED;
	if (ftruncate(fd, (off_t)size) == 0)
		bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (bytes == MAP_FAILED) {
		error_set_errno(error, errno, "cannot allocate shared memory");
		close(fd);
		return false;
	}
	/* A copy of the mapping in a forked child would prevent sealing. */
	madvise(bytes, size, MADV_DONTFORK);
	*draft = (struct blob_draft){bytes, size, fd};
	return true;
}

void blob_draft_finish(struct blob_draft *draft)
{
	if (draft->bytes) {
		munmap(draft->bytes, draft->size);
		close(draft->fd);
	}
	*draft = (struct blob_draft){0};
}

int blob_draft_seal(struct blob_draft *draft, struct error *error)
{
	int fd = draft->fd;
	munmap(draft->bytes, draft->size);
	*draft = (struct blob_draft){0};
	if (fcntl(fd, F_ADD_SEALS, SEALS) != 0) {
		error_set_errno(error, errno, "cannot seal shared memory");
		close(fd);
		return -1;
	}
	return fd;
}
