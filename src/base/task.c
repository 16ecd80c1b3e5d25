#include "base/task.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/thread.h"
#include "base/time.h"

int wakeup_create(struct error *error)
{
	int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (fd < 0)
		error_set_errno(error, errno, "cannot create an eventfd");
	return fd;
}

void wakeup_signal(int fd)
{
	eventfd_write(fd, 1);
}

bool wakeup_clear(int fd)
{
	eventfd_t count;
	return eventfd_read(fd, &count) == 0;
}

static void *run_task(void *argument)
{
	struct task *task = argument;
	int wakeup_fd = task->wakeup_fd;
	task->run(task);
	if (atomic_exchange(&task->one_side_done, true))
		task->destroy(task);
	else
		wakeup_signal(wakeup_fd);
	close(wakeup_fd);
	return NULL;
}

bool task_start(struct task *task, int wakeup_fd, struct error *error)
{
	atomic_init(&task->one_side_done, false);
	/* A released task may outlive its owner's descriptor. */
	task->wakeup_fd = fcntl(wakeup_fd, F_DUPFD_CLOEXEC, 0);
	if (task->wakeup_fd < 0)
		error_set_errno(error, errno, "cannot start a thread");
	else if (thread_start(&task->thread, run_task, task, error))
		return true;
	else
		close(task->wakeup_fd);
	task->destroy(task);
	return false;
}

bool task_finished(const struct task *task)
{
	return atomic_load(&task->one_side_done);
}

void task_join(struct task *task)
{
	pthread_join(task->thread, NULL);
	task->destroy(task);
}

void task_release(struct task *task)
{
	pthread_t thread = task->thread;
	if (atomic_exchange(&task->one_side_done, true))
		task_join(task);
	else
		pthread_detach(thread);
}
