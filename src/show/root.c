#include "show/root.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "media/path.h"

/* As a glob, a part that starts with a dot could match "..". */
static bool climbs(const char *path)
{
	for (const char *part = path; (part = strstr(part, "/.")); part++) {
		size_t plain = strcspn(part + 1, "/*?[{");
		if (plain <= 2 && strspn(part + 1, ".") == plain &&
		    (plain == 2 || (part[2] && part[2] != '/')))
			return true;
	}
	return false;
}

static const char *below(const char *path, const char *folder)
{
	return path + (strcmp(folder, "/") == 0 ? 0 : strlen(folder));
}

/* Goes by as much of the path as exists. */
static bool resolves_inside(const char *path, const char *root)
{
	char existing[PATH_MAX], real[PATH_MAX], *slash;
	snprintf(existing, sizeof(existing), "%s", path);
	while (!realpath(existing, real) && (slash = strrchr(existing, '/')))
		*slash = '\0';
	return !path_escapes(existing, root);
}

bool root_admits(const char *root, const char *base_folder, const char *path)
{
	if (path_is_under(path, root))
		return !climbs(below(path, root));
	if (strcmp(root, base_folder) == 0)
		return false;
	/* The way from the show to its root may lead up first, or through a link. */
	const char *rest = path_is_under(path, base_folder) ? below(path, base_folder) : path;
	while (strncmp(rest, "/../", 4) == 0)
		rest += 3;
	return !climbs(rest) && resolves_inside(path, root);
}

void root_note_path(const char *file, char note[PATH_MAX])
{
	const char *slash = strrchr(file, '/'), *name = slash ? slash + 1 : file;
	snprintf(note, PATH_MAX, "%.*s.%s.root", (int)(name - file), file, name);
}

bool root_note_read(const char *file, const char *text, char root[PATH_MAX])
{
	char path[PATH_MAX], digests[64], wanted[32];
	root_note_path(file, path);
	FILE *note = fopen(path, "re");
	if (!note)
		return false;
	snprintf(wanted, sizeof(wanted), "%016" PRIx64, digest_text(DIGEST_START, text));
	bool holds = fgets(digests, sizeof(digests), note) && strstr(digests, wanted) &&
	             fgets(root, PATH_MAX, note);
	fclose(note);
	if (holds)
		root[strcspn(root, "\n")] = '\0';
	return holds;
}

char *root_note_compose(const char *file, const char *root, const char *old_text,
                        const char *new_text, struct error *error)
{
	char old_root[PATH_MAX], *note;
	const char *other = root_note_read(file, old_text, old_root) ? old_text : new_text;
	if (asprintf(&note, "%016" PRIx64 " %016" PRIx64 "\n%s\n", digest_text(DIGEST_START, new_text),
	             digest_text(DIGEST_START, other), root) >= 0)
		return note;
	error_no_memory(error);
	return NULL;
}
