#include "media/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

/* As with the euro sign, which is one byte in windows-1252. */
#define MOST_GROWTH 3

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
	return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

static bool convert(char *text, const char *bytes, size_t size, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)converter == -1)
		return false;
	char *in = (char *)bytes, *out = text;
	size_t room = MOST_GROWTH * size;
	/* Some encodings hold a letter back, in case an accent follows. */
	bool whole = iconv(converter, &in, &size, &out, &room) != (size_t)-1 &&
	             iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
	iconv_close(converter);
	return whole && strlen(text) == (size_t)(out - text) && is_utf8(text);
}

char *text_decode(const char *bytes, size_t size, const char *encoding, struct error *error)
{
	size_t mark = starts_with(bytes, size, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
	if (starts_with(bytes, size, "\xff\xfe") || starts_with(bytes, size, "\xfe\xff"))
		encoding = "UTF-16";
	else if (mark > 0 || strcasecmp(encoding, "UTF-8") == 0)
		encoding = "UTF-8";

	char *text = allocate(size + 1, MOST_GROWTH, error);
	if (!text || convert(text, bytes + mark, size - mark, encoding))
		return text;
	free(text);
	error_set(
		error,
		"is not %.40s text; save it as UTF-8 (in Excel, \"CSV UTF-8\"), or name its encoding, "
		"as in 'encoding = windows-1252'",
		encoding);
	return NULL;
}
