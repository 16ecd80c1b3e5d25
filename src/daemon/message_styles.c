#include "daemon/message_styles.h"

#include "base/keys/values.h"

const char *const message_style_words[] = {"notice", "alert", NULL};

static const char notice[] = "[slide message]\n"
							 "background = #101828\n";

/* Yellow and black tape: one row of the checker, read on a slant. */
#define TAPE                    \
	"effect = formula\n"        \
	"speed = 0\n"               \
	"texture = checker\n"       \
	"tint = #121010, #ffcc00\n" \
	"u = (x + y) / 9\n"         \
	"v = 0.0625\n"

/* It stands still, so that it costs one frame and cannot bring on a seizure. */
static const char alert[] = "[slide message]\n"
							"background = #b80f14\n"
							"layers = top, bottom, sign, words\n"
							"[layer top]\n" TAPE "area = 0 0 100% 7%\n"
							"[layer bottom]\n" TAPE "area = 0 93% 100% 7%\n"
							"[layer sign]\n"
							"text = \u26a0\ufe0e\n"
							"size = 27%\n"
							"backing = none\n"
							"padding = 0\n"
							"area = 25% 9% 50% 32%\n"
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
