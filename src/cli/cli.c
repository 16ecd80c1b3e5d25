#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/picture.h"
#include "base/local_time.h"
#include "base/log.h"
#include "cli/output_file.h"
#include "show/show.h"

static bool parse_date(UNUSED const struct key *key, const char *text,
                       UNUSED struct key_context *context, void *value, struct error *error)
{
	struct date_option *date = value;
	date->given = true;
	date->has_time = strchr(text, ':');
	return local_time_parse(text, &date->local) ||
	       error_set(error, "'%.100s' is not a date such as 2027-03-31 or '2027-03-31 14:30'",
	                 text);
}

const struct key_type key_date_option = {"date", parse_date};

int64_t date_option_wall_ns(const struct date_option *date)
{
	return date->given ? local_time_to_wall_ns(date->local) : realtime_ns();
}

int cli_fail(const struct error *error)
{
	log_error("%s", error->message);
	return EXIT_FAILURE;
}

int cli_misuse(const char *format, ...)
{
	struct error error;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(error.message, sizeof(error.message), format, arguments);
	va_end(arguments);
	cli_fail(&error);
	return EXIT_USAGE;
}

void cli_append(json_t **array, json_t *item)
{
	if (json_array_append_new(*array, item) != 0) {
		json_decref(*array);
		*array = NULL;
	}
}

int cli_print_json(json_t *value)
{
	char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
	json_decref(value);
	if (!text)
		return cli_fail(&(struct error){"out of memory"});
	puts(text);
	free(text);
	return EXIT_SUCCESS;
}

struct show *cli_load_show(const char *path)
{
	return cli_load_show_in(path, NULL, NULL);
}

struct show *cli_load_show_in(const char *path, const char *base_folder, const char *root)
{
	struct error error;
	struct show_options options = {
		.root = root, .base_folder = base_folder, .report = show_print_problem};
	struct show *show = show_load(path, &options, &error);
	if (show)
		local_time_use_zone(show->system.timezone);
	return show;
}

bool cli_save_png(const struct surface *picture, const char *path, struct error *error)
{
	struct output_file file;
	if (!output_file_open(&file, path, error))
		return false;
	bool written =
		picture_write_png(picture, file.fd, error) || error_prefix(error, "cannot write %s", path);
	return output_file_close(&file, written, error);
}
