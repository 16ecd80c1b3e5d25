/* Which displays a show has on this machine, and what each may play. */

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "show/reader.h"

/* A name without dots matches in any domain. */
static bool is_this_machine(const char *host)
{
	char own[HOST_NAME_MAX + 1] = "";
	gethostname(own, sizeof(own) - 1);
	size_t length = strcspn(own, ".");
	if (strchr(host, '.') && own[length])
		return strcasecmp(host, own) == 0;
	return strcspn(host, ".") == length && strncasecmp(host, own, length) == 0;
}

static void choose_playlists(struct reader *reader, const struct section *section)
{
	const struct playlist_list *all = &reader->show->playlists;
	struct playlist_list *list = &((struct display_config *)section->value)->playlists;
	for (size_t i = 0; i < list->count; i++) {
		if (list->items[i]->in_zone)
			problems_add(&reader->problems, section_line_of(section, "playlists"),
			             "playlists: '%s' plays in a zone, so not on the whole screen",
			             list->items[i]->heading.name);
	}
	if (list->count > 0)
		return;
	list->items = reader_allocate(reader, all->count, sizeof(void *));
	for (size_t i = 0; list->items && i < all->count; i++) {
		if (!all->items[i]->in_zone)
			list->items[list->count++] = all->items[i];
	}
}

static void check_tile(struct reader *reader, const struct section *section)
{
	const struct display_config *display = section->value;
	struct wall_tile tile = display->tile;
	if (problems_include(&reader->problems, section_line_of(section, "wall")))
		return;
	if (tile.column >= display->wall.width || tile.row >= display->wall.height)
		problems_add(&reader->problems, section_line_of(section, "tile"),
		             "tile: column %d, row %d lies outside 'wall = %dx%d'", tile.column + 1,
		             tile.row + 1, display->wall.width, display->wall.height);
}

/* As if the file had an empty [display]. */
static struct display_config *plain_display(struct reader *reader)
{
	struct display_config *display = reader_allocate(reader, 1, sizeof(*display));
	if (!display)
		return NULL;
	display->heading = (struct heading){"display", "", 1};
	struct section section = {SECTION_DISPLAY, "", 1, .value = display};
	reader->section = &section;
	bindings_add(reader, &(struct bindings){0}, section_classes[SECTION_DISPLAY].keys, display,
	             false);
	choose_playlists(reader, &section);
	reader->section = NULL;
	return display;
}

/* The screens stay as the machine has set them up; only what they play is the guest's. */
static void borrow_displays(struct reader *reader, const struct show *machine)
{
	struct show *show = reader->show;
	size_t count = machine->display_count;
	const struct display_config **displays = reader_allocate(reader, count, sizeof(void *));
	struct display_config *copies = reader_allocate(reader, count, sizeof(*copies));
	if (!displays || !copies)
		return;
	for (size_t i = 0; i < count; i++) {
		struct error error;
		const struct display_config *namesake =
			show_find_display(show, machine->displays[i]->heading.name, &error);
		copies[i] = *machine->displays[i];
		copies[i].playlists = (namesake ? namesake : show->displays[0])->playlists;
		displays[i] = &copies[i];
	}
	show->all_displays = show->displays = displays;
	show->all_display_count = show->display_count = count;
}

void displays_complete(struct reader *reader)
{
	struct show *show = reader->show;
	for (size_t i = 0; i < reader->section_count; i++) {
		const struct section *section = &reader->sections[i];
		if (section->kind != SECTION_DISPLAY)
			continue;
		choose_playlists(reader, section);
		check_tile(reader, section);
		const struct display_config *display = section->value;
		if (!display->host || is_this_machine(display->host))
			show->displays[show->display_count++] = display;
	}
	if (show->display_count == 0)
		show->displays[show->display_count++] = plain_display(reader);

	if (show->host && reader->problems.count == 0) {
		show->system = show->host->system;
		show->system.standby = NULL;
		borrow_displays(reader, show->host);
	}
}
