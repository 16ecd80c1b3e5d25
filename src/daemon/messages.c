#include "daemon/messages.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "daemon/control.h"
#include "daemon/message_styles.h"

struct message {
	struct message *next;
	char *display;     /* NULL for all */
	char *text;        /* NULL where one display has been cleared of the message for all */
	struct show *show; /* likewise */
	enum message_style style;
	int64_t duration_ns, until_ns; /* TIME_NEVER for no end; the second is monotonic */
	int64_t until_wall_ns;
	bool is_restored; /* so the wall clock decides its end, and may yet be put right */
};

static void clear(struct message *message)
{
	show_unref(message->show);
	free(message->text);
	message->show = NULL;
	message->text = NULL;
	message->duration_ns = message->until_ns = TIME_NEVER;
}

static void drop(struct message **link)
{
	struct message *message = *link;
	*link = message->next;
	clear(message);
	free(message->display);
	free(message);
}

static bool is_for(const struct message *message, const char *display)
{
	return !message->display || show_names_equal(message->display, display);
}

static struct message *add(struct messages *messages, const char *display, const char *text,
                           enum message_style style, struct error *error)
{
	struct message *message = allocate(1, sizeof(*message), error);
	if (!message)
		return NULL;
	bool copied = (!display || (message->display = strdup(display))) &&
	              (!text || (message->text = strdup(text)));
	if (!(copied || error_no_memory(error)) ||
	    (text && !(message->show = message_style_show(style, text, error)))) {
		drop(&message);
		return NULL;
	}
	for (struct message **link = &messages->first; *link;) {
		if (!display || ((*link)->display && is_for(*link, display)))
			drop(link);
		else
			link = &(*link)->next;
	}
	message->duration_ns = message->until_ns = TIME_NEVER;
	message->style = style;
	message->next = messages->first;
	return messages->first = message;
}

/* The one for all comes first, so that adding them in this order gives them back. */
static void save(struct messages *messages)
{
	json_t *items = json_array();
	for (const struct message *each = messages->first; each && items; each = each->next) {
		json_t *item = json_pack("{s:s?, s:s?, s:s*}", "display", each->display, "text", each->text,
		                         "style", message_style_word(each->style));
		bool failed =
			each->duration_ns != TIME_NEVER &&
			json_object_update_new(item, json_pack("{s:I, s:I}", "duration_ns",
		                                           (json_int_t)each->duration_ns, "until_ns",
		                                           (json_int_t)each->until_wall_ns));
		if (json_array_insert_new(items, 0, item) != 0 || failed) {
			json_decref(items);
			items = NULL;
		}
	}
	state_list_save(&messages->file, items);
}

/* Returns when the next one ends. */
static int64_t drop_ended(struct messages *messages)
{
	int64_t next_ns = TIME_NEVER;
	bool covers_all = false;
	for (struct message *each = messages->first; each; each = each->next) {
		if (each->until_ns <= monotonic_ns())
			clear(each);
		next_ns = min_int64(next_ns, each->until_ns);
		covers_all |= !each->display && each->text;
	}
	for (struct message **link = &messages->first; *link;) {
		if (!(*link)->text && !covers_all)
			drop(link);
		else
			link = &(*link)->next;
	}
	return next_ns;
}

void messages_apply(struct messages *messages)
{
	int64_t next_ns = drop_ended(messages);
	if (next_ns != TIME_NEVER)
		loop_arm_timer(messages->timer, next_ns - monotonic_ns());
	for (int i = 0; i < messages->heads->count; i++) {
		const struct head *head = messages->heads->items[i];
		const struct message *message = messages->first;
		while (message && !is_for(message, head_name(head)))
			message = message->next;
		player_set_message(screen_player(head->screen), message ? message->show : NULL,
		                   message ? message->style : MESSAGE_NONE);
	}
	save(messages);
}

bool messages_set(struct messages *messages, const char *display, const char *text,
                  enum message_style style, int64_t duration_ns, struct error *error)
{
	struct message *message = add(messages, display, text, style, error);
	if (!message)
		return false;
	if (duration_ns != TIME_NEVER) {
		message->duration_ns = duration_ns;
		message->until_ns = monotonic_ns() + duration_ns;
		message->until_wall_ns = realtime_ns() + duration_ns;
	}
	messages_apply(messages);
	return true;
}

/* A machine that has no clock of its own starts in the past, which must not lengthen a message. */
static void end_by_wall_clock(struct message *message)
{
	int64_t left_ns = max_int64(message->until_wall_ns, 0) - realtime_ns();
	message->until_ns = monotonic_ns() + min_int64(left_ns, message->duration_ns);
}

void messages_note_clock_step(struct messages *messages)
{
	for (struct message *each = messages->first; each; each = each->next) {
		if (each->duration_ns != TIME_NEVER && each->is_restored)
			end_by_wall_clock(each);
		else if (each->duration_ns != TIME_NEVER)
			each->until_wall_ns = realtime_ns() + (each->until_ns - monotonic_ns());
	}
	messages_apply(messages);
}

void messages_restore(struct messages *messages)
{
	const json_t *items = state_list_items(&messages->file);
	for (size_t i = 0; i < json_array_size(items); i++) {
		const json_t *item = json_array_get(items, i);
		const json_t *duration = json_object_get(item, "duration_ns");
		struct error error;
		enum message_style style = MESSAGE_NOTICE;
		message_style_parse(member_text(item, "style"), &style, &error);
		struct message *message =
			add(messages, member_text(item, "display"), member_text(item, "text"), style, &error);
		if (!message) {
			log_warning("cannot show the saved message: %s", error.message);
		} else if (duration) {
			message->is_restored = true;
			message->duration_ns = json_integer_value(duration);
			message->until_wall_ns = json_integer_value(json_object_get(item, "until_ns"));
			end_by_wall_clock(message);
		}
	}
}

static int on_timer(UNUSED sd_event_source *timer, UNUSED uint64_t time_us, void *messages)
{
	messages_apply(messages);
	return 0;
}

bool messages_init(struct messages *messages, struct head_list *heads, sd_event *loop,
                   const char *state_folder, const struct mailbox *mailbox, struct error *error)
{
	*messages = (struct messages){heads};
	return state_list_init(&messages->file, state_folder, "messages", mailbox, error) &&
	       loop_add_timer(loop, &messages->timer, on_timer, messages, error);
}

void messages_finish(struct messages *messages)
{
	state_list_finish(&messages->file);
	sd_event_source_unref(messages->timer);
	while (messages->first)
		drop(&messages->first);
}
