#include "player/scripts.h"

void plays(const char *ini, const struct moment *moments)
{
	struct player_fixture *live = fixture_open(PLAY_LIVE, MONDAY_NOON, ini);
	struct player_fixture *offline = fixture_open(PLAY_OFFLINE, MONDAY_NOON, ini);
	fixture_at(offline, 0);
	for (; moments->frame; moments++) {
		struct player_fixture *seeker = fixture_open(PLAY_OFFLINE, MONDAY_NOON, ini);
		fixture_at(seeker, 0);
		require_text(fixture_run(live, moments->seconds), moments->frame);
		require_text(fixture_at(offline, moments->seconds), moments->frame);
		require_text(fixture_at(seeker, moments->seconds), moments->frame);
		fixture_close(seeker);
	}
	fixture_close(live);
	fixture_close(offline);
}

static const char *random_rule(struct random *random)
{
	static const char *const rules[] = {"when = 12:01-12:03\n", "when = 11:00-12:01\n",
	                                    "when = 12:02-13:00\n"};
	uint32_t index = random_below(random, 10);
	return index < LENGTH_OF(rules) ? rules[index] : "";
}

#define PICK(random, ...) \
	((const char *[]){    \
		__VA_ARGS__})[random_below(random, LENGTH_OF(((const char *[]){__VA_ARGS__})))]

static const char *random_slide(struct random *random, char name, const char *layers)
{
	const char *source =
		PICK(random, "color = red", "color = red", "image = f", "image = f\norder = shuffle");
	const char *duration = PICK(random, "1s", "2.5s", "4s", "7s");
	const char *transition = PICK(random, "transition = cut", "transition-time = 3s", "");
	return text_of("[slide %c]\n%s\nduration = %s\n%s\nlayers = %s\n%s", name, source, duration,
	               transition, layers, random_rule(random));
}

const char *random_show(struct random *random)
{
	const char *ini =
		LAYER("logo") "[layer side]\nplaylist = inner\n[playlist inner]\nslides = x, y\n";
	for (const char *name = "abcdxy"; *name; name++) {
		const char *layers = PICK(random, "none", "logo", "side", "side, logo", "logo, side");
		ini = text_of("%s%s", ini, random_slide(random, *name, *name < 'x' ? layers : "none"));
	}
	for (int i = 0; i < 2; i++) {
		const char *slides = PICK(random, "a, b, c, d", "b, a, a, c", "d", "c, d");
		const char *option = PICK(random, "", "order = shuffle", "start = after-slide");
		ini = text_of("%s[playlist p%d]\nslides = %s\n%s\n%s", ini, i, slides, option,
		              random_rule(random));
	}
	return ini;
}
