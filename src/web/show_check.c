#include "web/show_check.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/control.h"
#include "media/address.h"
#include "media/path.h"
#include "show/document.h"
#include "show/root.h"

#define NAME "show"

static void add_problem(json_t *problems, int line, bool is_error, const char *message)
{
	json_array_append_new(problems,
	                      json_pack("{so ss so}", "line", line ? json_integer(line) : json_null(),
	                                "severity", is_error ? "error" : "warning", "message",
	                                control_text(message)));
}

static void add_error(void *problems, UNUSED const char *file, int line, const char *cause)
{
	add_problem(problems, line, true, cause);
}

/* A missing file only costs its slide, and may be the next thing that is uploaded. */
static bool check_file(const struct show *show, const char *path, int line, json_t *problems)
{
	struct error error;
	bool exists = access(path, F_OK) == 0;
	if (exists && path_escapes(path, show->root)) {
		error_set(&error, "%s is a link that leads out of %s", path, show->root);
		add_problem(problems, line, true, error.message);
		return false;
	}
	if (!exists && *path == '/' && !strpbrk(path, "*?[{")) {
		error_set(&error, "there is no %s", path);
		add_problem(problems, line, false, error.message);
	}
	return true;
}

static bool is_sent_already(const struct site *site, const struct address *address)
{
	struct show *saved = show_load(site->config, NULL, &(struct error){0});
	bool found = false;
	for (const struct address *each = saved ? saved->addresses : NULL; each; each = each->next)
		found |= each->settings.header_file && strcmp(each->url, address->url) == 0 &&
		         strcmp(each->settings.header_file, address->settings.header_file) == 0;
	show_unref(saved);
	return found;
}

/*
 * Whoever chooses where a header file goes can read it, so the page may only leave that as it is.
 */
static bool check_header_file(const struct site *site, const struct show *show,
                              const struct address *address, json_t *problems)
{
	const char *path = address->settings.header_file;
	if (root_admits(show->root, show->base_folder, path))
		return check_file(show, path, 0, problems);
	if (is_sent_already(site, address))
		return true;
	struct error error;
	error_set(&error,
	          "header-file: %.300s is not inside %.300s, so this page cannot send it to a new "
	          "address; make that change in the file on the sign",
	          path, show->root);
	add_problem(problems, 0, true, error.message);
	return false;
}

static bool check_files(const struct site *site, const struct show *show, json_t *problems)
{
	bool allowed = true;
	for (const struct path_mention *use = show->files; use; use = use->next)
		allowed &= check_file(show, use->path, use->line, problems);
	for (const struct address *each = show->addresses; each; each = each->next) {
		if (each->settings.header_file)
			allowed &= check_header_file(site, show, each, problems);
	}
	return allowed;
}

struct show *show_check(const struct site *site, const char *text, size_t length, json_t *problems)
{
	char file[PATH_MAX], folder[PATH_MAX];
	struct error error;
	if (!show_locate(site->config, file, folder, &error)) {
		add_problem(problems, 0, true, error.message);
		return NULL;
	}
	struct show_options options = {.root = site->media, .report = add_error, .context = problems};
	struct show *show = show_parse(text, length, NAME, folder, &options, &error);
	if (!show || !check_files(site, show, problems)) {
		show_unref(show);
		return NULL;
	}
	for (const struct problem *each = show->warnings; each; each = each->next)
		add_problem(problems, each->line, false, each->cause);
	return show;
}

static json_t *outline_section(const struct document_section *section)
{
	json_t *entries = json_array();
	for (const struct entry *entry = section->entries; entry; entry = entry->next)
		json_array_append_new(entries,
		                      json_pack("{ss ss ss si}", "key", entry->key, "value", entry->value,
		                                "rest", entry->line_rest, "line", entry->line));
	return json_pack("{ss ss si so}", "word", section->word, "name", section->name, "line",
	                 section->line, "entries", entries);
}

json_t *show_outline(const char *text, size_t length)
{
	struct arena arena = {0};
	struct document document;
	document_parse(&document, text, length, &(struct problems){&arena});
	json_t *sections = json_array();
	for (const struct document_section *each = document.sections; each; each = each->next)
		json_array_append_new(sections, outline_section(each));
	arena_finish(&arena);
	return sections;
}
