#include "loaders/model/precheck.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/mesh.h"

#define BLANKS " \t\r\n"
#define STL_HEADER_BYTES 84
#define STL_TRIANGLE_BYTES 50

struct findings {
	uint64_t triangles;
	bool needs_mending;
};

bool refuse_triangle_count(uint64_t count, struct error *error)
{
	return count > MESH_MAX_TRIANGLES &&
	       !error_set(error, "it has more than the limit of %d triangles", MESH_MAX_TRIANGLES);
}

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

static bool count_binary_stl(FILE *file, struct findings *findings)
{
	struct stat status;
	uint32_t count;
	if (fstat(fileno(file), &status) != 0 ||
	    pread(fileno(file), &count, sizeof(count), STL_HEADER_BYTES - sizeof(count)) !=
	        sizeof(count) ||
	    status.st_size != STL_HEADER_BYTES + (int64_t)le32toh(count) * STL_TRIANGLE_BYTES)
		return false;
	findings->triangles = le32toh(count);
	return true;
}

/* Whether a number such as .5 or -.5 starts at the point. */
static bool lacks_zero(const char *line, const char *point)
{
	return line[0] == 'v' && *point == '.' && strchr(" \t+-", point[-1]) &&
	       isdigit((unsigned char)point[1]);
}

static void scan_obj_line(const char *line, struct findings *findings)
{
	if (line[0] == 'f' && isblank((unsigned char)line[1])) {
		int words = 0;
		for (const char *at = line; *at && *at != '#'; at += strspn(at, BLANKS), words++)
			at += strcspn(at, BLANKS);
		findings->triangles += max_int(words - 3, 0);
	}
	for (const char *point = line; line[0] == 'v' && (point = strchr(point + 1, '.'));)
		findings->needs_mending |= lacks_zero(line, point);
}

static void scan_text(FILE *file, enum format format, struct findings *findings)
{
	char *buffer = NULL;
	size_t size = 0;
	while (findings->triangles <= MESH_MAX_TRIANGLES && getline(&buffer, &size, file) > 0) {
		const char *line = buffer + strspn(buffer, " \t");
		findings->needs_mending |= starts_with(line, BYTE_ORDER_MARK);
		if (format == FORMAT_OBJ) {
			findings->needs_mending |= line != buffer && isalpha((unsigned char)*line);
			scan_obj_line(line, findings);
		} else if (format == FORMAT_STL) {
			findings->triangles += starts_with(line, "endfacet");
		} else if (starts_with(line, "element face ")) {
			findings->triangles = strtoull(line + strlen("element face "), NULL, 10);
		} else if (starts_with(line, "end_header")) {
			break;
		}
	}
	free(buffer);
}

static void copy_mended(FILE *out, FILE *in, enum format format)
{
	char *buffer = NULL;
	size_t size = 0;
	ssize_t length;
	for (bool first = true; (length = getline(&buffer, &size, in)) > 0; first = false) {
		const char *line = buffer;
		if (first && starts_with(line, BYTE_ORDER_MARK))
			line += strlen(BYTE_ORDER_MARK);
		if (format == FORMAT_OBJ)
			line += strspn(line, " \t");
		for (const char *at = line; at < buffer + length; at++) {
			if (format == FORMAT_OBJ && lacks_zero(line, at))
				putc_unlocked('0', out);
			putc_unlocked(*at, out);
		}
	}
	free(buffer);
}

static bool mend(FILE **file, enum format format, struct error *error)
{
	int fd = memfd_create("model", MFD_CLOEXEC);
	FILE *copy = fd < 0 ? NULL : fdopen(fd, "w+");
	if (!copy) {
		error_set_errno(error, errno, "cannot make a working copy");
		if (fd >= 0)
			close(fd);
		return false;
	}
	copy_mended(copy, *file, format);
	bool copied = !ferror(*file) && fflush(copy) == 0;
	int cause = errno;
	fclose(*file);
	*file = copy;
	return (copied && fseeko(copy, 0, SEEK_SET) == 0) ||
	       error_set_errno(error, cause, "cannot make a working copy");
}

bool precheck(FILE **file, enum format format, struct error *error)
{
	struct findings findings = {0};
	if (format == FORMAT_OBJ || format == FORMAT_PLY ||
	    (format == FORMAT_STL && !count_binary_stl(*file, &findings)))
		scan_text(*file, format, &findings);
	if (ferror(*file) || fseeko(*file, 0, SEEK_SET) != 0)
		return error_set_errno(error, errno, "cannot read it");
	return !refuse_triangle_count(findings.triangles, error) &&
	       (!findings.needs_mending || mend(file, format, error));
}
