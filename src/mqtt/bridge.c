#include "mqtt/bridge.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/time.h"
#include "daemon/control.h"
#include "mqtt/daemon_call.h"
#include "mqtt/publisher.h"
#include "mqtt/request.h"
#include "mqtt/topics.h"
#include "mqtt/watcher.h"

#define MAX_WAITING_COMMANDS 32

struct bridge {
	const char *socket;
	int signal_fd;
	struct mailbox mailbox; /* for the ends of jobs */
	struct broker *broker;
	struct watcher *watcher;
	struct publisher publisher;

	/* Commands are carried out one at a time, in the order of their arrival. */
	struct daemon_call *call;
	json_t *waiting;
};

static void report(struct bridge *bridge, const json_t *request, const struct error *error)
{
	json_t *result = request_result(request, error);
	broker_publish_json(bridge->broker, "~" TOPIC_RESULT, result, NOT_RETAINED);
	json_decref(result);
}

static bool enqueue(struct bridge *bridge, json_t *request, struct error *error)
{
	if (json_array_size(bridge->waiting) == MAX_WAITING_COMMANDS)
		return error_set(error, "%d commands are already waiting", MAX_WAITING_COMMANDS);
	return json_array_append(bridge->waiting, request) == 0 || error_no_memory(error);
}

static void on_command(void *context, const char *payload, size_t length)
{
	struct bridge *bridge = context;
	struct error error;
	json_t *request;
	if (!request_parse(&request, payload, length, &error) || !enqueue(bridge, request, &error))
		report(bridge, request, &error);
	json_decref(request);
}

static void on_connected(void *context)
{
	struct bridge *bridge = context;
	publisher_repeat(&bridge->publisher);
}

static void on_status(void *context, json_t *status)
{
	struct bridge *bridge = context;
	publisher_update(&bridge->publisher, status);
}

static void finish_call(struct bridge *bridge)
{
	struct daemon_call *call = bridge->call;
	if (call->png) {
		char topic[TOPIC_SIZE];
		topic_of_screenshot(topic, member_text(call->request, "display"));
		broker_publish(bridge->broker, topic, call->png, call->png_size, NOT_RETAINED);
	}
	if (strcmp(member_text(call->request, "command"), "status") == 0)
		watcher_refresh(bridge->watcher);
	report(bridge, call->request, call->succeeded ? NULL : &call->error);
	job_release(&call->job);
	bridge->call = NULL;
}

static void run_calls(struct bridge *bridge)
{
	if (bridge->call && !job_is_busy(&bridge->call->job))
		finish_call(bridge);
	/* On a slow link, screenshots would otherwise pile up in memory. */
	while (!bridge->call && json_array_size(bridge->waiting) > 0 &&
	       !broker_is_busy(bridge->broker)) {
		struct error error;
		json_t *request = json_array_get(bridge->waiting, 0);
		if (!(bridge->call = daemon_call_start(bridge->socket, request, &bridge->mailbox, &error)))
			report(bridge, request, &error);
		json_array_remove(bridge->waiting, 0);
	}
}

static void loop(struct bridge *bridge)
{
	enum {
		SIGNAL,
		MAILBOX,
		BROKER,
		WATCHER,
		COUNT
	};
	struct pollfd fds[COUNT] = {{bridge->signal_fd, POLLIN}, {bridge->mailbox.fd, POLLIN}};
	while (!fds[SIGNAL].revents) {
		poll_until(fds, COUNT,
		           min_int64(broker_prepare(bridge->broker, &fds[BROKER]),
		                     watcher_prepare(bridge->watcher, &fds[WATCHER])));
		mailbox_collect(&bridge->mailbox);
		watcher_dispatch(bridge->watcher, &fds[WATCHER]);
		broker_dispatch(bridge->broker, &fds[BROKER]);
		run_calls(bridge);
	}
}

static bool catch_signals(struct bridge *bridge, struct error *error)
{
	signal(SIGPIPE, SIG_IGN);
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	return (bridge->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC)) >= 0 ||
	       error_set_errno(error, errno, "cannot catch signals");
}

static bool start(struct bridge *bridge, const struct settings *settings, struct error *error)
{
	struct broker_listener listener = {on_connected, on_command, bridge};
	if (!mailbox_init(&bridge->mailbox, error) || !catch_signals(bridge, error) ||
	    !(bridge->broker = broker_create(settings, listener, &bridge->mailbox, error)) ||
	    !(bridge->watcher =
	          watcher_create(bridge->socket, settings->interval_ns, on_status, bridge, error)))
		return false;
	bridge->publisher = (struct publisher){settings, bridge->broker};
	return (bridge->waiting = json_array()) || error_no_memory(error);
}

static void finish(struct bridge *bridge)
{
	if (bridge->call)
		job_release(&bridge->call->job);
	json_decref(bridge->waiting);
	publisher_finish(&bridge->publisher);
	watcher_destroy(bridge->watcher);
	broker_destroy(bridge->broker);
	mailbox_finish(&bridge->mailbox);
	if (bridge->signal_fd >= 0)
		close(bridge->signal_fd);
}

bool bridge_run(const struct settings *settings, const char *socket, struct error *error)
{
	struct bridge bridge = {socket, .signal_fd = -1};
	bool started = start(&bridge, settings, error);
	if (started)
		loop(&bridge);
	finish(&bridge);
	return started;
}
