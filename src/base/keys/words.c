#include "base/keys/words.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define WORD_MAX_BYTES 63

static char fold(char c)
{
	if (c == '_')
		return '-';
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* The letter at `*index` in its standard spelling. Steps past it, and past the u of "colour". */
static char next_letter(const char *word, size_t *index)
{
	if (*index >= 4 && strncasecmp(word + *index - 4, "colour", 6) == 0)
		++*index;
	return fold(word[(*index)++]);
}

bool key_word_is(const char *typed, const char *name)
{
	for (size_t i = 0, j = 0;;) {
		char letter = next_letter(typed, &i);
		if (letter != next_letter(name, &j))
			return false;
		if (!letter)
			return true;
	}
}

/* How many letters must be added, dropped, changed or swapped with their neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
	uint8_t cost[WORD_MAX_BYTES + 1][WORD_MAX_BYTES + 1] = {0};
	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			int best = i + j;
			if (i > 0 && j > 0) {
				best = min_int(cost[i - 1][j], cost[i][j - 1]) + 1;
				best = min_int(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
			}
			if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
			    fold(a[i - 2]) == fold(b[j - 1]))
				best = min_int(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[a_length][b_length];
}

/* Whether a user who knows other programs, or none, may well type one for the other. */
static bool means_the_same(const char *typed, const char *name)
{
	static const struct {
		const char *name, *others;
	} meanings[] = {
		{"align", "text-align alignment justify horizontal-align"},
		{"area", "position location place placement region geometry x y width height corner"},
		{"background", "bg bgcolor bg-color background-color back-color"},
		{"center", "centre centered centred middle"},
		{"connector", "output port hdmi monitor screen"},
		{"contain", "fit letterbox inside"},
		{"cover", "crop fill zoom"},
		{"cut", "none off instant"},
		{"date", "day today"},
		{"defaults", "default general global common"},
		{"display", "screen monitor output tv"},
		{"duration", "time length seconds interval timeout dwell show-for slide-time"},
		{"encoding", "charset codepage character-set"},
		{"fade", "crossfade cross-fade dissolve"},
		{"file", "filename file-name name"},
		{"fit", "scale scaling resize crop aspect object-fit stretch"},
		{"font", "font-family font-name font-file font-weight font-style typeface family bold"},
		{"image", "picture pictures photo photos images img file folder directory dir path src "
	              "source logo pdf"},
		{"layer", "overlay zone widget"},
		{"layers", "overlay overlays zones"},
		{"listed", "name alphabetical sorted sequential"},
		{"locale", "language lang"},
		{"middle", "center centre"},
		{"mode", "resolution size refresh refresh-rate"},
		{"model", "mesh 3d"},
		{"motion", "ken-burns kenburns pan"},
		{"newest", "date recent latest time"},
		{"on", "hours schedule when opening-hours"},
		{"opacity", "alpha transparency"},
		{"order", "sort sorting sort-by shuffle random"},
		{"pan", "ken-burns kenburns zoom"},
		{"place", "location city"},
		{"playlist", "schedule sequence"},
		{"push", "slide"},
		{"qr", "qrcode qr-code url link"},
		{"rotate", "rotation orientation portrait"},
		{"scroll", "ticker marquee crawl speed scroll-speed"},
		{"shuffle", "random"},
		{"size", "font-size fontsize text-size"},
		{"slide", "page scene item"},
		{"slides", "items pages content"},
		{"system", "settings options config"},
		{"text", "caption title label message heading headline subtitle"},
		{"text-color", "font-color fontcolor foreground fg"},
		{"time", "clock now"},
		{"timezone", "tz zone"},
		{"transition-time", "transition-duration transition-length fade-time fade-duration"},
		{"vertical-align", "valign"},
		{"video", "movie clip film"},
		{"volume", "sound audio mute muted"},
		{"when", "schedule hours days date dates from until start end expires"},
	};
	for (size_t i = 0; i < LENGTH_OF(meanings); i++) {
		for (const char *at = meanings[i].others; *at && strcmp(name, meanings[i].name) == 0;) {
			char other[WORD_MAX_BYTES + 1];
			int length = (int)strcspn(at, " ");
			snprintf(other, sizeof(other), "%.*s", length, at);
			if (key_word_is(typed, other))
				return true;
			at += length + (at[length] == ' ');
		}
	}
	return false;
}

/* As "Berlin" is of "Europe/Berlin", or "trans" of "transition". */
static bool is_part_of(const char *typed, const char *name)
{
	const char *found = strlen(typed) >= 4 ? strcasestr(name, typed) : NULL;
	return found && (found == name || strchr(" -/", found[-1]));
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
	const char *typed = suggestion->typed;
	int typed_length = (int)strnlen(typed, WORD_MAX_BYTES);
	int name_length = (int)strnlen(name, WORD_MAX_BYTES);
	int longer = max_int(typed_length, name_length);
	int limit = longer <= 2 ? 0 : longer <= 6 ? 1 : longer <= 12 ? 2 : 3;
	int distance =
		means_the_same(typed, name) ? 0 : edit_distance(typed, typed_length, name, name_length);
	if (distance > limit && !is_part_of(typed, name))
		return;
	if (!suggestion->nearest[0] || distance < suggestion->distance) {
		snprintf(suggestion->nearest, sizeof(suggestion->nearest), "%s", name);
		suggestion->distance = distance;
	}
}

bool error_unknown(struct error *error, const char *kind, const struct suggestion *suggestion)
{
	if (!suggestion->nearest[0])
		return error_set(error, "unknown %s '%.100s'", kind, suggestion->typed);
	return error_set(error, "unknown %s '%.100s'; did you mean '%s'?", kind, suggestion->typed,
	                 suggestion->nearest);
}

int choice_find(const char *typed, const char *const *choices, struct error *error)
{
	for (int i = 0; choices[i]; i++) {
		if (key_word_is(typed, choices[i]))
			return i;
	}

	struct suggestion suggestion = {.typed = typed};
	for (int i = 0; choices[i]; i++)
		suggestion_consider(&suggestion, choices[i]);
	error_unknown(error, "choice", &suggestion);
	for (int i = 0; choices[i]; i++) {
		size_t used = strlen(error->message);
		snprintf(error->message + used, sizeof(error->message) - used, "%s%s%s",
		         i == 0 ? " (one of: " : ", ", choices[i], choices[i + 1] ? "" : ")");
	}
	return -1;
}
