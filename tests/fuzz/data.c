/*
 * Any file is refused with a cause, or gives a table that the daemon accepts, sorts and fills
 * fields from. The same bytes also go to the daemon's side as they are, as from a loader that has
 * been taken over.
 */

#include <string.h>

#include "assets/table_query.h"
#include "fuzz.h"
#include "loaders/data/formats.h"
#include "scenes/content/row_fields.h"

#define WALL_NS (1803888000 * NS_PER_S) /* 2027-03-01 */

static locale_t locale;

/* Some malformed JSON leaks a string of jq's parser. A data loader ends after its one file. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
	return "leak:jv_mem_alloc";
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	local_time_use_zone("Europe/Berlin");
	locale = newlocale(LC_TIME_MASK, "C", (locale_t)0);
	return 0;
}

static void use(const struct table *table)
{
	if (table->row_count == 0)
		return;
	const char *name = table->names[0], *cell = table->rows[0].cells[0];
	struct table_query query = {{1, &(struct condition){name, cell, COMPARE_AT_LEAST}},
	                            {1, &(struct sort_key){name, true}}};
	struct wall_span span = WALL_SPAN_ALWAYS;
	struct error error;
	const struct table *selected = table_select(table, &query, WALL_NS, &span, &error);
	insist(selected && selected->row_count <= table->row_count && wall_span_holds(span, WALL_NS));
	free(row_fields_expand(cell, table, table->row_count - 1, locale, &error));
	free(row_fields_cell(table, 0, 0, locale, &error));
	table_unref(selected);
}

static void read_as_file(const char *bytes, size_t size)
{
	struct input input = {bytes, size, "", "", "", WALL_NS, .options = {.days = 7, "utf-8"}};
	struct error error = {""};
	struct draft draft;
	draft_init(&draft);
	if (formats_read(&draft, &input, &error)) {
		struct table_shape shape;
		g_autoptr(GString) packed = draft_pack(&draft, &shape);
		const struct table *table = table_unpack(shape, packed->str, packed->len, &error);
		insist(table && wall_span_holds(draft.fresh, WALL_NS));
		use(table);
		table_unref(table);
	} else {
		insist(*error.message);
	}
	draft_finish(&draft);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) bytes = g_string_new_len((const char *)data, (gssize)size);
	read_as_file(bytes->str, size);
	struct table_shape shape = {(uint32_t)size % 3, (uint32_t)size % 2 + 1, (uint32_t)size % 7};
	const struct table *table = table_unpack(shape, bytes->str, size + 1, &(struct error){0});
	if (table)
		use(table);
	table_unref(table);
	return 0;
}
