#include "base/unicode.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define LAST_CODE 0x10ffff
#define FIRST_ACCENTED 0xe0

static locale_t utf8;

static void open_locale(void)
{
	utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Returns the thread's locale, to go back to. */
static locale_t use_utf8(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, open_locale);
	return uselocale(utf8);
}

/* Passes over one character. A byte that starts none comes out as a number beyond Unicode. */
static uint32_t take_code(const char **text)
{
	uint8_t first = (uint8_t) * *text;
	wchar_t code = first;
	size_t length = first < 0x80 ? 1 : mbrtowc(&code, *text, MB_LEN_MAX, &(mbstate_t){0});
	bool valid = length <= MB_LEN_MAX;
	*text += valid ? length : 1;
	return valid ? (uint32_t)code : LAST_CODE + (uint32_t)first;
}

static uint32_t take_lower(const char **text)
{
	return towlower(take_code(text));
}

bool is_utf8(const char *text)
{
	locale_t before = use_utf8();
	bool valid = true;
	/* The C library also decodes numbers that lie beyond Unicode. */
	while (valid && *text)
		valid = take_code(&text) <= LAST_CODE;
	uselocale(before);
	return valid;
}

/* Passes over what both start with. */
static void skip_shared(const char **a, const char **b)
{
	for (const char *in_a = *a, *in_b = *b;
	     *in_a && *in_b && take_lower(&in_a) == take_lower(&in_b);) {
		*a = in_a;
		*b = in_b;
	}
}

int names_compare(const char *a, const char *b)
{
	locale_t before = use_utf8();
	skip_shared(&a, &b);
	int order = (int)take_lower(&a) - (int)take_lower(&b);
	uselocale(before);
	return order;
}

bool text_contains(const char *text, const char *part)
{
	locale_t before = use_utf8();
	bool found = !*part;
	for (; *text && !found; take_code(&text)) {
		const char *in_text = text, *in_part = part;
		skip_shared(&in_text, &in_part);
		found = !*in_part;
	}
	uselocale(before);
	return found;
}

static uint32_t without_accent(uint32_t lower)
{
	/* From U+00E0 to U+017F, 32 to a line. */
	static const char plain[] = "aaaaaaaceeeeiiiidnooooo/ouuuuyty"
								"aaaaaaccccccccddddeeeeeeeeeegggg"
								"gggghhhhiiiiiiiiiiiijjkkklllllll"
								"lllnnnnnnnnnoooooooorrrrrrssssss"
								"ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
	uint32_t index = lower - FIRST_ACCENTED;
	return index < sizeof(plain) - 1 ? (uint32_t)plain[index] : lower;
}

void text_fold(char *out, const char *text)
{
	locale_t before = use_utf8();
	while (*text) {
		uint32_t code = without_accent(take_lower(&text));
		if (code < 0x80) {
			*out++ = (char)code;
		} else if (code <= LAST_CODE) {
			size_t length = wcrtomb(out, (wchar_t)code, &(mbstate_t){0});
			out += length <= MB_LEN_MAX ? length : 0;
		}
	}
	*out = '\0';
	uselocale(before);
}

size_t text_length_within(const char *text, size_t most_bytes)
{
	size_t length = strnlen(text, most_bytes);
	while (length > 0 && ((uint8_t)text[length] & 0xc0) == 0x80)
		length--;
	return length;
}
