/* Collects the addresses that a show names, and gives each the keys that stand beside it. */

#include <string.h>

#include "media/path.h"
#include "show/reader.h"

const char *addresses_use(struct key_context *context, const struct key *key, const char *url,
                          struct error *error)
{
	struct reader *reader = reader_of(context);
	struct show *show = reader->show;
	if (show->confined) {
		error_set(error, "this show may only name files inside its own folder, and no addresses");
		return NULL;
	}
	if (reader->address_count++ >= SHOW_MAX_ADDRESSES) {
		error_set(error, "a show may name at most %d addresses", SHOW_MAX_ADDRESSES);
		return NULL;
	}
	struct address *address = arena_allocate(context->arena, 1, sizeof(*address), error);
	if (!address || !(address->url = arena_copy_text(context->arena, url, strlen(url), error)) ||
	    !address_check(address, error))
		return NULL;
	address->innermost = NETWORK_LOCAL;
	address_settle(address);
	address->is_video = path_names_video(address->name) || (key && key_word_is(key->name, "video"));
	address->next = show->addresses;
	show->addresses = address;
	return reader_mention_path(reader, address->name, error) ? address->name : NULL;
}

static bool share_host(const struct address *a, const struct address *b)
{
	return strncmp(a->name, b->name, address_host_length(a->name) + 1) == 0;
}

static void warn_of_unused_keys(struct reader *reader)
{
	for (const struct key *key = fetch_keys; key->name; key++) {
		const struct entry *entry = entries_find(reader->section->entries, key->name);
		if (entry)
			problems_add(&reader->warnings, entry->line,
			             "'%s' has no effect, since the section names no address", key->name);
	}
}

void addresses_complete(struct reader *reader, const struct address *earlier,
                        const struct fetch_settings *settings, bool only_for_addresses)
{
	const struct address *first = reader->show->addresses;
	if (first == earlier) {
		if (only_for_addresses)
			warn_of_unused_keys(reader);
		return;
	}
	for (const struct address *each = first; each != earlier; each = each->next) {
		struct address *address = (struct address *)each;
		address->settings = *settings;
		address_settle(address);
		if (settings->header_file && !share_host(address, first))
			problems_add(&reader->problems, section_line_of(reader->section, "header-file"),
			             "header-file: it would go to two hosts; put one address in a [layer]");
	}
	if (settings->max_age_ns != KEY_UNSET && settings->max_age_ns <= settings->refresh_ns &&
	    entries_find(reader->section->entries, "refresh"))
		problems_add(&reader->warnings, section_line_of(reader->section, "max-age"),
		             "max-age is no longer than refresh, so the address is fetched more often");
}

void addresses_forget(struct reader *reader, int line)
{
	const struct path_mention *mention = reader->show->files;
	while (mention && mention->line != line)
		mention = mention->next;
	const struct address **link = &reader->show->addresses;
	while (mention && *link && (*link)->name != mention->path)
		link = &((struct address *)*link)->next;
	if (mention && *link)
		*link = (*link)->next;
}
