#include "cli/arguments.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/keys/words.h"

static const struct key no_options[] = {{0}};

static const struct key *options_of(const struct command *command)
{
	return command->options ? command->options : no_options;
}

bool arguments_is_help(const char *word)
{
	return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const struct key *find_option(const struct command *command, const char *word,
                                     struct error *error)
{
	char typed[64], name[64];
	snprintf(typed, sizeof(typed), "%.*s", (int)strcspn(word, "="), word);
	struct suggestion suggestion = {.typed = typed};
	for (const struct key *option = options_of(command); option->name; option++) {
		snprintf(name, sizeof(name), "--%s", option->name);
		if (strcmp(strcmp(typed, "-o") == 0 ? "--output" : typed, name) == 0)
			return option;
		suggestion_consider(&suggestion, name);
	}
	error_unknown(error, "option", &suggestion);
	return NULL;
}

/* Steps `words` on if the value is a word of its own. */
static bool take_option(const struct command *command, char ***words, void *options,
                        struct key_context *context, struct error *error)
{
	const struct key *option = find_option(command, **words, error);
	if (!option)
		return false;
	const char *equals = strchr(**words, '=');
	const char *value = equals ? equals + 1 : option->type == &key_switch ? "yes" : *++*words;
	if (!value || !*value)
		return error_set(error, "--%s needs a value", option->name);
	return option->type->parse(option, value, context, (char *)options + option->offset, error) ||
	       error_prefix(error, "--%s", option->name);
}

/* "-" names standard output, and "-20% today" is a message. */
static bool looks_like_option(const char *word)
{
	return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

bool arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                     struct error *error)
{
	*arguments = (struct arguments){0};
	struct arena *arena = &arguments->arena;
	struct key_context context = {arena, "."};
	arguments->options = arena_allocate(arena, 1, command->options_size, error);
	arguments->operands =
		arena_allocate(arena, (size_t)command->max_operands + 1, sizeof(char *), error);
	if (!arguments->options || !arguments->operands ||
	    !keys_set_defaults((const struct key_group[]){{options_of(command)}, {0}},
	                       arguments->options, &context, error))
		return false;

	int count = 0;
	for (bool options_ended = false; *words && !arguments->wants_help; words++) {
		if (options_ended || !looks_like_option(*words)) {
			if (count == command->max_operands)
				return error_set(error, "'%.100s' is one word too many", *words);
			arguments->operands[count++] = *words;
		} else if (strcmp(*words, "--") == 0) {
			options_ended = true;
		} else if (arguments_is_help(*words)) {
			arguments->wants_help = true;
		} else if (!take_option(command, &words, arguments->options, &context, error)) {
			return false;
		}
	}
	return arguments->wants_help || count >= command->min_operands ||
	       error_set(error, "%s is missing", command->operands);
}

void arguments_finish(struct arguments *arguments)
{
	arena_finish(&arguments->arena);
}

static void print_option(const struct key *option)
{
	int width = printf("  %s--%s", strcmp(option->name, "output") == 0 ? "-o, " : "", option->name);
	for (size_t i = 0; option->choices && option->choices[i]; i++)
		width += printf("%c%s", i == 0 ? ' ' : '|', option->choices[i]);
	if (!option->choices && option->type != &key_switch) {
		width += printf(" ");
		for (const char *c = option->type->name; *c; c++)
			width += printf("%c", toupper((unsigned char)*c));
	}
	printf("%*s%s", max_int(24 - width, 2), "", option->summary);
	if (option->fallback && option->type != &key_switch)
		printf(" (default: %s)", option->fallback);
	putchar('\n');
}

void arguments_print_help(const struct command *command)
{
	printf("Usage: vitrine %s%s%s%s\n\n%c%s.\n%s", command->name,
	       command->options ? " [OPTION...]" : "", *command->operands ? " " : "", command->operands,
	       toupper((unsigned char)command->summary[0]), command->summary + 1,
	       command->options ? "\nOptions:\n" : "");
	for (const struct key *option = options_of(command); option->name; option++)
		print_option(option);
}
