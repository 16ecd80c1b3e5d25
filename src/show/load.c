/* The ways of coming by a show. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/unicode.h"
#include "show/default_show.h"
#include "show/reader.h"
#include "show/root.h"

/* Then the picture lies beside the data's file, and is held to the root when it is opened. */
static bool is_image_named_by_field(const struct reader *reader)
{
	const struct entry *image = entries_find(reader->section->entries, "image");
	return image && image->line == reader->line &&
	       image->value[strcspn(image->value, "{/\\")] == '{';
}

static bool use_path(struct key_context *context, const char *path, struct error *error)
{
	struct reader *reader = reader_of(context);
	const char *root = reader->show->root;
	if (!root || root_admits(root, context->base_folder, path) || is_image_named_by_field(reader))
		return reader_mention_path(reader, path, error);
	if (reader->show->confined)
		return error_set(error, "this show may only name files inside its own folder");
	return error_set(error, "this show may only name files inside %s: start the path with that",
	                 root);
}

void show_print_problem(UNUSED void *context, const char *file, int line, const char *cause)
{
	struct error text;
	if (line > 0)
		error_set(&text, "%s:%d: %s", file, line, cause);
	else
		error_set(&text, "%s", cause);
	blank_control_characters(text.message);
	fprintf(stderr, "%s\n", text.message);
}

static void report_problems(const struct problems *problems, const char *name,
                            const struct show_options *options, struct error *error)
{
	const struct problem *first = problems->first;
	for (const struct problem *each = first; each && options->report; each = each->next) {
		error_set(error, "%s%s", each->cause,
		          !each->next && problems_full(problems) ? " (too many problems to go on)" : "");
		options->report(options->context, name, each->line, error->message);
	}
	if (!first)
		error_no_memory(error);
	else if (problems->count == 1)
		error_set(error, "%s:%d: %s", name, first->line, first->cause);
	else
		error_set(error, "%s:%d: %s (and %d more)", name, first->line, first->cause,
		          problems->count - 1);
}

static struct show *create_show(const char *text, size_t length, const char *name,
                                const char *base_folder, const char *root, struct error *error)
{
	struct show *show = allocate(1, sizeof(*show), error);
	if (!show)
		return NULL;
	atomic_init(&show->references, 1);
	size_t folder_length = strlen(base_folder);
	while (folder_length > 1 && base_folder[folder_length - 1] == '/')
		folder_length--;
	show->name = arena_copy_text(&show->arena, name, strlen(name), error);
	show->base_folder = arena_copy_text(&show->arena, base_folder, folder_length, error);
	show->text = arena_copy_text(&show->arena, text, length, error);
	show->text_length = length;
	show->root = root ? arena_copy_text(&show->arena, root, strlen(root), error) : NULL;
	if (show->name && show->base_folder && show->text && (show->root || !root))
		return show;
	show_unref(show);
	return NULL;
}

static void note_caption(struct slide *slide)
{
	slide->source.look.caption = slide->caption.class ? &slide->caption : NULL;
	/* A source that makes room for its caption leaves that on the bare background. */
	if (slide->source.class && slide->source.class->caption_room)
		slide->caption.look.ground = slide->source.look.background;
}

/* The show is still being made here, though its lists already hand it out as constant. */
static void link_captions_and_backdrops(struct show *show)
{
	for (size_t i = 0; i < show->slides.count; i++) {
		struct slide *slide = (struct slide *)show->slides.items[i];
		note_caption(slide);
		for (size_t k = 0; k < slide->layers.count; k++) {
			struct slide *content = (struct slide *)&slide->layers.items[k]->content;
			note_caption(content);
			if (!content->source.look.backdrop)
				content->source.look.backdrop = &slide->source;
		}
	}
}

struct show *show_parse(const char *text, size_t length, const char *name, const char *base_folder,
                        const struct show_options *options, struct error *error)
{
	static const struct show_options no_options;
	options = options ? options : &no_options;
	struct show *show = create_show(text, length, name, base_folder, options->root, error);
	if (!show) {
		if (options->report)
			options->report(options->context, name, 0, error->message);
		return NULL;
	}

	show->confined = options->confined;
	if (show->confined)
		show->root = show->base_folder;
	show->host = options->host ? show_ref(options->host) : NULL;
	struct arena scratch = {0};
	struct reader reader = {
		.context = {&show->arena, show->base_folder, .link = references_link, .use_path = use_path,
	                .use_address = addresses_use},
		.show = show,
		.problems = {&scratch},
		.warnings = {&show->arena},
		.line = 1,
	};
	struct document document;
	if (length > SHOW_MAX_BYTES)
		problems_add(&reader.problems, 1, "the file is larger than %d MiB", SHOW_MAX_BYTES >> 20);
	else if (document_parse(&document, text, length, &reader.problems))
		reader_read(&reader, &document);
	if (reader.problems.count == 0) {
		data_complete_fields(&reader);
		palettes_share(&reader);
		link_captions_and_backdrops(show);
	}

	show->warnings = reader.warnings.first;
	if (reader.problems.count > 0) {
		report_problems(&reader.problems, name, options, error);
		show_unref(show);
		show = NULL;
	}
	arena_finish(&scratch);
	return show;
}

