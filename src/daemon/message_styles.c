#include "daemon/message_styles.h"

#include "base/keys/values.h"

const char *const message_style_words[] = {"notice", "alert", NULL};

static const char notice[] = "[slide message]\n"
							 "background = #101828\n";

/* Yellow and black tape, which nothing that is for sale wears. */
#define TAPE                                                          \
	"effect = formula\n"                                              \
	"speed = 0\n"                                                     \
	"let = ink = smoothstep(-0.03, 0.03, sin(pi * (x + y) / 1.15))\n" \
	"red = mix(0.07, 1, ink)\n"                                       \
	"green = mix(0.06, 0.8, ink)\n"                                   \
	"blue = mix(0.06, 0, ink)\n"

/*
 * It stands still, so it cannot bring on a seizure and costs one frame. The warning sign is made of
 * distances, since no font need have one, and lies on the slide's own red.
 */
static const char alert[] =
	"[slide message]\n"
	"background = #b80f14\n"
	"layers = top, bottom, sign, words\n"
	"[layer top]\n" TAPE "area = 0 0 100% 7%\n"
	"[layer bottom]\n" TAPE "area = 0 93% 100% 7%\n"
	"[layer sign]\n"
	"effect = formula\n"
	"speed = 0\n"
	"let = side = 0.866 * abs(x) - 0.5 * y - 0.2\n"
	"let = base = y - 0.36\n"
	"let = edge = max(side, base) + max(0.12 - abs(side - base), 0) ^ 2 / 0.48\n"
	"let = stem = sqrt(x ^ 2 + (y - clamp(y, -0.1, 0.09)) ^ 2) - 0.042\n"
	"let = dot = sqrt(x ^ 2 + (y - 0.23) ^ 2) - 0.05\n"
	"let = white = smoothstep(0.025, 0.019, max(edge - 0.02, 0.022 - min(stem, dot)))\n"
	"red = mix(184 / 255, 1, white)\n"
	"green = mix(15 / 255, 1, white)\n"
	"blue = mix(20 / 255, 1, white)\n"
	"area = 25% 11% 50% 25%\n"
	"[layer words]\n"
	"area = 3% 37% 94% 52%\n"
	"size = 16%\n"
	"backing = none\n";

bool message_style_parse(const char *word, enum message_style *style, struct error *error)
{
	int index = 0;
	if (word &&
	    !key_choice.parse(&(struct key){.choices = message_style_words}, word, NULL, &index, error))
		return error_prefix(error, "style");
	*style = (enum message_style)(MESSAGE_NOTICE + index);
	return true;
}

struct show *message_style_show(enum message_style style, const char *text, struct error *error)
{
	return show_of_text(style == MESSAGE_ALERT ? alert : notice, text, error);
}
