#pragma once

#include <jansson.h>
#include <time.h>

#include "base/keys/values.h"
#include "base/program.h"
#include "pixel/surface.h"

/* One `vitrine COMMAND`. main parses its options, answers --help and counts the operands. */
struct command {
	const char *name;
	const char *operands; /* as the help shows them: "CONFIG", "[CONFIG]" or "" */
	int min_operands, max_operands;
	const char *summary;

	/* Optional. Each is `--name VALUE`, or a bare `--name` if its type is key_switch. */
	const struct key *options;
	size_t options_size;

	/* `operands` ends with NULL. Returns the exit status. */
	int (*run)(const void *options, char **operands);
	/* In place of `run`, for one of the daemon's commands that is simply passed on. */
	const struct command_spec *spec;
};

/* The row for `--threads N`, an int that is 0 if the option is not given. */
#define OPTION_THREADS(type, member)                                                       \
	{                                                                                      \
		"threads", &key_integer, offsetof(type, member), NULL,                             \
			"how many threads draw (default: one for each processor)", 1, POOL_MAX_THREADS \
	}

/* The row for `--json`, a bool. */
#define OPTION_JSON(type, member)                                       \
	{                                                                   \
		"json", &key_switch, offsetof(type, member), NULL, "print JSON" \
	}

/* A local date, perhaps with a time. */
struct date_option {
	bool given, has_time;
	struct tm local;
};

extern const struct key_type key_date_option;

/* In the time zone that is in use; now, if it was not given. */
int64_t date_option_wall_ns(const struct date_option *date);

extern const struct command command_bench;
extern const struct command command_check;
extern const struct command command_data;
extern const struct command command_displays;
extern const struct command command_doctor;
extern const struct command command_list;
extern const struct command command_plan;
extern const struct command command_preview;
extern const struct command command_render;
extern const struct command command_run;

/* These report on standard error, and return the exit status. */
int cli_fail(const struct error *error);
int cli_misuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Takes over `item`. If memory has run out, the array is released and becomes NULL. */
void cli_append(json_t **array, json_t *item);
/* Prints and releases a value, which is NULL if memory ran out. Returns the exit status. */
int cli_print_json(json_t *value);

/* Loads a show and applies its time zone; or prints every problem and returns NULL. */
struct show *cli_load_show(const char *path);
/* The same, with those two of `struct show_options`. */
struct show *cli_load_show_in(const char *path, const char *base_folder, const char *root);

bool cli_save_png(const struct surface *picture, const char *path, struct error *error);
