#include "mqtt/broker.h"

#include <mqtt_protocol.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/random.h"
#include "mqtt/backoff.h"
#include "mqtt/connect.h"
#include "mqtt/topics.h"

#define QOS 1
#define SUBSCRIPTION_REFUSED 0x80
/* Two screens of one name throw each other out, so getting in is not yet a success. */
#define STEADY_NS (2 * BACKOFF_MOST_NS)

/* It is waiting for `retry_ns`, has an `attempt`, or has a `client`. */
struct broker {
	struct error failure; /* why this attempt must end; first, as connect.c notes errors here */
	const struct settings *settings;
	struct broker_listener listener;
	const struct mailbox *mailbox;

	int64_t retry_ns;
	struct backoff backoff;
	struct random random;
	struct error logged; /* the last failure, which is not logged again */

	int version; /* of MQTT, for this attempt or the next */
	int refusal; /* the broker's reason, or 0 */
	struct connect_job *attempt;
	struct mosquitto *client;
	int64_t opened_ns;
	size_t unconfirmed; /* subscriptions */
	bool connected;
};

static void subscribe(struct broker *broker, const char *topic)
{
	int result = mosquitto_subscribe(broker->client, NULL, topic, QOS);
	if (result != MOSQ_ERR_SUCCESS)
		connect_explain(&broker->failure, result);
	broker->unconfirmed++;
}

/* The same words for either version. */
static const char *describe_refusal(int refusal)
{
	if (refusal == MQTT_RC_NOT_AUTHORIZED)
		refusal = CONNACK_REFUSED_NOT_AUTHORIZED;
	return refusal < MQTT_RC_UNSPECIFIED ? mosquitto_connack_string(refusal)
	                                     : mosquitto_reason_string(refusal);
}

static void on_connect(UNUSED struct mosquitto *client, void *context, int refusal)
{
	struct broker *broker = context;
	if (refusal) {
		broker->refusal = refusal;
		error_set(&broker->failure, "%s", describe_refusal(refusal));
		return;
	}
	const struct settings *settings = broker->settings;
	char topic[TOPIC_SIZE];
	snprintf(topic, sizeof(topic), "%s" TOPIC_COMMAND, settings->screen_topic);
	subscribe(broker, topic);
	snprintf(topic, sizeof(topic), "%s/all" TOPIC_COMMAND, settings->prefix);
	subscribe(broker, topic);
	for (size_t i = 0; i < settings->groups.count; i++) {
		snprintf(topic, sizeof(topic), "%s/groups/%s" TOPIC_COMMAND, settings->prefix,
		         settings->groups.names[i]);
		subscribe(broker, topic);
	}
}

static void on_subscribe(UNUSED struct mosquitto *client, void *context, UNUSED int id, int count,
                         const int *granted)
{
	struct broker *broker = context;
	if (count > 0 && granted[0] >= SUBSCRIPTION_REFUSED)
		log_warning("the broker does not let this screen read one of its command topics");
	if (--broker->unconfirmed > 0)
		return;
	log_info("connected to %s as %s", broker->settings->host, broker->settings->screen_topic);
	broker->connected = true;
	broker->logged = (struct error){""};
	broker->listener.connected(broker->listener.context);
}

static void on_message(UNUSED struct mosquitto *client, void *context,
                       const struct mosquitto_message *message)
{
	struct broker *broker = context;
	/* The flag marks only what was stored before we subscribed; an empty message erases that. */
	if (message->retain)
		log_warning("ignoring the old command that the broker retains on %s", message->topic);
	else if (message->payloadlen > 0)
		broker->listener.command(broker->listener.context, message->payload,
		                         (size_t)message->payloadlen);
}

/* A broker that knows only MQTT 3.1.1 should say so, but some just hang up. */
static int next_version(const struct broker *broker)
{
	if (broker->connected || !broker->client)
		return MQTT_PROTOCOL_V5;
	if (broker->refusal && broker->refusal != MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION)
		return broker->version;
	return broker->version == MQTT_PROTOCOL_V5 ? MQTT_PROTOCOL_V311 : MQTT_PROTOCOL_V5;
}

