#include "daemon/overrides.h"

#include <string.h>

#include "base/keys/values.h"
#include "daemon/control.h"

static const char *text_of(const json_t *item, const char *member)
{
	const char *text = member_text(item, member);
	return text ? text : "";
}

static bool is_for_all(const json_t *item)
{
	return !json_object_get(item, "display");
}

static bool parse(const json_t *item, struct screen_overrides *result, struct error *error)
{
	static const char *const states[] = {
		[SCREEN_AUTO] = "auto", [SCREEN_ON] = "on", [SCREEN_OFF] = "off", NULL};
	const char *value = text_of(item, "value");
	if (strcmp(text_of(item, "command"), "screen") == 0)
		return key_choice.parse(&(struct key){.choices = states}, value, NULL, &result->screen,
		                        error);
	result->has_brightness = !key_word_is(value, "auto");
	return !result->has_brightness ||
	       key_percent.parse(&(struct key){.max = 100}, value, NULL, &result->brightness_percent,
	                         error) ||
	       error_set(error, "'%.100s' is not auto, or a whole percentage from 0%% to 100%%", value);
}

void overrides_apply(const struct display_overrides *overrides)
{
	for (int i = 0; i < overrides->heads->count; i++) {
		const struct head *head = overrides->heads->items[i];
		struct screen_overrides result = {0};
		for (size_t at = 0; at < json_array_size(overrides->items); at++) {
			const json_t *item = json_array_get(overrides->items, at);
			struct screen_overrides changed = result;
			struct error error;
			if ((is_for_all(item) || show_names_equal(text_of(item, "display"), head_name(head))) &&
			    parse(item, &changed, &error))
				result = changed;
		}
		player_set_overrides(screen_player(head->screen), result);
	}
}

/* The items that are left once `newest` has come, with that. NULL if memory ran out. */
static json_t *items_with(const json_t *before, json_t *newest)
{
	json_t *items = json_array();
	bool is_needed = !key_word_is(text_of(newest, "value"), "auto"), failed = !items;
	for (size_t i = 0; i < json_array_size(before); i++) {
		json_t *item = json_array_get(before, i);
		bool same_command = strcmp(text_of(item, "command"), text_of(newest, "command")) == 0;
		bool same_display = !is_for_all(item) &&
		                    show_names_equal(text_of(item, "display"), text_of(newest, "display"));
		if (same_command && (is_for_all(newest) || same_display))
			continue;
		/* It takes an `auto` to free one display of what all have. */
		is_needed |= same_command && is_for_all(item);
		failed |= json_array_append(items, item) != 0;
	}
	if (!failed && (!is_needed || json_array_append(items, newest) == 0))
		return items;
	json_decref(items);
	return NULL;
}

bool overrides_set(struct display_overrides *overrides, const char *display, const char *command,
                   const char *value, struct error *error)
{
	json_t *item =
		json_pack("{s:s, s:s, s:s*}", "command", command, "value", value, "display", display);
	bool valid = item ? parse(item, &(struct screen_overrides){0}, error) : error_no_memory(error);
	json_t *items = valid ? items_with(overrides->items, item) : NULL;
	json_decref(item);
	if (!items)
		return valid && error_no_memory(error);
	json_decref(overrides->items);
	overrides->items = items;
	state_list_save(&overrides->file, json_deep_copy(items));
	overrides_apply(overrides);
	return true;
}

void overrides_restore(struct display_overrides *overrides)
{
	overrides->items = json_deep_copy(state_list_items(&overrides->file));
}

bool overrides_init(struct display_overrides *overrides, struct head_list *heads,
                    const char *state_folder, const struct mailbox *mailbox, struct error *error)
{
	*overrides = (struct display_overrides){heads};
	return state_list_init(&overrides->file, state_folder, "overrides", mailbox, error);
}

void overrides_finish(struct display_overrides *overrides)
{
	state_list_finish(&overrides->file);
	json_decref(overrides->items);
}
