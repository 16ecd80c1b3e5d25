#include "support/test.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void test_fail(const char *file, int line, const char *format, ...)
{
	char message[2048];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);

	/* As a TAP comment, which keeps it beside its case. */
	for (char *part = strtok(message, "\n"); part; part = strtok(NULL, "\n"))
		print_message("# %s\n", part);
	_fail(file, line);
	abort();
}

const char *corpus_path(const char *name)
{
	static char path[PATH_MAX];
	const char *corpus = getenv("VITRINE_CORPUS");
	snprintf(path, sizeof(path), "%s/%s", corpus ? corpus : "", name);
	if (!corpus || access(path, R_OK) != 0) {
		print_message("# %s is not under VITRINE_CORPUS\n", name);
		skip();
	}
	return path;
}
