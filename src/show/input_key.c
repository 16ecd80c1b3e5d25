/* The value of a slide's `key`. */

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <strings.h>

#include "base/keys/words.h"
#include "show/sections.h"

/* clang-format off */
#define NAMED(name) {#name, KEY_##name}
#define BUTTON(name) {"btn-" #name, BTN_##name}

static const struct {
	const char *name;
	int code;
} named_keys[] = {
	NAMED(A), NAMED(B), NAMED(C), NAMED(D), NAMED(E), NAMED(F), NAMED(G), NAMED(H), NAMED(I),
	NAMED(J), NAMED(K), NAMED(L), NAMED(M), NAMED(N), NAMED(O), NAMED(P), NAMED(Q), NAMED(R),
	NAMED(S), NAMED(T), NAMED(U), NAMED(V), NAMED(W), NAMED(X), NAMED(Y), NAMED(Z),
	NAMED(0), NAMED(1), NAMED(2), NAMED(3), NAMED(4), NAMED(5), NAMED(6), NAMED(7), NAMED(8),
	NAMED(9),
	NAMED(F1), NAMED(F2), NAMED(F3), NAMED(F4), NAMED(F5), NAMED(F6), NAMED(F7), NAMED(F8),
	NAMED(F9), NAMED(F10), NAMED(F11), NAMED(F12), NAMED(F13), NAMED(F14), NAMED(F15), NAMED(F16),
	NAMED(F17), NAMED(F18), NAMED(F19), NAMED(F20), NAMED(F21), NAMED(F22), NAMED(F23), NAMED(F24),
	NAMED(KP0), NAMED(KP1), NAMED(KP2), NAMED(KP3), NAMED(KP4), NAMED(KP5), NAMED(KP6), NAMED(KP7),
	NAMED(KP8), NAMED(KP9), NAMED(KPENTER), NAMED(KPPLUS), NAMED(KPMINUS),
	NAMED(ENTER), NAMED(SPACE), NAMED(ESC), NAMED(TAB), NAMED(BACKSPACE), NAMED(INSERT),
	NAMED(DELETE), NAMED(HOME), NAMED(END), NAMED(PAGEUP), NAMED(PAGEDOWN), NAMED(UP), NAMED(DOWN),
	NAMED(LEFT), NAMED(RIGHT), NAMED(MINUS), NAMED(EQUAL), NAMED(COMMA), NAMED(DOT),
	NAMED(RED), NAMED(GREEN), NAMED(YELLOW), NAMED(BLUE), NAMED(OK), NAMED(MENU), NAMED(INFO),
	NAMED(PLAY), NAMED(STOP), NAMED(PROG1), NAMED(PROG2), NAMED(PROG3), NAMED(PROG4),
	BUTTON(0), BUTTON(1), BUTTON(2), BUTTON(3), BUTTON(4), BUTTON(5), BUTTON(6), BUTTON(7),
	BUTTON(8), BUTTON(9),
	{"escape", KEY_ESC}, {"return", KEY_ENTER}, {"page-up", KEY_PAGEUP}, {"page-down", KEY_PAGEDOWN},
};
/* clang-format on */

static bool parse_input_key(UNUSED const struct key *key, const char *text,
                            struct key_context *context, void *value, struct error *error)
{
	if (strncasecmp(text, "code:", 5) == 0)
		return key_integer.parse(&(struct key){.min = 1, .max = KEY_MAX}, text + 5, context, value,
		                         error);
	/* As evtest prints them. */
	if (strncasecmp(text, "KEY_", 4) == 0)
		text += 4;

	struct suggestion suggestion = {.typed = text};
	for (size_t i = 0; i < LENGTH_OF(named_keys); i++) {
		if (key_word_is(text, named_keys[i].name)) {
			*(int *)value = named_keys[i].code;
			return true;
		}
		suggestion_consider(&suggestion, named_keys[i].name);
	}
	error_unknown(error, "key name", &suggestion);
	struct error cause = *error;
	return error_set(error, "%s (any key can be given by its number, such as code:148)",
	                 cause.message);
}

const struct key_type key_input_key = {"key", parse_input_key};
