#include "mqtt/dial.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "mqtt/topics.h"

#define SYSTEM_CERTIFICATES "/etc/ssl/certs"

void dial_note_error(UNUSED struct mosquitto *client, void *error, int level, const char *text)
{
	struct error *noted = error;
	if (level == MOSQ_LOG_ERR && !*noted->message)
		error_set(noted, "%s", text);
}

bool dial_explain(struct error *error, int result)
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
	snprintf(will, sizeof(will), "%s" TOPIC_AVAILABILITY, settings->home);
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
	struct dial *dial = CONTAINER_OF(task, struct dial, task);
	int result = mosquitto_connect(dial->client, dial->host, dial->port, dial->keepalive_s);
	if (result == MOSQ_ERR_SUCCESS)
		return;
	dial_explain(&dial->error, result);
	mosquitto_destroy(dial->client);
	dial->client = NULL;
}

static void destroy(struct task *task)
{
	struct dial *dial = CONTAINER_OF(task, struct dial, task);
	mosquitto_destroy(dial->client);
	free(dial->host);
	free(dial);
}

struct dial *dial_start(const struct settings *settings, int wakeup_fd, struct error *error)
{
	struct dial *dial = allocate(1, sizeof(*dial), error);
	if (!dial)
		return NULL;
	*dial = (struct dial){
		.task = {run, destroy},
		/* In a clean session, the broker saves up no commands while we are away. */
		.client = mosquitto_new(settings->id, true, &dial->error),
		.host = strdup(settings->host),
		.port = settings->port,
		.keepalive_s = (int)(settings->keepalive_ns / NS_PER_S),
	};
	int result = dial->client && dial->host ? configure(dial->client, settings) : MOSQ_ERR_NOMEM;
	if (result != MOSQ_ERR_SUCCESS) {
		error_set(error, "cannot use the credentials: %s", mosquitto_strerror(result));
		destroy(&dial->task);
		return NULL;
	}
	mosquitto_log_callback_set(dial->client, dial_note_error);
	return task_start(&dial->task, wakeup_fd, error) ? dial : NULL;
}