/* Reads one byte more than a show may have, if there is that much. */
static bool read_file(const char *path, char *text, size_t *length, struct error *error)
{
	FILE *file = fopen(path, "re");
	if (!file)
		return error_set_errno(error, errno, "%s", path);
	*length = fread(text, 1, SHOW_MAX_BYTES + 1, file);
	bool failed = ferror(file);
	if (failed)
		error_set_errno(error, errno, "%s", path);
	fclose(file);
	return !failed;
}

/* Links stay unresolved, so that paths follow a folder that is swapped for another. */
static bool find_folder(const char *path, char folder[PATH_MAX], struct error *error)
{
	char here[PATH_MAX] = "";
	if (path[0] != '/' && !getcwd(here, sizeof(here)))
		return error_set_errno(error, errno, "cannot find the current folder");
	if (strncmp(path, "./", 2) == 0)
		path += 2;
	const char *slash = path[0] == '/' || strcmp(here, "/") == 0 ? "" : "/";
	if (snprintf(folder, PATH_MAX, "%s%s%s", here, slash, path) >= PATH_MAX)
		return error_set_errno(error, ENAMETOOLONG, "%s", path);
	strrchr(folder, '/')[1] = '\0';
	return true;
}

/* If the file itself is a link, its media are beside its target, and stay there until a reload. */
static const char *follow_link(const char *path, char target[PATH_MAX])
{
	struct stat status;
	return lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && realpath(path, target) ? target
	                                                                                      : path;
}

bool show_locate(const char *path, char file[PATH_MAX], char folder[PATH_MAX], struct error *error)
{
	char target[PATH_MAX];
	snprintf(file, PATH_MAX, "%s", follow_link(path, target));
	return find_folder(file, folder, error);
}

struct show *show_load(const char *path, const struct show_options *options, struct error *error)
{
	struct show_options own = options ? *options : (struct show_options){0};
	char folder[PATH_MAX], target[PATH_MAX], root[PATH_MAX];
	/* A confined show must not choose its own folder. */
	const char *file = own.confined || own.base_folder ? path : follow_link(path, target);
	size_t length = 0;
	char *text = allocate(SHOW_MAX_BYTES + 2, 1, error);
	struct show *show = NULL;
	if (text && find_folder(file, folder, error) && read_file(file, text, &length, error)) {
		if (!own.confined && !own.root && root_note_read(file, text, root))
			own.root = root;
		const char *base_folder = own.base_folder ? own.base_folder : folder;
		show = show_parse(text, length, path, base_folder, &own, error);
	} else if (own.report) {
		own.report(own.context, path, 0, error->message);
	}
	free(text);
	return show;
}

struct show *show_load_default(struct error *error)
{
	return show_parse(default_show_file->text, default_show_file->length, "the default show", "/",
	                  NULL, error);
}

struct show *show_of_text(const char *start, const char *text, struct error *error)
{
	if (!is_utf8(text)) {
		error_set(error, "the text is not UTF-8");
		return NULL;
	}
	char *file = NULL;
	size_t length;
	FILE *stream = open_memstream(&file, &length);
	if (!stream) {
		error_no_memory(error);
		return NULL;
	}
	/* A `text` line takes anything but a line end as it is, and `{{` is a brace. */
	fprintf(stream, "%stext = ", start);
	for (const char *c = text; *c; c++) {
		if (*c == '\n')
			fputs("\ntext = ", stream);
		else if (*c == '{')
			fputs("{{", stream);
		else if (*c != '\r')
			fputc(*c, stream);
	}

	struct show *show = NULL;
	if (fclose(stream) != 0 || !file)
		error_no_memory(error);
	else
		show = show_parse(file, length, "the text", "/", NULL, error);
	free(file);
	return show;
}