static void disconnect(struct broker *broker)
{
	const struct settings *settings = broker->settings;
	int64_t now_ns = monotonic_ns();
	bool was_steady = broker->connected && now_ns - broker->opened_ns > STEADY_NS;
	if (was_steady)
		broker->backoff = (struct backoff){0};
	if (broker->connected)
		log_warning("lost the broker %s: %s%s", settings->host, broker->failure.message,
		            was_steady ? "" : " (if this goes on, another screen may have the same name)");
	else if (broker->refusal != MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION &&
	         strcmp(broker->failure.message, broker->logged.message) != 0)
		log_warning("cannot connect to the broker %s: %s", settings->host, broker->failure.message);
	broker->logged = broker->failure;
	broker->failure = (struct error){""};

	broker->version = next_version(broker);
	broker->refusal = 0;
	mosquitto_destroy(broker->client);
	broker->client = NULL;
	broker->connected = false;
	broker->unconfirmed = 0;
	broker->retry_ns =
		now_ns + backoff_next_ns(&broker->backoff, random_between(&broker->random, 0, 1));
}

static void finish_connecting(struct broker *broker)
{
	struct mosquitto *client = broker->client = broker->attempt->client;
	broker->failure = broker->attempt->error;
	broker->attempt->client = NULL;
	job_release(&broker->attempt->job);
	broker->attempt = NULL;
	if (!client)
		return;
	broker->opened_ns = monotonic_ns();
	mosquitto_user_data_set(client, broker);
	mosquitto_connect_callback_set(client, on_connect);
	mosquitto_subscribe_callback_set(client, on_subscribe);
	mosquitto_message_callback_set(client, on_message);
}

static void run_client(struct broker *broker, short events)
{
	int result = mosquitto_loop(broker->client, 0, 1);
	if (result != MOSQ_ERR_SUCCESS)
		connect_explain(&broker->failure, result);
	/* The library takes a reset in the TLS handshake for a reason to wait, and waits for ever. */
	else if (!broker->connected && (events & POLLERR))
		connect_explain(&broker->failure, MOSQ_ERR_CONN_LOST);
	else if (mosquitto_socket(broker->client) < 0 ||
	         (!broker->connected &&
	          monotonic_ns() - broker->opened_ns > broker->settings->keepalive_ns))
		connect_explain(&broker->failure, MOSQ_ERR_KEEPALIVE);
}

struct broker *broker_create(const struct settings *settings, struct broker_listener listener,
                             const struct mailbox *mailbox, struct error *error)
{
	struct broker *broker = allocate(1, sizeof(*broker), error);
	if (!broker)
		return NULL;
	*broker = (struct broker){.settings = settings,
	                          .listener = listener,
	                          .mailbox = mailbox,
	                          .version = MQTT_PROTOCOL_V5,
	                          .random = {arc4random()}};
	mosquitto_lib_init();
	return broker;
}

void broker_destroy(struct broker *broker)
{
	if (!broker)
		return;
	if (broker->attempt)
		job_release(&broker->attempt->job);
	mosquitto_destroy(broker->client);
	free(broker);
}

int64_t broker_prepare(const struct broker *broker, struct pollfd *fd)
{
	*fd = (struct pollfd){-1};
	if (!broker->client)
		return broker->attempt ? TIME_NEVER : broker->retry_ns;
	*fd = (struct pollfd){mosquitto_socket(broker->client),
	                      POLLIN | (broker_is_busy(broker) ? POLLOUT : 0)};
	/* The library pings only when it is called, and the broker waits half a keepalive longer. */
	return monotonic_ns() + broker->settings->keepalive_ns / 4;
}

void broker_dispatch(struct broker *broker, const struct pollfd *fd)
{
	if (broker->client)
		run_client(broker, fd->revents);
	else if (broker->attempt && !job_is_busy(&broker->attempt->job))
		finish_connecting(broker);
	else if (!broker->attempt && monotonic_ns() >= broker->retry_ns)
		broker->attempt =
			connect_start(broker->settings, broker->version, broker->mailbox, &broker->failure);
	if (*broker->failure.message)
		disconnect(broker);
}

bool broker_is_busy(const struct broker *broker)
{
	return broker->client && mosquitto_want_write(broker->client);
}

void broker_publish(struct broker *broker, const char *topic, const void *payload, size_t length,
                    enum retention retention)
{
	if (!broker->connected)
		return;
	char whole[TOPIC_SIZE];
	bool is_own = topic[0] == '~';
	snprintf(whole, sizeof(whole), "%s%s", is_own ? broker->settings->screen_topic : "",
	         topic + is_own);
	/* A broken connection shows in the next turn of the loop. */
	mosquitto_publish(broker->client, NULL, whole, (int)length, payload, QOS,
	                  retention == RETAINED);
}

void broker_publish_json(struct broker *broker, const char *topic, const json_t *payload,
                         enum retention retention)
{
	char *text = json_dumps(payload, JSON_COMPACT | JSON_REAL_PRECISION(6));
	if (text)
		broker_publish(broker, topic, text, strlen(text), retention);
	free(text);
}
