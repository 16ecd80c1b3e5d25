#include "show/default_show.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "show/show.h"

#define ADDRESS_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:/.-_[]"

/* The address is in a section of its own, which needs no escapes. The text comes last. */
#define ADDRESS_LAYERS "web-band, web-code, web-address, web-words"
static const char address_sections[] =
	"[layer web-band]\ncolor = #05090ce0\narea = 0 86%% 100%% 14%%\n"
	"[layer web-code]\nqr = %s\narea = 0 75%% 18%% 22%%\n"
	"[layer web-address]\ntext = %s\nsize = 4.2%%\nalign = left\nbacking = none\n"
	"text-color = #f0d49c\narea = 18%% 86.5%% 80%% 6.5%%\n"
	"[layer web-words]\nfont = Noto Sans\nsize = 2.5%%\nalign = left\nbacking = none\n"
	"area = 18%% 92.5%% 80%% 6.5%%\n";
static const char plain_section[] =
	"[layer web-words]\nfont = Noto Sans\nsize = 2.8%\nbacking = none\nbackground = #05090ce0\n"
	"area = 0 86% 100% 14%\n";

bool invitation_set(struct invitation *invitation, const char *text, const char *address,
                    struct error *error)
{
	if (strlen(text) >= sizeof(invitation->text) || !is_utf8(text))
		return error_set(error, "the text is too long, or is not UTF-8");
	if (strlen(address) >= sizeof(invitation->address) ||
	    address[strspn(address, ADDRESS_CHARACTERS)])
		return error_set(error, "the address is too long, or has more than a host and a port");
	*invitation = (struct invitation){0};
	memcpy(invitation->text, text, strlen(text));
	memcpy(invitation->address, address, strlen(address));
	return true;
}

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

/* Gives every slide those layers, on top of its own. */
static void write_with_layers(FILE *stream, const char *layers)
{
	for (const char *line = default_show_file->text, *next; *line; line = next + (*next != '\0')) {
		next = strchrnul(line, '\n');
		fwrite(line, 1, (size_t)(next - line), stream);
		if (starts_with(line, "[defaults]"))
			fprintf(stream, "\nlayers = %s", layers);
		else if (starts_with(line, "layers = "))
			fprintf(stream, ", %s", layers);
		fputc('\n', stream);
	}
}

struct show *default_show_with(const struct invitation *invitation, struct error *error)
{
	char *start = NULL;
	size_t length;
	FILE *stream = open_memstream(&start, &length);
	if (!stream) {
		error_no_memory(error);
		return NULL;
	}
	const char *address = invitation->address;
	write_with_layers(stream, *address ? ADDRESS_LAYERS : "web-words");
	if (*address)
		fprintf(stream, address_sections, address, address);
	else
		fputs(plain_section, stream);

	struct show *show = NULL;
	if (fclose(stream) != 0 || !start)
		error_no_memory(error);
	else
		show = show_of_text(start, invitation->text, error);
	free(start);
	return show;
}
