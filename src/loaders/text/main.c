/* The text loader: reads text files, sets type with Pango, and draws QR codes. */

#include <errno.h>
#include <malloc.h>
#include <qrencode.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "loaders/text/setters.h"
#include "loaders/text/typeface.h"
#include "pixel/color.h"

#define ECI_UTF8 26
#define BYTE_ORDER_MARK "\ufeff"
#define QR_QUIET_MODULES 4
#define MOST_CACHED_BYTES (4 << 20)

/* Line ends become LF; other control characters, and blank lines at either end, go. */
static char *clean(const char *bytes, size_t size)
{
	char *text = g_utf8_make_valid(size ? bytes : "", (gssize)size), *out = text;
	const char *in = g_str_has_prefix(text, BYTE_ORDER_MARK) ? g_utf8_next_char(text) : text;
	for (; *in; in++) {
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

	const char *encoding = task->parameters;
	size_t used, file_size = size;
	g_autofree char *utf8 = g_convert(bytes, (gssize)size, "UTF-8", encoding, &used, &size, NULL);
	if (!utf8 || used < file_size || !g_utf8_validate_len(utf8, size, NULL))
		return error_set(error,
		                 "is not %s text; save it as UTF-8 (in Excel, \"CSV UTF-8\"), or name its "
		                 "encoding, as in 'encoding = windows-1252' or 'encoding = utf-16'",
		                 g_ascii_strcasecmp(encoding, "utf-8") == 0 ? "UTF-8" : encoding);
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

/* Modules are a whole number of pixels wide, which is what a camera reads best. */
static bool paint_code(struct task *task, const QRcode *code, struct error *error)
{
	struct size box = ((const struct text_parameters *)task->parameters)->box;
	int modules = code->width + 2 * QR_QUIET_MODULES;
	int scale = min_int(box.width, box.height) / modules, side = scale * modules;
	if (scale == 0)
		return error_set(error, "this QR code needs an area of at least %dx%d pixels", modules,
		                 modules);
	uint32_t *out = task_output(task, sizeof(*out) * side * side, error);
	if (!out)
		return false;
	for (int y = 0; y < side; y++) {
		for (int x = 0; x < side; x++) {
			int column = x / scale - QR_QUIET_MODULES, row = y / scale - QR_QUIET_MODULES;
			bool inside = min_int(column, row) >= 0 && max_int(column, row) < code->width;
			*out++ =
				inside && code->data[row * code->width + column] & 1 ? COLOR_BLACK : COLOR_WHITE;
		}
	}
	((struct text_info *)task->info)->area =
		(struct rect){(box.width - side) / 2, (box.height - side) / 2, side, side};
	return true;
}

/* Unless a code says that it is in UTF-8, readers guess, and take "ü" for a Japanese character. */
static QRcode *encode(const uint8_t *text, size_t length)
{
	size_t ascii = 0;
	while (ascii < length && text[ascii] < 0x80)
		ascii++;
	QRinput *input = QRinput_new2(0, QR_ECLEVEL_M);
	QRcode *code = NULL;
	if (input && (ascii == length || QRinput_appendECIheader(input, ECI_UTF8) == 0) &&
	    QRinput_append(input, QR_MODE_8, (int)length, text) == 0)
		code = QRcode_encodeInput(input);
	QRinput_free(input);
	return code;
}

static bool draw_qr(struct task *task, struct error *error)
{
	QRcode *code = encode(task->input.bytes, task->input.size);
	if (!code)
		return error_set_errno(error, errno, "cannot make a QR code");
	bool painted = paint_code(task, code, error);
	QRcode_free(code);
	return painted;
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
