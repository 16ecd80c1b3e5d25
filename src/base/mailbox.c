#include "base/mailbox.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/time.h"

bool mailbox_init(struct mailbox *mailbox, struct error *error)
{
	pthread_mutex_init(&mailbox->lock, NULL);
	mailbox->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	return mailbox->fd >= 0 || error_set_errno(error, errno, "cannot create an eventfd");
}

void mailbox_finish(struct mailbox *mailbox)
{
	if (mailbox->fd >= 0)
		close(mailbox->fd);
	pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_lock(struct mailbox *mailbox)
{
	pthread_mutex_lock(&mailbox->lock);
}

void mailbox_unlock(struct mailbox *mailbox)
{
	pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_post(const struct mailbox *mailbox)
{
	eventfd_write(mailbox->fd, 1);
}

bool mailbox_collect(const struct mailbox *mailbox)
{
	eventfd_t count;
	return eventfd_read(mailbox->fd, &count) == 0;
}

void poll_until(struct pollfd *fds, size_t count, int64_t deadline_ns)
{
	/* An hour fits any time_t, and callers look at the clock again in any case. */
	int64_t wait_ns = min_int64(deadline_ns - monotonic_ns(), 3600 * NS_PER_S);
	struct timespec timeout = timespec_from_ns(max_int64(wait_ns, 0));
	ppoll(fds, count, &timeout, NULL);
}
