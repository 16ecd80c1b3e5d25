#include "loaders/picture/svg.h"

#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* libxml2 takes no attribute of more than ten million bytes. */
#define USUAL_LIMIT_BYTES 9000000
#define START_BYTES 65536

/* The file may be compressed. */
static GString *read_text(int fd, size_t most)
{
	GString *text = g_string_new("");
	lseek(fd, 0, SEEK_SET);
	gzFile file = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "r");
	char buffer[4096];
	for (int got; file && text->len < most && (got = gzread(file, buffer, sizeof(buffer))) > 0;)
		g_string_append_len(text, buffer, got);
	gzclose(file);
	lseek(fd, 0, SEEK_SET);
	return text;
}

bool svg_is_in(int fd)
{
	g_autoptr(GString) text = read_text(fd, START_BYTES);
	return text->str[strspn(text->str, "\ufeff \t\r\n")] == '<' && strstr(text->str, "<svg") &&
	       !strcasestr(text->str, "<html");
}

/* Whether an element, of which `at` is in the first tag, has any text before `end`. */
static bool has_words(const char *at, const char *end)
{
	while ((at = memchr(at, '>', (size_t)(end - at)))) {
		at += 1 + strspn(at + 1, " \t\r\n");
		if (at >= end || *at != '<')
			return at < end;
	}
	return false;
}

/* Some programs follow such an element with plain text, for readers that cannot draw it. */
static bool loses_words_in(const char *text, const char *start_tag, const char *end_tag)
{
	for (const char *end; (text = strstr(text, start_tag)) && (end = strstr(text, end_tag));) {
		const char *next = end + strlen(end_tag) + strspn(end + strlen(end_tag), " \t\r\n");
		if (has_words(text, end) && !g_str_has_prefix(next, "<text") &&
		    !g_str_has_prefix(next, "<image"))
			return true;
		text = end;
	}
	return false;
}

static bool links_to_picture(const char *text)
{
	while ((text = strstr(text, "<image"))) {
		size_t length = strcspn(text, ">");
		const char *link = memmem(text, length, "href=", strlen("href="));
		if (link && link[5] && link[6] != '#' && !g_str_has_prefix(link + 6, "data:"))
			return true;
		text += length;
	}
	return false;
}

bool svg_inspect(struct task *task, int fd)
{
	g_autoptr(GString) text = read_text(fd, USUAL_LIMIT_BYTES);
	if (loses_words_in(text->str, "<foreignObject", "</foreignObject>"))
		task_warn(task, "the text that it holds as HTML (foreignObject) cannot be drawn; export it "
		                "with plain SVG text, or as PDF or PNG");
	if (loses_words_in(text->str, "<flowRoot", "</flowRoot>"))
		task_warn(task, "its flowed text cannot be drawn; convert that to plain text or to paths");
	if (links_to_picture(text->str))
		task_warn(task, "a picture that it links to is left out; embed that in the file");
	return text->len >= USUAL_LIMIT_BYTES;
}
