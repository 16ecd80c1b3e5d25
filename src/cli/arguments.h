#pragma once

#include "cli/cli.h"

/* The words after a command's name, sorted by its table of options. */
struct arguments {
	void *options;
	char **operands;
	bool wants_help;
	struct arena arena;
};

/* Call arguments_finish whether it fails or not. */
bool arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                     struct error *error);
void arguments_finish(struct arguments *arguments);

bool arguments_is_help(const char *word);
void arguments_print_help(const struct command *command);
