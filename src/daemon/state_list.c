#include "daemon/state_list.h"

#include <stdlib.h>

#include "base/log.h"
#include "daemon/state.h"

static void read_list(struct state_list *list)
{
	struct error error;
	char *text = state_read_file(list->folder, list->name, &error);
	list->saved = text ? json_loads(text, 0, NULL) : NULL;
	list->was_read = true;
	free(text);
}

static void write_list(const struct state_list *list)
{
	if (json_array_size(list->saved) == 0) {
		state_remove_file(list->folder, list->name);
		return;
	}
	struct error error;
	char *text = json_dumps(list->saved, JSON_INDENT(1));
	if (!(text ? state_write_file(list->folder, list->name, text, &error)
	           : error_no_memory(&error)))
		log_warning("cannot keep the %s: %s", list->name, error.message);
	free(text);
}

static void run(struct job *job)
{
	struct state_list *list = CONTAINER_OF(job, struct state_list, job);
	if (list->was_read)
		write_list(list);
	else
		read_list(list);
}

bool state_list_init(struct state_list *list, const char *folder, const char *name,
                     const struct mailbox *mailbox, struct error *error)
{
	*list = (struct state_list){{JOB_SERVICE, run, .mailbox = mailbox}, folder, name};
	return job_submit(&list->job) || error_set(error, "cannot start a thread");
}

void state_list_finish(struct state_list *list)
{
	while (!state_list_update(list))
		job_wait(&list->job);
	json_decref(list->saved);
}

bool state_list_update(struct state_list *list)
{
	if (job_is_busy(&list->job))
		return false;
	json_t *wanted = list->wanted;
	list->wanted = NULL;
	if (!wanted || json_equal(wanted, list->saved) ||
	    json_array_size(wanted) + json_array_size(list->saved) == 0) {
		json_decref(wanted);
		return true;
	}
	json_decref(list->saved);
	list->saved = wanted;
	job_submit(&list->job);
	return false;
}

const json_t *state_list_items(const struct state_list *list)
{
	return list->saved;
}

void state_list_save(struct state_list *list, json_t *items)
{
	if (!items) {
		log_no_memory();
		return;
	}
	json_decref(list->wanted);
	list->wanted = items;
	state_list_update(list);
}
