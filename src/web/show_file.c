#include "web/show_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show/default_show.h"
#include "show/root.h"
#include "show/show.h"
#include "web/draft.h"

char *show_file_read(const struct site *site, size_t *length, struct error *error)
{
	char *text = file_read(AT_FDCWD, site->config, SHOW_MAX_BYTES, length, error);
	if (text || errno != ENOENT)
		return text;
	*length = default_show_file->length;
	if ((text = allocate(*length + 1, 1, error)))
		memcpy(text, default_show_file->text, *length);
	return text;
}

/* As far as this user may. The daemon reads the file by its group or as anyone. */
static void inherit_access(int fd, int folder, const char *name)
{
	struct stat old;
	if (fstatat(folder, name, &old, 0) != 0)
		return;
	if (fchown(fd, old.st_uid, old.st_gid) == 0 || fchown(fd, (uid_t)-1, old.st_gid) == 0 ||
	    (old.st_mode & S_IROTH))
		fchmod(fd, (old.st_mode & 0666) | S_IRUSR);
}

static bool write_note(const struct site *site, const char *file, int folder, const char *old_text,
                       const char *text, struct error *error)
{
	char name[PATH_MAX];
	root_note_path(basename(file), name);
	char *note = root_note_compose(file, site->media, old_text, text, error);
	bool done = note && file_replace(folder, name, 0644, note, strlen(note), error);
	free(note);
	return done;
}

bool show_file_write(const struct site *site, const char *old_text, const char *text,
                     struct error *error)
{
	char file[PATH_MAX], base_folder[PATH_MAX];
	if (!show_locate(site->config, file, base_folder, error))
		return false;
	int folder = open(base_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder < 0)
		return error_set_errno(error, errno, "cannot open %s", base_folder);

	struct draft draft;
	bool done = draft_open(&draft, folder, 0644, error);
	if (done)
		inherit_access(draft.fd, folder, basename(file));
	done = done && draft_write(&draft, text, strlen(text), error) &&
	       write_note(site, file, folder, old_text, text, error) &&
	       draft_commit(&draft, folder, basename(file), error);
	int cause = errno;
	draft_close(&draft);
	close(folder);
	if (!done)
		error_prefix(error, "%s", file);
	errno = cause;
	return done;
}
