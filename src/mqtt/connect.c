#include "mqtt/connect.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "mqtt/topics.h"

#define SYSTEM_CERTIFICATES "/etc/ssl/certs"

void connect_note_error(UNUSED struct mosquitto *client, void *error, int level, const char *text)
{
	struct error *noted = error;
	if (level == MOSQ_LOG_ERR && !*noted->message)
		error_set(noted, "%s", text);
}

bool connect_explain(struct error *error, int result)
{
	if (!*error->message)
		error_set(error, "%s",
		          result == MOSQ_ERR_EAI ? "its name cannot be found" : mosquitto_strerror(result));
	return false;
}

static int configure(struct mosquitto *client, const struct settings *settings)
{
	static const char offline[] = "offline";
	char will[TOPIC_SIZE];
	snprintf(will, sizeof(will), "%s" TOPIC_AVAILABILITY, settings->screen_topic);
	int result = mosquitto_will_set(client, will, sizeof(offline) - 1, offline, 1, true);
	if (result == MOSQ_ERR_SUCCESS)
		result = mosquitto_username_pw_set(client, settings->username, settings->password);
	if (result == MOSQ_ERR_SUCCESS)
		result = mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, settings->port != 0);
	if (result == MOSQ_ERR_SUCCESS && settings->tls)
		result = mosquitto_tls_set(client, settings->ca_file,
		                           settings->ca_file ? NULL : SYSTEM_CERTIFICATES,
		                           settings->certificate_file, settings->key_file, NULL);
	return result;
}

static void run(struct task *task)
{
	struct connect_job *attempt = CONTAINER_OF(task, struct connect_job, task);
	int result =
		mosquitto_connect(attempt->client, attempt->host, attempt->port, attempt->keepalive_s);
	if (result == MOSQ_ERR_SUCCESS)
		return;
	connect_explain(&attempt->error, result);
	mosquitto_destroy(attempt->client);
	attempt->client = NULL;
}

static void destroy(struct task *task)
{
	struct connect_job *attempt = CONTAINER_OF(task, struct connect_job, task);
	mosquitto_destroy(attempt->client);
	free(attempt->host);
	free(attempt);
}

struct connect_job *connect_start(const struct settings *settings, int wakeup_fd,
                                  struct error *error)
{
	struct connect_job *attempt = allocate(1, sizeof(*attempt), error);
	if (!attempt)
		return NULL;
	*attempt = (struct connect_job){
		.task = {run, destroy},
		/* In a clean session, the broker saves up no commands while we are away. */
		.client = mosquitto_new(settings->id, true, &attempt->error),
		.host = strdup(settings->host),
		.port = settings->port,
		.keepalive_s = (int)(settings->keepalive_ns / NS_PER_S),
	};
	int result =
		attempt->client && attempt->host ? configure(attempt->client, settings) : MOSQ_ERR_NOMEM;
	if (result != MOSQ_ERR_SUCCESS) {
		error_set(error, "cannot use the credentials: %s", mosquitto_strerror(result));
		destroy(&attempt->task);
		return NULL;
	}
	mosquitto_log_callback_set(attempt->client, connect_note_error);
	return task_start(&attempt->task, wakeup_fd, error) ? attempt : NULL;
}
