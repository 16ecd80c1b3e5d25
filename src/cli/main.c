#include <ctype.h>
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/download.h"
#include "base/cpu.h"
#include "base/keys/words.h"
#include "cli/arguments.h"
#include "cli/control.h"
#include "config.h"

/* Pictures and tables are larger, so they go back to the system as soon as they are freed. */
#define MMAP_THRESHOLD_BYTES (128 << 10)

/* Those that need no daemon. */
static const struct command *const local_commands[] = {
	&command_check, &command_render,   &command_plan,  &command_data,   &command_preview,
	&command_list,  &command_displays, &command_bench, &command_doctor,
};

/* `run`, the daemon's own, the others, and one that has no name. */
static struct command commands[1 + COMMAND_COUNT + LENGTH_OF(local_commands) + 1];

static struct command plain_command(enum command_id id)
{
	static const struct key for_all[] = {OPTION_SOCKET, {0}};
	static const struct key for_any[] = {OPTION_ONE_DISPLAY, OPTION_SOCKET, {0}};
	static char operands[COMMAND_COUNT][16];
	const struct command_spec *spec = &command_table[id];
	int count = 0;
	for (int length = 0; spec->members[count].name; count++)
		length += snprintf(operands[id] + length, sizeof(*operands) - (size_t)length, "%s%s",
		                   count ? " " : "", spec->members[count].name);
	for (char *c = operands[id]; *c; c++)
		*c = (char)toupper((unsigned char)*c);
	return (struct command){
		.operands = operands[id],
		.min_operands = count,
		.max_operands = count,
		.options = spec->flags & COMMAND_FOR_ALL_DISPLAYS ? for_all : for_any,
		.spec = spec,
	};
}

/* The command line's form of one of the daemon's commands. It has no name if there is none. */
static struct command control_command(enum command_id id)
{
	static const struct command *const own_forms[COMMAND_COUNT] = {
		[COMMAND_STATUS] = &command_status,
		[COMMAND_MESSAGE] = &command_message,
		[COMMAND_SCREENSHOT] = &command_screenshot,
	};
	const struct command_spec *spec = &command_table[id];
	struct command command = own_forms[id] ? *own_forms[id] : plain_command(id);
	command.name = spec->flags & COMMAND_ON_COMMAND_LINE ? spec->name : NULL;
	command.summary = spec->summary;
	command.options_size = sizeof(struct control_options);
	return command;
}

static void list_commands(void)
{
	struct command *end = commands;
	*end++ = command_run;
	for (enum command_id id = 0; id < COMMAND_COUNT; id++) {
		*end = control_command(id);
		end += end->name != NULL;
	}
	for (size_t i = 0; i < LENGTH_OF(local_commands); i++)
		*end++ = *local_commands[i];
}

static void print_commands(FILE *stream)
{
	fputs("Usage: vitrine COMMAND [OPTION...]\n\nCommands:\n", stream);
	for (const struct command *command = commands; command->name; command++)
		fprintf(stream, "  %-12s%s\n", command->name, command->summary);
	fputs("\nSee 'vitrine COMMAND --help', and the manual pages vitrine(1) and vitrine.ini(5).\n",
	      stream);
}

static const struct command *find_command(const char *name)
{
	struct suggestion suggestion = {.typed = name};
	for (const struct command *command = commands; command->name; command++) {
		if (strcmp(name, command->name) == 0)
			return command;
		suggestion_consider(&suggestion, command->name);
	}
	struct error error;
	error_unknown(&error, "command", &suggestion);
	cli_misuse("%s", error.message);
	return NULL;
}

static int run_command(const struct command *command, char **words)
{
	struct arguments arguments;
	struct error error;
	int status = EXIT_SUCCESS;
	if (!arguments_parse(&arguments, command, words, &error))
		status = cli_misuse("%s; see 'vitrine %s --help'", error.message, command->name);
	else if (arguments.wants_help)
		arguments_print_help(command);
	else if (!cpu_choose_tier_from_environment(&error))
		status = cli_fail(&error);
	else if (command->spec)
		status = control_pass_on(command->spec, arguments.options, arguments.operands);
	else
		status = command->run(arguments.options, arguments.operands);
	arguments_finish(&arguments);
	return status;
}

static int dispatch(char **words)
{
	if (!words[0]) {
		print_commands(stderr);
		return EXIT_USAGE;
	}
	if (strcmp(words[0], "--version") == 0) {
		puts("vitrine " VITRINE_VERSION);
		return EXIT_SUCCESS;
	}
	bool help = strcmp(words[0], "help") == 0 || arguments_is_help(words[0]);
	if (help && !words[1]) {
		print_commands(stdout);
		return EXIT_SUCCESS;
	}
	const struct command *command = find_command(words[help]);
	if (!command)
		return EXIT_USAGE;
	return run_command(command, help ? (char *[]){"--help", NULL} : words + 1);
}

int main(int argc, char **argv)
{
	mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
	/* The threads of jobs come and go, and an arena of each would keep what it once held. */
	mallopt(M_ARENA_MAX, 1);
	list_commands();
	int status = dispatch(argv + (argc > 0));
	downloads_finish();
	if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
		struct error error;
		error_set_errno(&error, errno, "cannot write to standard output");
		return cli_fail(&error);
	}
	return status;
}
