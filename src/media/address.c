#include "media/address.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/digest.h"
#include "base/keys/values.h"

#define WEATHER_HOST "https://api.met.no"
#define MAX_EXTENSION 5
#define YEAR_S (365 * 86400)

static bool parse_contact(const struct key *key, const char *text, struct key_context *context,
                          void *value, struct error *error)
{
	if (strlen(text) >= ADDRESS_CONTACT_BYTES)
		return error_set(error, "it is longer than %d bytes", ADDRESS_CONTACT_BYTES - 1);
	return key_string.parse(key, text, context, value, error);
}

/* Only the fetcher opens it, so it is none of the show's media, and need not lie among them. */
static bool parse_header_file(const struct key *key, const char *text, struct key_context *context,
                              void *value, struct error *error)
{
	struct key_context unwatched = {context->arena, context->base_folder};
	return key_path.parse(key, text, &unwatched, value, error);
}

static const struct key_type key_contact = {"string", parse_contact};
static const struct key_type key_header_file = {"path", parse_header_file};

#define AT(member) offsetof(struct fetch_settings, member)
const struct key fetch_keys[] = {
	{"refresh", &key_time, AT(refresh_ns), "5min", "how often a web address is fetched", 1, YEAR_S},
	{"max-age", &key_time, AT(max_age_ns), NULL, "how old a copy may grow before it is hidden", 1,
     YEAR_S},
	{"header-file", &key_header_file, AT(header_file), NULL,
     "a file of HTTP headers to send, such as an access token"},
	{"contact", &key_contact, AT(contact), NULL, "your email address or site, to tell the server"},
	{0},
};

const struct key_group fetch_key_groups[] = {{fetch_keys}, {0}};

static bool starts_with(const char *text, const char *start)
{
	return strncasecmp(text, start, strlen(start)) == 0;
}

bool path_is_address(const char *path)
{
	return starts_with(path, "https://") || starts_with(path, "http://");
}

/* Where the user, host and port begin, in a URL that has them. */
static const char *authority_of(const char *url)
{
	return strstr(url, "//") + 2;
}

size_t address_host_length(const char *name)
{
	return (size_t)(strchrnul(authority_of(name), '/') - name);
}

static bool has_scheme(const char *url)
{
	return url[strcspn(url, ":/?#")] == ':';
}

/*
 * Returns false if it is no host's name. An `@` beyond the authority, with a port that is no
 * number, is a password that holds a `/`: that must not come out as the host.
 */
static bool find_host(const struct address *address, char host[ADDRESS_HOST_BYTES])
{
	const char *url = address->url;
	const char *whole = has_scheme(url) ? url : address->base;
	const char *start = authority_of(starts_with(url, "//") ? url : whole);
	const char *end = start + strcspn(start, "/?#");
	const char *at = memrchr(start, '@', (size_t)(end - start));
	start = at ? at + 1 : start;
	const char *bracket = memchr(start, ']', (size_t)(end - start));
	const char *port = bracket ? bracket : start;
	port = memchr(port, ':', (size_t)(end - port));
	if (start == end || port == start || (port && port + 1 + strspn(port + 1, "0123456789") != end))
		return false;
	int length =
		snprintf(host, ADDRESS_HOST_BYTES, "%s://%.*s",
	             starts_with(whole, "http:") ? "http" : "https", (int)(end - start), start);
	for (char *c = host; *c; c++) {
		if ((uint8_t)*c <= ' ' || strchr("\\*<>\"", *c))
			return false;
		*c = (char)tolower((uint8_t)*c);
	}
	return length < ADDRESS_HOST_BYTES;
}

bool address_check(const struct address *address, struct error *error)
{
	const char *url = address->url;
	if (strlen(url) >= ADDRESS_URL_BYTES)
		return error_set(error, "the address is longer than %d bytes", ADDRESS_URL_BYTES - 1);
	if ((has_scheme(url) || !address->base) && !path_is_address(url) &&
	    !starts_with(url, "webcal://"))
		return error_set(error, "an address must start with https:// or http://");
	char host[ADDRESS_HOST_BYTES];
	return find_host(address, host) ||
	       error_set(error, "the address has no proper host and port; in a password, write / as "
	                        "%%2F, ? as %%3F and # as %%23");
}

/* With its dot; empty unless the path ends in a plain one. */
static void find_extension(const char *url, char extension[MAX_EXTENSION + 2])
{
	const char *path = url;
	if (has_scheme(url) || starts_with(url, "//"))
		path = authority_of(url) + strcspn(authority_of(url), "/?#");
	const char *end = path + strcspn(path, "?#"), *start = end;
	while (start > path && isalnum((uint8_t)start[-1]))
		start--;
	bool found = start > path && start[-1] == '.' && start < end && end - start <= MAX_EXTENSION;
	snprintf(extension, MAX_EXTENSION + 2, "%.*s", found ? (int)(end - start) + 1 : 0,
	         found ? start - 1 : "");
}

static uint64_t digest_optional(uint64_t digest, const char *text)
{
	return digest_text(digest, text ? text : "");
}

void address_settle(struct address *address)
{
	const struct fetch_settings *settings = &address->settings;
	uint64_t key = digest_optional(digest_text(DIGEST_START, address->url), address->base);
	key = digest_optional(digest_optional(key, settings->header_file), settings->contact);
	address->key = digest_number(digest_number(key, address->innermost), address->is_video);

	char host[ADDRESS_HOST_BYTES], extension[MAX_EXTENSION + 2];
	find_host(address, host);
	find_extension(address->url, extension);
	address->obeys_expiry = strcmp(host, WEATHER_HOST) == 0;
	snprintf(address->name, sizeof(address->name), "%s/…/%012" PRIx64 "%s", host,
	         digest_number(address->key, (uint64_t)settings->max_age_ns) >> 16, extension);
}

/* The service refuses more than four decimals. Integers keep the locale's comma out. */
static void print_degrees(char text[16], double degrees)
{
	long steps = lround(fmin(fabs(degrees), 360) * 10000);
	snprintf(text, 16, "%s%u.%04u", degrees < 0 && steps > 0 ? "-" : "",
	         (unsigned)(steps / 10000) % 1000, (unsigned)steps % 10000);
}

void weather_url(double latitude, double longitude, char url[WEATHER_URL_BYTES])
{
	char north[16], east[16];
	print_degrees(north, latitude);
	print_degrees(east, longitude);
	snprintf(url, WEATHER_URL_BYTES,
	         WEATHER_HOST "/weatherapi/locationforecast/2.0/compact?lat=%s&lon=%s", north, east);
}
