#include "fetch/headers.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/path.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool headers_add(struct curl_slist **list, const char *name, const char *value, struct error *error)
{
	if (!*value)
		return true;
	char *line;
	if (asprintf(&line, "%s: %s", name, value) < 0)
		return error_no_memory(error);
	struct curl_slist *longer = curl_slist_append(*list, line);
	free(line);
	if (longer)
		*list = longer;
	return longer || error_no_memory(error);
}

static char *trim(char *text)
{
	text += strspn(text, " \t");
	for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]);)
		text[--length] = '\0';
	return text;
}

static bool is_token(const char *name)
{
	for (const char *c = name; *c; c++) {
		if (!isalnum((uint8_t)*c) && !strchr("!#$%&'*+-.^_`|~", *c))
			return false;
	}
	return *name;
}

static bool add_lines(struct curl_slist **list, char *text, struct error *error)
{
	if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
		text += strlen(BYTE_ORDER_MARK);
	for (int number = 1; *text; number++) {
		char *line = text, *end = text + strcspn(text, "\r\n");
		text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
		*end = '\0';
		line = trim(line);
		if (!*line || strchr("#;", *line))
			continue;
		char *value = line;
		const char *name = trim(strsep(&value, ":"));
		if (!value || !is_token(name))
			return error_set(
				error, "line %d is not a header, such as 'Authorization: Bearer TOKEN'", number);
		if (!headers_add(list, name, trim(value), error))
			return false;
	}
	return true;
}

static bool read_text(const char *path, char text[HEADER_FILE_MAX_BYTES + 2], struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return error_set_unreadable(error, path, errno);
	struct stat status;
	bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
	ssize_t length = is_file ? read(fd, text, HEADER_FILE_MAX_BYTES + 1) : 0;
	int code = errno;
	close(fd);
	if (!is_file)
		return error_set(error, "is not a regular file");
	if (length < 0)
		return error_set_unreadable(error, path, code);
	if (length > HEADER_FILE_MAX_BYTES)
		return error_set(error, "is larger than %d KiB", HEADER_FILE_MAX_BYTES >> 10);
	text[length] = '\0';
	return strlen(text) == (size_t)length ||
	       error_set(error, "is not plain text; save it as UTF-8");
}

bool headers_add_file(struct curl_slist **list, const char *path, struct error *error)
{
	char text[HEADER_FILE_MAX_BYTES + 2] = "";
	return (read_text(path, text, error) && add_lines(list, text, error)) ||
	       error_prefix(error, "header-file %s", path);
}
