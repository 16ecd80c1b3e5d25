#include "daemon/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-id128.h>
#include <unistd.h>

/* The show's base folder, a NUL, and its text; then a NUL and its root, if it has one. */
#define SHOW_FILE "last-good"
#define SHOW_FILE_MAX_BYTES (2 * PATH_MAX + SHOW_MAX_BYTES)

struct path {
	char text[PATH_MAX];
};

static struct path path_of(const char *folder, const char *name, const char *suffix)
{
	struct path path;
	/* The empty path names nothing, so whatever uses it fails. */
	if (snprintf(path.text, sizeof(path.text), "%s/%s%s", folder, name, suffix) >= PATH_MAX)
		path.text[0] = '\0';
	return path;
}

bool state_make_folder(const char *folder, struct error *error)
{
	struct path path = path_of(folder, "", "");
	for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path.text, 0755) != 0 && errno != EEXIST)
			return error_set_errno(error, errno, "cannot create %s", path.text);
		*slash = '/';
	}
	return true;
}

/* Terminated by an extra NUL. */
static char *read_whole(const char *folder, const char *name, size_t *length, struct error *error)
{
	struct path path = path_of(folder, name, "");
	FILE *file = fopen(path.text, "re");
	if (!file) {
		error_set_errno(error, errno, "cannot open %s", path.text);
		return NULL;
	}
	char *bytes = allocate(SHOW_FILE_MAX_BYTES + 1, 1, error);
	*length = bytes ? fread(bytes, 1, SHOW_FILE_MAX_BYTES, file) : 0;
	fclose(file);
	return bytes;
}

static bool sync_folder(const char *folder)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return false;
	bool synced = fsync(fd) == 0;
	close(fd);
	return synced;
}

struct contents {
	const char *bytes;
	size_t length;
	bool durable; /* it must survive a power cut */
};

static bool write_contents(FILE *file, const struct contents *contents)
{
	return fwrite(contents->bytes, 1, contents->length, file) == contents->length &&
	       fflush(file) == 0 && (!contents->durable || fsync(fileno(file)) == 0);
}

static bool replace_file(const char *folder, const char *name, const struct contents *contents,
                         struct error *error)
{
	if (!state_make_folder(folder, error))
		return false;
	struct path path = path_of(folder, name, ""), draft = path_of(folder, name, ".new");
	FILE *file = fopen(draft.text, "we");
	if (!file)
		return error_set_errno(error, errno, "cannot write in %s", folder);
	bool written = write_contents(file, contents);
	if (fclose(file) == 0 && written && rename(draft.text, path.text) == 0 &&
	    (!contents->durable || sync_folder(folder)))
		return true;
	error_set_errno(error, errno, "cannot write %s", path.text);
	unlink(draft.text);
	return false;
}

bool state_save_show(const char *folder, const struct show *show, struct error *error)
{
	char *bytes;
	int size = show->root
	               ? asprintf(&bytes, "%s%c%s%c%s", show->base_folder, 0, show->text, 0, show->root)
	               : asprintf(&bytes, "%s%c%s", show->base_folder, 0, show->text);
	if (size < 0)
		return error_no_memory(error);
	size_t length;
	char *saved = read_whole(folder, SHOW_FILE, &length, error);
	bool done = (saved && length == (size_t)size && memcmp(saved, bytes, length) == 0) ||
	            replace_file(folder, SHOW_FILE,
	                         &(struct contents){bytes, (size_t)size, .durable = true}, error);
	free(saved);
	free(bytes);
	return done;
}

struct show *state_load_show(const char *folder, struct error *error)
{
	size_t length;
	char *saved = read_whole(folder, SHOW_FILE, &length, error);
	if (!saved)
		return NULL;
	struct path path = path_of(folder, SHOW_FILE, "");
	size_t head_length = strlen(saved) + 1;
	struct show *show = NULL;
	const char *text = saved + head_length;
	size_t text_end = head_length <= length ? head_length + strlen(text) : 0;
	struct show_options options = {.root = text_end < length ? saved + text_end + 1 : NULL};
	if (saved[0] == '/' && text_end > 0 && (!options.root || options.root[0] == '/'))
		show = show_parse(text, text_end - head_length, path.text, saved, &options, error);
	else
		error_set(error, "%s is damaged", path.text);
	free(saved);
	return show;
}

char *state_read_file(const char *folder, const char *name, struct error *error)
{
	size_t length;
	return read_whole(folder, name, &length, error);
}

bool state_write_file(const char *folder, const char *name, const char *text, struct error *error)
{
	return replace_file(folder, name, &(struct contents){text, strlen(text), .durable = true},
	                    error);
}

void state_remove_file(const char *folder, const char *name)
{
	if (unlink(path_of(folder, name, "").text) == 0)
		sync_folder(folder);
}

static void get_boot_id(char text[SD_ID128_STRING_MAX])
{
	sd_id128_t id = SD_ID128_NULL;
	sd_id128_get_boot(&id);
	sd_id128_to_string(id, text);
}

bool state_read_note(const char *folder, const char *name, int64_t *value)
{
	char boot_id[SD_ID128_STRING_MAX];
	get_boot_id(boot_id);
	struct error error;
	size_t length, id_length = strlen(boot_id);
	char *note = read_whole(folder, name, &length, &error);
	bool valid = note && strncmp(note, boot_id, id_length) == 0;
	if (valid)
		*value = strtoll(note + id_length, NULL, 10);
	free(note);
	return valid;
}

bool state_write_note(const char *folder, const char *name, int64_t value, struct error *error)
{
	char boot_id[SD_ID128_STRING_MAX], note[SD_ID128_STRING_MAX + 32];
	get_boot_id(boot_id);
	snprintf(note, sizeof(note), "%s %" PRId64 "\n", boot_id, value);
	return replace_file(folder, name, &(struct contents){note, strlen(note)}, error);
}
