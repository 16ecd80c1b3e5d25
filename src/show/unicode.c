#include "show/unicode.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "show/show.h"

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

bool is_utf8(const char *text)
{
	locale_t before = use_utf8();
	mbstate_t state = {0};
	bool valid = true;
	/* The C library also decodes numbers that lie beyond Unicode. */
	for (wchar_t code = 0; valid && text;)
		valid = mbsrtowcs(&code, &text, 1, &state) != (size_t)-1 && code <= 0x10ffff;
	uselocale(before);
	return valid;
}

int names_compare(const char *a, const char *b)
{
	wchar_t wide_a[SHOW_MAX_NAME_BYTES + 2] = L"", wide_b[SHOW_MAX_NAME_BYTES + 2] = L"";
	locale_t before = use_utf8();
	bool valid = mbstowcs(wide_a, a, SHOW_MAX_NAME_BYTES + 1) != (size_t)-1 &&
	             mbstowcs(wide_b, b, SHOW_MAX_NAME_BYTES + 1) != (size_t)-1;
	int order = valid ? wcscasecmp(wide_a, wide_b) : strcmp(a, b);
	uselocale(before);
	return order;
}
