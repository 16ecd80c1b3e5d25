#include "base/keys/key.h"

bool keys_set_defaults(const struct key_group *groups, void *config, struct key_context *context,
                       struct error *error)
{
	for (const struct key_group *group = groups; group->keys; group++) {
		for (const struct key *key = group->keys; key->name; key++) {
			void *value = (char *)config + group->offset + key->offset;
			if (key->type->unset)
				key->type->unset(value);
			if (key->fallback && !key->type->parse(key, key->fallback, context, value, error))
				return error_prefix(error, "the default of %s", key->name);
		}
	}
	return true;
}

const struct key *keys_find(const struct key_group *groups, const char *typed, size_t *offset)
{
	for (const struct key_group *group = groups; group->keys; group++) {
		for (const struct key *key = group->keys; key->name; key++) {
			if (key_word_is(typed, key->name)) {
				*offset = group->offset + key->offset;
				return key;
			}
		}
	}
	return NULL;
}
