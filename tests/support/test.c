#include "support/test.h"

#include <ftw.h>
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

static char scratch_folder[] = "/tmp/vitrine-test-XXXXXX";

int enter_scratch_folder(void **state UNUSED)
{
	return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int kind UNUSED,
                        struct FTW *walk UNUSED)
{
	return remove(path);
}

int leave_scratch_folder(void **state UNUSED)
{
	return chdir("/") || nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "we");
	require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void write_text(const char *path, const char *text)
{
	write_bytes(path, text, strlen(text));
}

void write_json(const char *path, char *json)
{
	for (char *quote = json; (quote = strchr(quote, '\''));)
		*quote = '"';
	write_text(path, json);
}
