#include "mqtt/connect.h"

#include <errno.h>
#include <mqtt_protocol.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/time.h"
#include "mqtt/topics.h"

#define SYSTEM_CERTIFICATES "/etc/ssl/certs"
/* The library holds a message twice before we see it, so the broker must drop large ones. */
#define MAX_PACKET_BYTES (1 << 20)

/*
 * The library tells what is wrong with TLS only in its log. This is a log callback that keeps the
 * first error, given user data that starts with an empty `struct error`.
 */
static void note_error(UNUSED struct mosquitto *client, void *error, int level, const char *text)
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

static int configure(struct mosquitto *client, const struct settings *settings, int version)
{
	static const char offline[] = "offline";
	char will[TOPIC_SIZE];
	snprintf(will, sizeof(will), "%s" TOPIC_AVAILABILITY, settings->screen_topic);
	int result = mosquitto_will_set(client, will, sizeof(offline) - 1, offline, 1, true);
	if (result == MOSQ_ERR_SUCCESS)
		result = mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, version);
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

static int send_connect(const struct connect_job *attempt)
{
	mosquitto_property *properties = NULL;
	int result = MOSQ_ERR_SUCCESS;
	if (attempt->version == MQTT_PROTOCOL_V5)
		result = mosquitto_property_add_int32(&properties, MQTT_PROP_MAXIMUM_PACKET_SIZE,
		                                      MAX_PACKET_BYTES);
	if (result == MOSQ_ERR_SUCCESS)
		result = mosquitto_connect_bind_v5(attempt->client, attempt->host, attempt->port,
		                                   attempt->keepalive_s, NULL, properties);
	mosquitto_property_free_all(&properties);
	return result;
}

static void run(struct job *job)
{
	struct connect_job *attempt = CONTAINER_OF(job, struct connect_job, job);
	int result = send_connect(attempt);
	if (result == MOSQ_ERR_SUCCESS)
		return;
	connect_explain(&attempt->error, result);
	mosquitto_destroy(attempt->client);
	attempt->client = NULL;
}

static void destroy(struct job *job)
{
	struct connect_job *attempt = CONTAINER_OF(job, struct connect_job, job);
	mosquitto_destroy(attempt->client);
	free(attempt->host);
	free(attempt);
}

struct connect_job *connect_start(const struct settings *settings, int version,
                                  const struct mailbox *mailbox, struct error *error)
{
	struct connect_job *attempt = allocate(1, sizeof(*attempt), error);
	if (!attempt)
		return NULL;
	*attempt = (struct connect_job){
		.job = {JOB_SERVICE, run, destroy, mailbox},
		/* In a clean session, the broker saves up no commands while we are away. */
		.client = mosquitto_new(settings->id, true, &attempt->error),
		.host = strdup(settings->host),
		.port = settings->port,
		.keepalive_s = (int)(settings->keepalive_ns / NS_PER_S),
		.version = version,
	};
	int result = attempt->client && attempt->host ? configure(attempt->client, settings, version)
	                                              : MOSQ_ERR_NOMEM;
	if (result != MOSQ_ERR_SUCCESS) {
		error_set(error, "cannot use the credentials: %s", mosquitto_strerror(result));
		destroy(&attempt->job);
		return NULL;
	}
	mosquitto_log_callback_set(attempt->client, note_error);
	if (job_submit(&attempt->job))
		return attempt;
	job_release(&attempt->job);
	error_set(error, "cannot start a thread");
	return NULL;
}
