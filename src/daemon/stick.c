#include "daemon/stick.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "assets/scan.h"
#include "media/path.h"

/* What plays of a stick that holds other things too. */
#define SHOW_FOLDER "vitrine"

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void free_entries(struct dirent **entries, int count)
{
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);
}

static struct show *load_file(const char *root, const char *name,
                              const struct show_options *options, struct error *error)
{
	char path[PATH_MAX + NAME_MAX + 1];
	snprintf(path, sizeof(path), "%s/%s", root, name);
	struct stat status;
	if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
		return show_load(path, options, error);
	error_set(error, "%s is not a plain file", path);
	return NULL;
}

enum contents {
	CONTENTS_NOTHING,
	CONTENTS_PICTURES, /* and videos, and nothing else */
	CONTENTS_MIXED,
};

/* A stick of documents was not meant for the screen, and neither were the pictures among them. */
static enum contents look_through(const char *root)
{
	struct scan scan;
	_Atomic int64_t progress_ns;
	scan_run(&scan, root, root, false, &progress_ns);
	bool mixed = scan.other_count > 0 || *scan.problem.message;
	for (size_t i = 0; i < scan.files.count; i++)
		mixed |= path_names_document(scan.files.entries[i].path);
	bool empty = scan.files.count == 0;
	scan_finish(&scan);
	return mixed ? CONTENTS_MIXED : empty ? CONTENTS_NOTHING : CONTENTS_PICTURES;
}

static struct show *load_folder(const char *root, const char *folder,
                                const struct show_options *options, struct error *error)
{
	char text[64];
	int length = snprintf(text, sizeof(text), "[slide usb]\nimage = %.20s\n", folder);
	return show_parse(text, (size_t)length, root, root, options, error);
}

static struct show *load_root(const char *root, struct show *host, struct error *error)
{
	struct dirent **entries;
	int count = scandir(root, &entries, is_visible, alphasort);
	if (count < 0)
		return NULL;
	const char *config = NULL, *folder = NULL;
	for (int i = 0; i < count; i++) {
		if (strcasecmp(entries[i]->d_name, "vitrine.ini") == 0)
			config = entries[i]->d_name;
		else if (strcasecmp(entries[i]->d_name, SHOW_FOLDER) == 0)
			folder = entries[i]->d_name;
	}

	struct show_options options = {.confined = true, .host = host};
	enum contents contents = config ? CONTENTS_MIXED : look_through(root);
	struct show *show = NULL;
	if (config)
		show = load_file(root, config, &options, error);
	else if (contents == CONTENTS_PICTURES || folder)
		show = load_folder(root, contents == CONTENTS_PICTURES ? "." : folder, &options, error);
	else if (contents == CONTENTS_MIXED)
		error_set(error,
		          "%s holds more than pictures and videos; put what is to play in a folder named "
		          "'" SHOW_FOLDER "' at its top",
		          root);
	free_entries(entries, count);
	return show;
}

struct show *stick_load(const char *folder, struct show *host, struct error *error)
{
	*error = (struct error){0};
	struct dirent **entries;
	int count = scandir(folder, &entries, is_visible, alphasort);
	if (count < 0)
		return NULL;
	struct show *show = NULL;
	for (int i = 0; i < count && !show; i++) {
		char path[PATH_MAX], root[PATH_MAX];
		if (snprintf(path, sizeof(path), "%s/%s", folder, entries[i]->d_name) < PATH_MAX &&
		    realpath(path, root))
			show = load_root(root, host, error);
	}
	free_entries(entries, count);
	if (show)
		*error = (struct error){0};
	return show;
}
