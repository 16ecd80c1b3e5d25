#pragma once

#include "base/keys/values.h"

/* What mqtt.ini says, with the defaults filled in. */
struct settings {
	const char *host; /* a Unix socket's path, if `port` is 0 */
	int port;
	int64_t keepalive_ns;

	int tls; /* 0 or 1 */
	const char *ca_file, *certificate_file, *key_file;
	const char *username, *password_file, *password;

	const char *name, *prefix;
	struct name_list groups;
	int64_t interval_ns;

	bool discovery;
	const char *discovery_prefix;

	/* "PREFIX-NAME": the client's identifier, and Home Assistant's for the device. */
	const char *id;
	/* "PREFIX/screens/NAME": the topic above this screen's own. */
	const char *screen_topic;

	struct arena arena;
};

/* Logs every problem, as FILE:LINE: cause. Call settings_finish whether it fails or not. */
bool settings_load(struct settings *settings, const char *path);
void settings_finish(struct settings *settings);
