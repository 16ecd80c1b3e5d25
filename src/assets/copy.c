#include "assets/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/time.h"

#define SNIFFED_BYTES 1024

static _Atomic int64_t bytes_in_memory;
static _Atomic uint64_t last_serial;

static struct copy *create(int fd, struct error *error)
{
	struct copy *copy = allocate(1, sizeof(*copy), error);
	if (copy)
		*copy = (struct copy){1, fd, ++last_serial, .arrived_ns = monotonic_ns()};
	else
		close(fd);
	return copy;
}

struct copy *copy_create(struct error *error)
{
	int fd = memfd_create("vitrine-copy", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		error_set_errno(error, errno, "cannot store it");
	return fd < 0 ? NULL : create(fd, error);
}

struct copy *copy_of_file(int fd, const struct copy_info *info, struct error *error)
{
	struct copy *copy = create(fd, error);
	if (copy) {
		copy->is_on_disk = true;
		copy->info = *info;
	}
	return copy;
}

struct copy *copy_ref(struct copy *copy)
{
	if (copy)
		copy->references++;
	return copy;
}

void copy_unref(struct copy *copy)
{
	if (!copy || --copy->references > 0)
		return;
	if (!copy->is_on_disk)
		bytes_in_memory -= copy->info.size;
	close(copy->fd);
	free(copy->refusal);
	free(copy);
}

int copy_open(const struct copy *copy, struct error *error)
{
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy->fd);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		error_set_errno(error, errno, "cannot open its copy");
	return fd;
}

bool copy_append(struct copy *copy, const void *bytes, size_t size, struct error *error)
{
	ssize_t written = write(copy->fd, bytes, size);
	if (written != (ssize_t)size)
		return error_set_errno(error, written < 0 ? errno : ENOSPC, "cannot store it");
	copy->info.size += written;
	bytes_in_memory += copy->is_on_disk ? 0 : written;
	return true;
}

int64_t copy_bytes_in_memory(void)
{
	return bytes_in_memory;
}

void copy_move_to_file(struct copy *copy, int fd)
{
	if (dup3(fd, copy->fd, O_CLOEXEC) >= 0) {
		bytes_in_memory -= copy->info.size;
		copy->is_on_disk = true;
	}
	close(fd);
}

static bool is_one_of(const char *tag, const char *const *names)
{
	for (; *names; names++) {
		size_t length = strlen(*names);
		if (strncasecmp(tag, *names, length) == 0 && strchr("> \t\r\n", tag[length]))
			return true;
	}
	return false;
}

/* Past any byte-order mark, declaration and comments. NULL if the text is no markup. */
static const char *first_tag(const char *text)
{
	for (;;) {
		text += strspn(text, "\xef\xbb\xbf \t\r\n");
		if (*text++ != '<')
			return NULL;
		const char *ending = *text == '?' ? "?>" : strncmp(text, "!--", 3) == 0 ? "-->" : NULL;
		const char *end = ending ? strstr(text, ending) : NULL;
		if (!end)
			return text;
		text = end + strlen(ending);
	}
}

/* The type alone does not tell: scripts send tables and feeds as text/html too. */
bool copy_is_web_page(const struct copy *copy)
{
	static const char *const of_pages[] = {"!doctype html", "html",  "head",   "body",
	                                       "meta",          "title", "script", NULL};
	static const char *const of_media[] = {"rss",          "feed",         "rdf:rdf", "svg",
	                                       "!doctype svg", "!doctype rss", NULL};
	char start[SNIFFED_BYTES + 1] = "";
	const char *tag = pread(copy->fd, start, SNIFFED_BYTES, 0) > 0 ? first_tag(start) : NULL;
	return tag && (is_one_of(tag, of_pages) ||
	               (strcasestr(copy->info.content_type, "html") && !is_one_of(tag, of_media)));
}

bool copy_file_bytes(int to, int from, int64_t size, struct error *error)
{
	for (off_t done = 0; done < size;) {
		ssize_t sent = sendfile(to, from, &done, (size_t)(size - done));
		if (sent <= 0)
			return error_set_errno(error, sent < 0 ? errno : EIO, "cannot store it");
	}
	return true;
}
