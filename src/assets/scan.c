#include "assets/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/listing.h"
#include "media/address.h"
#include "media/file_names.h"
#include "media/path.h"

#define MAX_DEPTH 32

static int compare_entries(const void *a, const void *b)
{
	return natural_compare(((const struct scan_entry *)a)->path,
	                       ((const struct scan_entry *)b)->path);
}

struct walk {
	struct scan *scan;
	const char *root;
	_Atomic int64_t *progress_ns;
	void *visited; /* a tree of the folders' stamps, which are in the scan's arena */
	bool stopped;
	int depth;
	bool for_music;
	char path[PATH_MAX];
};

static bool is_listable(const struct walk *walk, const char *path)
{
	if (walk->for_music)
		return path_names_music(path);
	return path_names_picture(path) || path_names_document(path) || path_names_video(path);
}

/* Keeps the first. Subfolders are named; the path that was asked for goes without saying. */
static void note_problem(struct walk *walk, const struct error *cause)
{
	if (*walk->scan->problem.message)
		return;
	walk->scan->problem = *cause;
	if (walk->depth > 0)
		error_prefix(&walk->scan->problem, "%s", walk->path);
}

static void note_unreadable(struct walk *walk, int code)
{
	struct error error;
	error_set_unreadable(&error, walk->path, code);
	note_problem(walk, &error);
}

static bool make_room(struct scan_list *list, struct error *error)
{
	if (list->count == LISTING_MAX_ITEMS)
		return error_set(error, "holds more than the limit of %d files or folders",
		                 LISTING_MAX_ITEMS);
	if (list->count < list->capacity)
		return true;
	size_t capacity = list->capacity * 2 + 16;
	struct scan_entry *entries = reallocarray(list->entries, capacity, sizeof(*entries));
	if (!entries)
		return error_no_memory(error);
	list->entries = entries;
	list->capacity = capacity;
	return true;
}

static void add_entry(struct walk *walk, struct scan_list *list, const struct stamp *stamp)
{
	struct scan *scan = walk->scan;
	const char *path = NULL;
	if (make_room(list, &scan->problem))
		path = arena_copy_text(&scan->arena, walk->path, strlen(walk->path), &scan->problem);
	if (path)
		list->entries[list->count++] = (struct scan_entry){path, *stamp};
	else
		walk->stopped = true;
}

static void note_other(struct walk *walk)
{
	struct scan *scan = walk->scan;
	scan->other_count++;
	/* Covers and lists lie beside most music, and nobody expects to hear them. */
	if (!walk->for_music && name_remedy(walk->path) && scan->unplayable.count < LISTING_MAX_ITEMS)
		add_entry(walk, &scan->unplayable, &(struct stamp){0});
}

static int compare_identities(const void *first, const void *second)
{
	const struct stamp *a = first, *b = second;
	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	return (a->inode > b->inode) - (a->inode < b->inode);
}

/* Links may lead to a folder more than once, and in circles. */
static bool is_first_visit(struct walk *walk, const struct stamp *folder)
{
	struct scan *scan = walk->scan;
	struct stamp *kept = arena_allocate(&scan->arena, 1, sizeof(*kept), &scan->problem);
	if (kept)
		*kept = *folder;
	struct stamp **found = kept ? tsearch(kept, &walk->visited, compare_identities) : NULL;
	if (found)
		return *found == kept;
	walk->stopped = true;
	return error_no_memory(&scan->problem);
}

/* Returns the length to cut the path back to, or 0 if there is no room. */
static size_t descend(struct walk *walk, const char *name, size_t name_length)
{
	size_t length = strlen(walk->path);
	if (length + name_length + 2 > sizeof(walk->path))
		return 0;
	snprintf(walk->path + length, sizeof(walk->path) - length, "%s%.*s", length > 1 ? "/" : "",
	         (int)name_length, name);
	return length;
}

static void visit(struct walk *walk, const char *rest);

/* Visits the entries of the folder that match `glob`. */
static void visit_entries(struct walk *walk, const char *glob, const char *rest)
{
	DIR *folder = opendir(walk->path);
	if (!folder) {
		note_unreadable(walk, errno);
		return;
	}
	walk->depth++;
	for (const struct dirent *entry; !walk->stopped && (entry = readdir(folder));) {
		const char *name = entry->d_name;
		*walk->progress_ns = monotonic_ns();
		if (name_is_litter(name) || fnmatch(glob, name, FNM_CASEFOLD) != 0)
			continue;
		size_t length = descend(walk, name, strlen(name));
		if (length == 0)
			continue;
		if (entry->d_type != DT_REG || is_listable(walk, name))
			visit(walk, rest);
		else if (!*rest)
			note_other(walk);
		walk->path[length] = '\0';
	}
	walk->depth--;
	closedir(folder);
}

