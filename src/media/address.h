#pragma once

#include "base/keys/key.h"

#define ADDRESS_URL_BYTES 4096
#define ADDRESS_HOST_BYTES 272 /* with the scheme and the port */
#define ADDRESS_NAME_BYTES (ADDRESS_HOST_BYTES + 48)
#define ADDRESS_CONTACT_BYTES 128
#define WEATHER_URL_BYTES 128

/* How far from the internet a host lies. Nothing that a host sends may lead further in. */
enum network {
	NETWORK_PUBLIC,
	NETWORK_NEARBY, /* a public number, but this machine's own or in its IPv6 subnet */
	NETWORK_PRIVATE,
	NETWORK_LOCAL, /* loopback and link-local */
};

/* The keys that stand beside an address. */
struct fetch_settings {
	int64_t refresh_ns;
	int64_t max_age_ns;                /* KEY_UNSET for none */
	const char *header_file, *contact; /* NULL for none */
};

extern const struct key fetch_keys[];
extern const struct key_group fetch_key_groups[];

/* Something to fetch. Only the name may be shown or logged: the rest may hold secrets. */
struct address {
	const char *url;
	const char *base; /* what `url` is relative to; NULL if it is whole */
	struct fetch_settings settings;
	enum network innermost; /* that it may reach */
	bool is_video;          /* and so may be large */

	/* address_settle sets the rest. */
	bool obeys_expiry; /* the server's terms say that it decides when to ask again */
	uint64_t key;      /* the same for addresses that make the same request */
	/*
	 * Stands for it wherever a path may: "https://example.org/…/3fa9c1d27b40.jpg" has the host,
	 * a digest and the extension.
	 */
	char name[ADDRESS_NAME_BYTES];

	const struct address *next; /* in its show */
};

/* Whether it can be fetched at all. The error never quotes it. */
bool address_check(const struct address *address, struct error *error);
/* After the check, and after any change. */
void address_settle(struct address *address);

/* Whether a path is the name of an address. */
bool path_is_address(const char *path);
/* How much of such a name is its scheme, host and port. */
size_t address_host_length(const char *name);

/* MET Norway's forecast for a place. */
void weather_url(double latitude, double longitude, char url[WEATHER_URL_BYTES]);
