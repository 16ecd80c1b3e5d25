#include "daemon/head_list.h"

#include <strings.h>

#include "base/keys/words.h"
#include "base/log.h"

bool head_list_init(struct head_list *heads, const struct screen_options *options,
                    struct error *error)
{
	*heads = (struct head_list){*options};
	heads->items[0] = head_create(options, error);
	heads->count = heads->items[0] != NULL;
	return heads->count > 0;
}

void head_list_finish(struct head_list *heads)
{
	for (int i = 0; i < heads->count; i++)
		screen_stop(heads->items[i]->screen, false);
	while (heads->retired) {
		struct head *head = heads->retired;
		heads->retired = head->next_retired;
		job_wait(&head->retirement);
		head_destroy(head);
	}
	hotplug_stop(heads->options.hotplug);
	for (int i = 0; i < heads->count; i++)
		head_destroy(heads->items[i]);
	hotplug_destroy(heads->options.hotplug);
}

static void shut_down(struct job *job)
{
	struct head *head = CONTAINER_OF(job, struct head, retirement);
	screen_stop(head->screen, true);
	screen_destroy(head->screen);
	head->screen = NULL;
}

static void retire(struct head_list *heads, struct head *head)
{
	head->retirement = (struct job){JOB_SERVICE, shut_down, .mailbox = heads->options.mailbox};
	head->next_retired = heads->retired;
	heads->retired = head;
	job_submit(&head->retirement);
}

void head_list_tidy(struct head_list *heads)
{
	for (struct head **link = &heads->retired; *link;) {
		struct head *head = *link;
		if (job_is_busy(&head->retirement)) {
			link = &head->next_retired;
		} else {
			*link = head->next_retired;
			head_destroy(head);
		}
	}
}

static bool has_connector(const struct head *head, const struct display_config *config)
{
	return config->connector && strcasecmp(config->connector, head->seen.display.panel.name) == 0;
}

static bool has_name(const struct head *head, const struct display_config *config)
{
	return show_names_equal(head_name(head), config->heading.name);
}

static bool suits_any(const struct head *head UNUSED, const struct display_config *config UNUSED)
{
	return true;
}

/* Moves heads from the list to `chosen`. A renamed section keeps its monitor lit. */
static void match(struct head_list *heads, const struct show *show, struct head **chosen, int count)
{
	static bool (*const rounds[])(const struct head *, const struct display_config *) = {
		has_connector,
		has_name,
		suits_any,
	};
	for (size_t round = 0; round < LENGTH_OF(rounds); round++) {
		for (int i = 0; i < count; i++) {
			for (int old = 0; old < heads->count && !chosen[i]; old++) {
				struct head **head = &heads->items[old];
				if (*head && rounds[round](*head, show->displays[i])) {
					chosen[i] = *head;
					*head = NULL;
				}
			}
		}
	}
}

void head_list_match(struct head_list *heads, const struct show *show)
{
	int count = min_int((int)show->display_count, MAX_HEADS);
	if (show->display_count > MAX_HEADS)
		log_error("%s: a machine can have %d displays; the others stay dark", show->name, count);
	struct head *chosen[MAX_HEADS] = {0};
	match(heads, show, chosen, count);
	for (int i = 0; i < heads->count; i++) {
		if (heads->items[i])
			retire(heads, heads->items[i]);
	}

	heads->count = 0;
	for (int i = 0; i < count; i++) {
		struct error error;
		struct head *head = chosen[i] ? chosen[i] : head_create(&heads->options, &error);
		if (!head) {
			log_error("[display %s]: %s", show->displays[i]->heading.name, error.message);
			continue;
		}
		head->config = show->displays[i];
		heads->items[heads->count++] = head;
	}
}

/* Only once all exist, so that no panel is given away before the others have had a say. */
void head_list_set_show(struct head_list *heads, struct show *show, bool clock_trusted)
{
	heads->show_ticket = ++heads->ticket;
	for (int i = 0; i < heads->count; i++) {
		struct head *head = heads->items[i];
		screen_set_clock(head->screen, clock_trusted);
		screen_set_show(head->screen, show, head->config);
		screen_give_ticket(head->screen, heads->ticket, false);
	}
}

struct targets head_list_all(const struct head_list *heads)
{
	return (struct targets){heads->items, heads->count};
}

struct targets head_list_find(const struct head_list *heads, const char *name, struct error *error)
{
	struct suggestion suggestion = {.typed = name};
	for (int i = 0; i < heads->count; i++) {
		const char *known = head_name(heads->items[i]);
		if (show_names_equal(known, name))
			return (struct targets){&heads->items[i], 1};
		if (*known)
			suggestion_consider(&suggestion, known);
	}
	error_unknown(error, "display", &suggestion);
	return (struct targets){0};
}

void targets_act(struct targets targets, enum action action, int64_t pause_ns)
{
	if (action == ACTION_TOGGLE_PAUSE) {
		struct player_status status;
		player_get_status(screen_player(targets.heads[0]->screen), &status);
		action = status.paused ? ACTION_RESUME : ACTION_PAUSE;
	}
	for (int i = 0; i < targets.count; i++) {
		struct player *player = screen_player(targets.heads[i]->screen);
		if (action == ACTION_NEXT)
			player_next(player);
		else if (action == ACTION_PREVIOUS)
			player_previous(player);
		else if (action == ACTION_PAUSE)
			player_pause(player, pause_ns);
		else if (action == ACTION_RESUME)
			player_resume(player);
	}
}