/* Follows the pattern up to its next wildcard. A name that exists is never taken for a glob. */
static const char *follow_plain_names(struct walk *walk, const char *rest)
{
	while (*(rest += strspn(rest, "/"))) {
		size_t name_length = strcspn(rest, "/");
		size_t length = descend(walk, rest, name_length);
		if (length == 0)
			break;
		if (strcspn(rest, "*?[") < name_length && stamp_of(walk->path).error) {
			walk->path[length] = '\0';
			break;
		}
		rest += name_length;
	}
	return rest;
}

static void visit_file(struct walk *walk, const struct stamp *stamp)
{
	bool named = walk->depth == 0;
	if (!named && !(S_ISREG(stamp->mode) && is_listable(walk, walk->path))) {
		note_other(walk);
		return;
	}
	add_entry(walk, &walk->scan->files, stamp);
	if (named || path_names_document(walk->path))
		add_entry(walk, &walk->scan->landmarks, stamp);
}

/* `rest` is what remains of the pattern. This may lengthen the path. */
static void visit(struct walk *walk, const char *rest)
{
	rest = follow_plain_names(walk, rest);
	struct stamp stamp = stamp_of(walk->path);
	struct error error;
	if (stamp.error || path_escapes(walk->path, walk->root)) {
		if (!stamp.error) {
			error_set(&error, "lies outside %s", walk->root);
			note_problem(walk, &error);
		} else if (walk->depth == 0 || (stamp.error != ENOENT && stamp.error != ENOTDIR)) {
			note_unreadable(walk, stamp.error);
		}
		add_entry(walk, &walk->scan->landmarks, &stamp);
	} else if (!S_ISDIR(stamp.mode)) {
		if (!*rest)
			visit_file(walk, &stamp);
	} else if (walk->depth < MAX_DEPTH && is_first_visit(walk, &stamp)) {
		add_entry(walk, &walk->scan->landmarks, &stamp);
		char glob[NAME_MAX + 1] = "*";
		size_t glob_length = strcspn(rest, "/");
		if (glob_length > 0)
			snprintf(glob, sizeof(glob), "%.*s", (int)glob_length, rest);
		visit_entries(walk, glob, rest + glob_length);
	}
}

static int compare_stems(const void *first, const void *second)
{
	char stems[2][PATH_MAX];
	for (int i = 0; i < 2; i++) {
		const char *path = ((const struct scan_entry *)(i ? second : first))->path;
		snprintf(stems[i], PATH_MAX, "%.*s", (int)(strchrnul(basename(path), '.') - path), path);
	}
	return natural_compare(stems[0], stems[1]);
}

/* A camera may save each photo twice, and then nothing is missing. */
static void sift_unplayable(struct scan *scan)
{
	struct scan_list *list = &scan->unplayable, *files = &scan->files;
	size_t kept = 0;
	if (list->count > 0)
		qsort(list->entries, list->count, sizeof(*list->entries), compare_entries);
	for (size_t i = 0; i < list->count && kept < SCAN_MAX_UNPLAYABLE; i++) {
		if (!name_is_camera_raw(list->entries[i].path) || files->count == 0 ||
		    !bsearch(&list->entries[i], files->entries, files->count, sizeof(*files->entries),
		             compare_stems))
			list->entries[kept++] = list->entries[i];
	}
	list->count = kept;
}

static void leave_to_arena(void *stamp UNUSED)
{
}

void scan_run(struct scan *scan, const char *pattern, const char *root, bool for_music,
              _Atomic int64_t *progress_ns)
{
	*scan = (struct scan){0};
	*progress_ns = monotonic_ns();
	struct walk walk = {scan, root, progress_ns, .for_music = for_music, .path = "/"};
	visit(&walk, pattern);
	tdestroy(walk.visited, leave_to_arena);
	if (scan->files.count > 0)
		qsort(scan->files.entries, scan->files.count, sizeof(struct scan_entry), compare_entries);
	sift_unplayable(scan);
}

void scan_run_on_file(struct scan *scan, const char *path, _Atomic int64_t *progress_ns)
{
	*scan = (struct scan){0};
	*progress_ns = monotonic_ns();
	struct walk walk = {scan};
	snprintf(walk.path, sizeof(walk.path), "%s", path);
	struct stamp stamp = stamp_of(path);
	/* An address is listed even without a copy, so that its load can say why there is none. */
	if (stamp.error && !path_is_address(path)) {
		note_unreadable(&walk, stamp.error);
		add_entry(&walk, &scan->landmarks, &stamp);
	} else {
		visit_file(&walk, &stamp);
	}
}

void scan_finish(struct scan *scan)
{
	free(scan->files.entries);
	free(scan->unplayable.entries);
	free(scan->landmarks.entries);
	arena_finish(&scan->arena);
}
