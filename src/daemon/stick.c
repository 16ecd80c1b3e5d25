#include "daemon/stick.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "assets/catalog.h"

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

static bool has_pictures(const char *root, struct error *error)
{
	struct assets *assets = assets_create(&(struct assets_options){0}, error);
	if (!assets)
		return false;
	struct catalog *catalog = catalog_create(assets, root, root, error);
	const struct listing *listing = catalog ? catalog_listing(catalog, true) : NULL;
	bool found = listing && listing->count > 0;
	listing_unref(listing);
	if (catalog)
		catalog_destroy(catalog);
	assets_destroy(assets);
	return found;
}

static struct show *load_root(const char *root, struct show *host, struct error *error)
{
	struct dirent **entries;
	int count = scandir(root, &entries, is_visible, alphasort);
	if (count < 0)
		return NULL;
	const char *config = NULL;
	for (int i = 0; i < count; i++) {
		if (strcasecmp(entries[i]->d_name, "vitrine.ini") == 0)
			config = entries[i]->d_name;
	}

	static const char pictures[] = "[slide usb]\nimage = .\n";
	struct show_options options = {.confined = true, .host = host};
	struct show *show = NULL;
	if (config)
		show = load_file(root, config, &options, error);
	else if (has_pictures(root, error))
		show = show_parse(pictures, strlen(pictures), root, root, &options, error);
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
