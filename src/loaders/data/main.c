/* The data loader: makes a table of a spreadsheet's CSV, JSON, a calendar, a feed or a forecast. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "loaders/data/formats.h"
#include "loaders/task.h"
#include "media/address.h"

/* A filter must not find secrets there, nor jq a home folder with a `.jq` to read. */
static void forget_environment(void)
{
	clearenv();
	setenv("HOME", "/dev/null", true);
}

static GString *read_file(struct task *task, int64_t *written_ns, struct error *error)
{
	int fd = task_open(task, task->path, error);
	if (fd < 0)
		return NULL;
	struct stat status = {0};
	fstat(fd, &status);
	*written_ns = path_is_address(task->path) ? 0 : status.st_mtime * NS_PER_S;
	GString *bytes = g_string_new(NULL);
	static char block[1 << 16];
	ssize_t got = 0;
	while (bytes->len <= DATA_MAX_FILE_BYTES && (got = read(fd, block, sizeof(block))) > 0)
		g_string_append_len(bytes, block, got);
	if (got < 0)
		error_set_errno(error, errno, "cannot be read");
	else if (got > 0)
		error_set(error, "is larger than the limit of %d MiB", DATA_MAX_FILE_BYTES >> 20);
	close(fd);
	if (got == 0)
		return bytes;
	g_string_free(bytes, true);
	return NULL;
}

static bool send_table(struct task *task, const struct draft *draft, struct error *error)
{
	struct data_info *info = task->info;
	info->fresh = draft->fresh;
	if (*draft->warning.message)
		task_warn(task, "%s", draft->warning.message);
	g_autoptr(GString) packed = draft_pack(draft, &info->shape);
	void *out = task_output(task, packed->len, error);
	if (out)
		memcpy(out, packed->str, packed->len);
	return out != NULL;
}

static bool read_data(struct task *task, struct error *error)
{
	const struct data_parameters *parameters = task->parameters;
	forget_environment();
	local_time_use_zone(parameters->options.zone);
	g_autofree char *filter =
		g_strndup(task->input.size ? task->input.bytes : "", task->input.size);
	struct input input = {.name = task->path,
	                      .content_type = task->request->content_type,
	                      .filter = filter,
	                      .wall_ns = parameters->wall_ns,
	                      .options = parameters->options};
	g_autoptr(GString) bytes = read_file(task, &input.written_ns, error);
	if (!bytes)
		return false;
	input.bytes = bytes->str;
	input.size = bytes->len;

	struct draft draft;
	draft_init(&draft);
	bool done = formats_read(&draft, &input, error) && send_table(task, &draft, error);
	draft_finish(&draft);
	return done;
}

int main(void)
{
	static task_handler *const handlers[] = {[DATA_READ] = read_data};
	tasks_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
