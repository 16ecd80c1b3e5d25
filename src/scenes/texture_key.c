#include <string.h>
#include <strings.h>

#include "base/keys/words.h"
#include "scenes/patterns.h"
#include "scenes/scene_texture.h"

#define LAYER_PREFIX "layer:"

const char *texture_name_at(size_t index)
{
	const struct pattern *pattern = pattern_at(index);
	return pattern ? pattern_name(pattern) : NULL;
}

static bool parse_texture(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	struct texture_source *source = value;
	*source = (struct texture_source){.from_defaults = context->from_defaults};
	if (strncasecmp(text, LAYER_PREFIX, strlen(LAYER_PREFIX)) == 0) {
		text += strlen(LAYER_PREFIX);
		return context->link(context, "layer", text + strspn(text, " \t"), &source->layer, error);
	}
	if (strpbrk(text, "./\\"))
		return key_location.parse(key, text, context, &source->path, error);

	struct suggestion suggestion = {.typed = text};
	for (size_t i = 0; pattern_at(i); i++) {
		if (key_word_is(text, texture_name_at(i))) {
			source->pattern = pattern_at(i);
			return true;
		}
		suggestion_consider(&suggestion, texture_name_at(i));
	}
	if (*suggestion.nearest)
		return error_unknown(error, "texture", &suggestion);
	return error_set(
		error,
		"'%s' is no built-in texture (see 'vitrine list'); for a file of that name, write './%s'",
		text, text);
}

const struct key_type key_texture = {.name = "texture", .parse = parse_texture};
