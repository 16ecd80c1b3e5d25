#include "web/origin.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Nobody on the internet can point a name with one of these endings at this machine. */
static const char *const local_endings[] = {
	"", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain",
};

static bool is_own_name(const char *name)
{
	char own[HOST_NAME_MAX + 1] = "";
	gethostname(own, sizeof(own) - 1);
	if (strcasecmp(name, own) == 0)
		return true;
	size_t length = strcspn(own, ".");
	for (size_t i = 0; i < LENGTH_OF(local_endings); i++) {
		if (strncasecmp(name, own, length) == 0 && strcasecmp(name + length, local_endings[i]) == 0)
			return true;
	}
	return strcasecmp(name, "localhost") == 0;
}

/* In DNS rebinding the browser believes that it talks to the attacker's site, and names that. */
static bool answers_to(const struct site *site, const char *host)
{
	char name[256];
	struct in6_addr address;
	bool is_ipv6 = *host == '[';
	host += is_ipv6;
	snprintf(name, sizeof(name), "%.*s", (int)strcspn(host, is_ipv6 ? "]" : ":"), host);
	for (const char *const *known = site->hosts; *known; known++) {
		if (strcasecmp(name, *known) == 0)
			return true;
	}
	return inet_pton(is_ipv6 ? AF_INET6 : AF_INET, name, &address) == 1 || is_own_name(name);
}

/* On loopback there may be a proxy in front that speaks HTTPS. */
static bool is_from_host(const struct site *site, const char *url, const char *host)
{
	if (strncmp(url, "https://", 8) != 0 && (site->uses_tls || strncmp(url, "http://", 7) != 0))
		return false;
	const char *authority = strstr(url, "//") + 2;
	return strcspn(authority, "/") == strlen(host) &&
	       strncasecmp(authority, host, strlen(host)) == 0;
}

static bool is_cross_site(const struct request *request, const char *host)
{
	const char *relation = request_header(request, "Sec-Fetch-Site");
	const char *from = request_header(request, "Origin");
	if (!from)
		from = request_header(request, "Referer");
	return (relation && strcmp(relation, "same-origin") != 0 && strcmp(relation, "none") != 0) ||
	       (from && !is_from_host(request->site, from, host));
}

struct reply origin_check(const struct request *request)
{
	const char *host = request_header(request, "Host");
	if (!host || !answers_to(request->site, host))
		return reply_error(HTTP_FORBIDDEN, "this sign does not answer to that name; use its "
		                                   "address, or start vitrine-web with --host NAME");
	/* A link from elsewhere may lead to the page itself, which holds nothing and does nothing. */
	if (strncmp(request->rest, "/api/", 5) == 0 && is_cross_site(request, host))
		return reply_error(HTTP_FORBIDDEN, "requests from other sites are refused");
	return NO_REPLY;
}
