#include "loaders/text/qr.h"

#include <errno.h>
#include <qrencode.h>

#include "media/text.h"
#include "pixel/color.h"

#define ECI_UTF8 26
#define QR_QUIET_MODULES 4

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

bool draw_qr(struct task *task, struct error *error)
{
	QRcode *code = encode(task->input.bytes, task->input.size);
	if (!code)
		return error_set_errno(error, errno, "cannot make a QR code");
	bool painted = paint_code(task, code, error);
	QRcode_free(code);
	return painted;
}
