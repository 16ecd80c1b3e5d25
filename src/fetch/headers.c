#include "fetch/headers.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/encoding.h"
#include "media/path.h"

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

static char *read_text(const char *path, struct error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0) {
		error_set_unreadable(error, path, errno);
		return NULL;
	}
	struct stat status;
	char bytes[HEADER_FILE_MAX_BYTES + 1], *text = NULL;
	ssize_t size;
	if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
		error_set(error, "is not a regular file");
	else if ((size = read(fd, bytes, sizeof(bytes))) < 0)
		error_set_unreadable(error, path, errno);
	else if (size > HEADER_FILE_MAX_BYTES)
		error_set(error, "is larger than %d KiB", HEADER_FILE_MAX_BYTES >> 10);
	else if (!(text = text_decode(bytes, (size_t)size, "UTF-8", error)))
		error_set(error, "is not plain text; save it as UTF-8");
	close(fd);
	return text;
}

bool headers_add_file(struct curl_slist **list, const char *path, struct error *error)
{
	char *text = read_text(path, error);
	bool added = text && add_lines(list, text, error);
	free(text);
	return added || error_prefix(error, "header-file %s", path);
}
