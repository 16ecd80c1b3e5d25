/* The text loader: reads text files, sets type with Pango, and draws QR codes. */

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "loaders/text/qr.h"
#include "loaders/text/setters.h"
#include "loaders/text/typeface.h"
#include "media/encoding.h"

#define MOST_CACHED_BYTES (4 << 20)

/* Line ends become LF; other control characters, and blank lines at either end, go. */
static char *clean(const char *bytes, size_t size)
{
	char *text = g_utf8_make_valid(size ? bytes : "", (gssize)size), *out = text;
	for (const char *in = text; *in; in++) {
		if (*in == '\n' || (*in == '\r' && in[1] != '\n')) {
			if (out > text)
				*out++ = '\n';
		} else if (*in == '\t' || !g_ascii_iscntrl(*in)) {
			*out++ = *in;
		}
	}
	*out = '\0';
	return g_strchomp(text);
}

static bool read_file(struct task *task, struct error *error)
{
	int fd = task_open(task, task->path, error);
	if (fd < 0)
		return false;
	static char bytes[TEXT_FILE_MAX_BYTES + 1];
	size_t size = 0;
	ssize_t got;
	while ((got = read(fd, bytes + size, sizeof(bytes) - size)) > 0)
		size += (size_t)got;
	close(fd);
	if (got < 0)
		return error_set_errno(error, errno, "cannot be read");
	if (size > TEXT_FILE_MAX_BYTES)
		return error_set(error, "is larger than the limit of %d bytes", TEXT_FILE_MAX_BYTES);

	g_autofree char *utf8 = text_decode(bytes, size, task->parameters, error);
	if (!utf8)
		return false;
	size = strlen(utf8);
	if (size > TEXT_FILE_MAX_BYTES)
		return error_set(error, "is larger than the limit of %d bytes in UTF-8",
		                 TEXT_FILE_MAX_BYTES);

	g_autofree char *text = clean(utf8, size);
	size = strlen(text) + 1;
	char *out = task_output(task, size, error);
	if (out)
		memcpy(out, text, size);
	return out != NULL;
}

static void drop_caches(void)
{
	strips_drop_all();
	typeface_drop_all();
}

static int64_t heap_bytes(void)
{
	struct mallinfo2 heap = mallinfo2();
	return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* Each size of type leaves its glyphs in Cairo's cache, which counts them but not their bytes. */
static bool set_block_within_bounds(struct task *task, const char *text, struct error *error)
{
	static int64_t cached_bytes;
	int64_t before = heap_bytes();
	bool done = set_block(task, text, error);
	cached_bytes = max_int64(cached_bytes + heap_bytes() - before, 0);
	if (cached_bytes > MOST_CACHED_BYTES) {
		drop_caches();
		cached_bytes = 0;
	}
	return done;
}

static bool set_text(struct task *task, struct error *error)
{
	g_autofree char *text = clean(task->input.bytes, task->input.size);
	if (!typeface_choose(task, error))
		return false;
	if (!*text)
		return true;
	return (task->request->kind == TEXT_STRIP ? set_strip : set_block_within_bounds)(task, text,
	                                                                                 error);
}

int main(void)
{
	static task_handler *const handlers[] = {
		[TEXT_READ_FILE] = read_file,
		[TEXT_BLOCK] = set_text,
		[TEXT_STRIP] = set_text,
		[TEXT_QR] = draw_qr,
		[TEXT_TABLE_LAYOUT] = lay_out_table,
		[TEXT_TABLE_PAGE] = paint_table_page,
	};
	tasks_on_idle(drop_caches);
	tasks_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
