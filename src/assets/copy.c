#include "assets/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "assets/copy_cache.h"
#include "base/time.h"
#include "media/budget.h"

/* Beyond either of these, a copy goes to disk as it arrives. */
#define MOST_IN_MEMORY ((int64_t)(32 * MIB))
#define MACHINE_SHARE 8

#define COMPARED_BYTES 16384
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

static bool spill(struct copy *copy, struct error *error)
{
	int fd = copy_cache_create_file(copy->info.size, error);
	if (fd < 0)
		return false;
	if (!copy_file_bytes(fd, copy->fd, copy->info.size, error)) {
		close(fd);
		return false;
	}
	copy_move_to_file(copy, fd);
	return true;
}

static bool append(struct copy *copy, const void *bytes, size_t size, struct error *error)
{
	bool fits = copy->info.size + (int64_t)size <= MOST_IN_MEMORY &&
	            bytes_in_memory < (int64_t)(budget_machine_bytes() / MACHINE_SHARE);
	if ((!copy->is_on_disk && !fits && !spill(copy, error)) ||
	    (copy->is_on_disk && !copy_cache_permit_write(copy->fd, (int64_t)size, error)))
		return false;
	ssize_t written = write(copy->fd, bytes, size);
	if (written != (ssize_t)size)
		return error_set_errno(error, written < 0 ? errno : ENOSPC, "cannot store it");
	copy->info.size += written;
	bytes_in_memory += copy->is_on_disk ? 0 : written;
	return true;
}

static bool part_from_earlier(struct copy_draft *draft, struct error *error)
{
	int fd = memfd_create("vitrine-copy", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0) {
		error_set_errno(error, errno, "cannot store it");
		return false;
	}
	if (!(draft->copy = create(fd, error)))
		return false;
	char shared[COMPARED_BYTES];
	for (int64_t done = 0; draft->earlier && done < draft->size; done += COMPARED_BYTES) {
		size_t size = (size_t)min_int64(draft->size - done, COMPARED_BYTES);
		if (pread(draft->earlier->fd, shared, size, done) != (ssize_t)size)
			return error_set(error, "cannot read the earlier copy");
		if (!append(draft->copy, shared, size, error))
			return false;
	}
	return true;
}

static bool continues_earlier(const struct copy_draft *draft, const char *bytes, size_t size)
{
	char old[COMPARED_BYTES];
	for (size_t done = 0; draft->earlier && done < size; done += COMPARED_BYTES) {
		size_t part = size - done < COMPARED_BYTES ? size - done : COMPARED_BYTES;
		if (pread(draft->earlier->fd, old, part, draft->size + (int64_t)done) != (ssize_t)part ||
		    memcmp(old, bytes + done, part) != 0)
			return false;
	}
	return draft->earlier;
}

bool copy_draft_add(struct copy_draft *draft, const void *bytes, size_t size, struct error *error)
{
	if (!draft->copy && !continues_earlier(draft, bytes, size) && !part_from_earlier(draft, error))
		return false;
	draft->size += (int64_t)size;
	return !draft->copy || append(draft->copy, bytes, size, error);
}

struct copy *copy_draft_complete(struct copy_draft *draft, const char *content_type,
                                 struct error *error)
{
	if (!draft->copy && draft->earlier && draft->size == draft->earlier->info.size &&
	    strcmp(content_type, draft->earlier->info.content_type) == 0)
		return copy_ref(draft->earlier);
	if (!draft->copy && !part_from_earlier(draft, error))
		return NULL;
	snprintf(draft->copy->info.content_type, PROTOCOL_TYPE_BYTES, "%s", content_type);
	/* Loaders use a sealed file in place, and would copy any other. */
	if (!draft->copy->is_on_disk)
		fcntl(draft->copy->fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
	return copy_ref(draft->copy);
}

void copy_draft_finish(struct copy_draft *draft)
{
	copy_unref(draft->copy);
}
