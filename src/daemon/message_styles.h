#pragma once

#include "player/player.h"

/* The words for the styles, from MESSAGE_NOTICE on; NULL-terminated. */
extern const char *const message_style_words[];

static inline const char *message_style_word(enum message_style style)
{
	return style == MESSAGE_NONE ? NULL : message_style_words[style - MESSAGE_NOTICE];
}

/* NULL is a notice. */
bool message_style_parse(const char *word, enum message_style *style, struct error *error);

/* The show that presents a text in that style. */
struct show *message_style_show(enum message_style style, const char *text, struct error *error);
