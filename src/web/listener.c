#include "web/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool bind_to(struct listener *listener, const char *host, uint16_t port)
{
	listener->address.v4 = (struct sockaddr_in){AF_INET, htons(port)};
	bool is_v4 = inet_pton(AF_INET, host, &listener->address.v4.sin_addr) == 1;
	if (!is_v4) {
		listener->address.v6 = (struct sockaddr_in6){AF_INET6, htons(port)};
		errno = EADDRNOTAVAIL;
		if (inet_pton(AF_INET6, host, &listener->address.v6.sin6_addr) != 1)
			return false;
	}
	int fd = socket(listener->address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return false;
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){true}, sizeof(int));
	if (!is_v4)
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){false}, sizeof(int));
	socklen_t size = is_v4 ? sizeof(listener->address.v4) : sizeof(listener->address.v6);
	if (bind(fd, &listener->address.any, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
	    getsockname(fd, &listener->address.any, &size) == 0) {
		listener->fd = fd;
		return true;
	}
	int cause = errno;
	close(fd);
	errno = cause;
	return false;
}

bool listener_open(struct listener *listener, const char *where, struct error *error)
{
	const char *colon = strrchr(where, ':');
	char *end = NULL, host[64];
	long port = colon ? strtol(colon + 1, &end, 10) : -1;
	if (port < 0 || port > UINT16_MAX || *end || end == colon + 1)
		return error_set(error, "'%.100s' is not an address and port such as 127.0.0.1:8080",
		                 where);
	int bracket = *where == '[' && colon[-1] == ']';
	snprintf(host, sizeof(host), "%.*s", (int)(colon - where) - 2 * bracket, where + bracket);

	const char *address = !*host ? "::" : strcmp(host, "localhost") == 0 ? "127.0.0.1" : host;
	return bind_to(listener, address, (uint16_t)port) ||
	       (!*host && errno == EAFNOSUPPORT && bind_to(listener, "0.0.0.0", (uint16_t)port)) ||
	       error_set_errno(error, errno, "cannot listen on %.100s", where);
}

static bool is_v4(const struct listener *listener)
{
	return listener->address.any.sa_family == AF_INET;
}

bool listener_is_loopback(const struct listener *listener)
{
	return is_v4(listener) ? ntohl(listener->address.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
	                       : IN6_IS_ADDR_LOOPBACK(&listener->address.v6.sin6_addr);
}

int listener_port(const struct listener *listener)
{
	return ntohs(is_v4(listener) ? listener->address.v4.sin_port : listener->address.v6.sin6_port);
}

static bool find_network_address(char text[INET6_ADDRSTRLEN])
{
	struct ifaddrs *all;
	if (getifaddrs(&all) != 0)
		return false;
	const struct ifaddrs *each = all;
	while (each && !(each->ifa_addr && each->ifa_addr->sa_family == AF_INET &&
	                 (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING))
		each = each->ifa_next;
	bool found = each && inet_ntop(AF_INET, &((struct sockaddr_in *)each->ifa_addr)->sin_addr, text,
	                               INET6_ADDRSTRLEN);
	freeifaddrs(all);
	return found;
}

bool listener_url(const struct listener *listener, bool uses_tls, char url[URL_MAX_BYTES])
{
	char host[INET6_ADDRSTRLEN], port[8] = "";
	const struct in_addr *v4 = &listener->address.v4.sin_addr;
	const struct in6_addr *v6 = &listener->address.v6.sin6_addr;
	if (is_v4(listener) ? v4->s_addr == INADDR_ANY : IN6_IS_ADDR_UNSPECIFIED(v6)) {
		if (!find_network_address(host))
			return false;
	} else {
		inet_ntop(listener->address.any.sa_family, is_v4(listener) ? (const void *)v4 : v6, host,
		          sizeof(host));
	}
	bool needs_brackets = strchr(host, ':');
	if (listener_port(listener) != (uses_tls ? 443 : 80))
		snprintf(port, sizeof(port), ":%hu", (unsigned short)listener_port(listener));
	snprintf(url, URL_MAX_BYTES, "%s://%s%s%s%s", uses_tls ? "https" : "http",
	         needs_brackets ? "[" : "", host, needs_brackets ? "]" : "", port);
	return true;
}
