#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "assets/data.h"
#include "assets/download.h"
#include "base/log.h"
#include "cli/cli.h"
#include "show/show.h"

/* One long cell should not push all the others out of a terminal. */
#define MAX_PADDED_WIDTH 48

struct print_options {
	struct date_option date;
	bool json;
};

static int print_json(const struct table *table)
{
	json_t *rows = json_array();
	for (size_t i = 0; i < table->row_count; i++) {
		json_t *row = json_object();
		int failed = 0;
		for (int k = 0; k < table->column_count; k++)
			failed |=
				json_object_set_new(row, table->names[k], json_string(table->rows[i].cells[k]));
		if (failed)
			json_decref(row);
		cli_append(&rows, failed ? NULL : row);
	}
	return cli_print_json(rows);
}

/* Returns its width. Whatever a terminal might take for a command becomes a space. */
static int put_cell(const char *text, FILE *out)
{
	int width = 0;
	wchar_t code;
	for (size_t length; *text; text += length) {
		length = mbrtowc(&code, text, MB_CUR_MAX, &(mbstate_t){0});
		bool is_valid = length <= MB_CUR_MAX;
		int own = is_valid ? wcwidth(code) : -1;
		length = is_valid ? length : 1;
		if (out)
			fwrite(own < 0 ? " " : text, 1, own < 0 ? 1 : length, out);
		width += abs(own);
	}
	return width;
}

static void print_row(const char *const *cells, const int *widths, int count)
{
	while (count > 0 && !*cells[count - 1])
		count--;
	for (int i = 0; i < count; i++) {
		int width = put_cell(cells[i], stdout);
		printf("%*s", i + 1 < count ? max_int(widths[i] - width, 0) + 2 : 0, "");
	}
	putchar('\n');
}

static void print_columns(const struct table *table)
{
	int widths[TABLE_MAX_COLUMNS];
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
	for (int k = 0; k < table->column_count; k++) {
		widths[k] = put_cell(table->names[k], NULL);
		for (size_t i = 0; i < table->row_count; i++)
			widths[k] = max_int(widths[k],
			                    min_int(put_cell(table->rows[i].cells[k], NULL), MAX_PADDED_WIDTH));
	}
	if (table->column_count > 0)
		print_row(table->names, widths, table->column_count);
	for (size_t i = 0; i < table->row_count; i++)
		print_row(table->rows[i].cells, widths, table->column_count);
	if (*table->credit)
		printf("\n%s\n", table->credit);
	uselocale(before);
	if (utf8)
		freelocale(utf8);
}

static int print_rows(struct asset_deps *deps, const struct data_config *config, bool json)
{
	struct error error;
	const struct data_report *report = data_inspect(deps, config, &error);
	if (!report)
		return cli_fail(&error);
	if (*report->problem.message)
		return cli_fail(&report->problem);
	struct data_status status;
	data_get_status(&status, config, report, realtime_ns());
	if (*status.error.message)
		log_warning("%s: %s", config->source, status.error.message);
	const char *warning;
	for (size_t i = 0; (warning = asset_deps_warning(deps, i)); i++)
		log_warning("%s", warning);
	if (json)
		return print_json(report->rows);
	print_columns(report->rows);
	return EXIT_SUCCESS;
}

static int read_and_print(const struct show *show, const struct data_config *config,
                          const struct print_options *options)
{
	struct error error;
	struct downloads *downloads = downloads_open(show->addresses, false, &error);
	struct media_index *index =
		downloads ? media_index_create(&(struct media_index_options){0}, &error) : NULL;
	struct asset_deps *deps = index ? asset_deps_create(index, show->root, &error) : NULL;
	if (deps)
		data_set_scope(deps,
		               &(struct data_scope){.clock = {date_option_wall_ns(&options->date), true}});
	int status = deps ? print_rows(deps, config, options->json) : cli_fail(&error);
	asset_deps_destroy(deps);
	media_index_destroy(index);
	downloads_close(downloads);
	return status;
}

static int run(const void *options, char **operands)
{
	struct show *show = cli_load_show(operands[0]);
	if (!show)
		return EXIT_FAILURE;
	struct error error;
	const struct data_config *config = show_find_data(show, operands[1], &error);
	int status = config ? read_and_print(show, config, options) : cli_fail(&error);
	show_unref(show);
	return status;
}

static const struct key print_keys[] = {
	{"date", &key_date_option, offsetof(struct print_options, date), NULL,
     "the moment to give the rows for (default: now)"},
	OPTION_JSON(struct print_options, json),
	{0},
};

const struct command command_data = {
	"data",
	"CONFIG NAME",
	2,
	2,
	"print the rows of a [data] section",
	print_keys,
	sizeof(struct print_options),
	.run = run,
};
