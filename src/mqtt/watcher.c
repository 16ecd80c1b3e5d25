#include "mqtt/watcher.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "base/time.h"
#include "daemon/client.h"
#include "daemon/control.h"

#define RETRY_NS NS_PER_S
/* Room for the largest status; pages that are never reached cost nothing. */
#define LINE_MAX_BYTES (8 << 20)

/*
 * A watch starts with the whole status, so starting another is both the way to fresh counters and
 * the test that the daemon still answers.
 */
struct watcher {
	const char *socket;
	int64_t interval_ns;
	watcher_listener *listener;
	void *context;

	int fd;
	bool answered; /* this watch has brought a status */
	bool lost;     /* and the log says so */
	int64_t due_ns;
	size_t length;
	char line[];
};

static void hang_up(struct watcher *watcher)
{
	if (watcher->fd >= 0)
		close(watcher->fd);
	watcher->fd = -1;
	watcher->length = 0;
	watcher->answered = false;
}

static void lose(struct watcher *watcher, const char *cause)
{
	hang_up(watcher);
	watcher->due_ns = monotonic_ns() + RETRY_NS;
	if (watcher->lost)
		return;
	watcher->lost = true;
	log_warning("%s", cause);
	watcher->listener(watcher->context, NULL);
}

static void start_watch(struct watcher *watcher)
{
	hang_up(watcher);
	struct error error = {"out of memory"};
	json_t *request = json_pack("{s:s}", "command", "watch");
	watcher->fd = request ? client_send(watcher->socket, request, &error) : -1;
	json_decref(request);
	watcher->due_ns = monotonic_ns() + CONTROL_TIMEOUT_S * NS_PER_S;
	if (watcher->fd < 0)
		lose(watcher, error.message);
}

static bool take_line(struct watcher *watcher, size_t length)
{
	json_t *status = json_loadb(watcher->line, length, 0, NULL);
	bool valid = json_object_get(status, "screen");
	if (valid) {
		if (watcher->lost)
			log_info("the daemon answers");
		if (!watcher->answered)
			watcher->due_ns = monotonic_ns() + watcher->interval_ns;
		watcher->answered = true;
		watcher->lost = false;
		watcher->listener(watcher->context, status);
	}
	json_decref(status);
	watcher->length -= length;
	memmove(watcher->line, watcher->line + length, watcher->length);
	return valid;
}

static void receive(struct watcher *watcher)
{
	ssize_t count = recv(watcher->fd, watcher->line + watcher->length,
	                     LINE_MAX_BYTES - watcher->length, MSG_DONTWAIT);
	if (count <= 0) {
		if (count == 0 || errno != EAGAIN)
			lose(watcher, "the daemon has stopped");
		return;
	}
	watcher->length += (size_t)count;
	for (const char *end; (end = memchr(watcher->line, '\n', watcher->length));) {
		if (!take_line(watcher, (size_t)(end + 1 - watcher->line)))
			lose(watcher, "the daemon gives no status");
	}
}

struct watcher *watcher_create(const char *socket, int64_t interval_ns, watcher_listener *listener,
                               void *context, struct error *error)
{
	struct watcher *watcher = allocate(1, sizeof(*watcher) + LINE_MAX_BYTES, error);
	if (watcher)
		*watcher = (struct watcher){socket, interval_ns, listener, context, .fd = -1};
	return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
	if (watcher)
		hang_up(watcher);
	free(watcher);
}

int64_t watcher_prepare(const struct watcher *watcher, struct pollfd *fd)
{
	*fd = (struct pollfd){watcher->fd, POLLIN};
	return watcher->due_ns;
}

void watcher_dispatch(struct watcher *watcher, const struct pollfd *fd)
{
	if (fd->revents)
		receive(watcher);
	else if (monotonic_ns() < watcher->due_ns)
		return;
	else if (watcher->fd >= 0 && !watcher->answered)
		lose(watcher, "the daemon does not answer");
	else
		start_watch(watcher);
}

void watcher_refresh(struct watcher *watcher)
{
	if (watcher->answered)
		watcher->due_ns = 0;
}
