#include "fetch/network.h"

#include <netinet/in.h>
#include <string.h>

#define IPV4_BYTES 4
#define IPV6_BYTES 16

struct range {
	uint8_t start[IPV6_BYTES];
	int bits;
	enum network network;
};

/* From IANA's registries of special-purpose addresses. The first that matches counts. */
static const struct range ipv4_ranges[] = {
	{{0}, 8, NETWORK_LOCAL},
	{{127}, 8, NETWORK_LOCAL},
	{{169, 254}, 16, NETWORK_LOCAL},
	{{10}, 8, NETWORK_PRIVATE},
	{{100, 64}, 10, NETWORK_PRIVATE},
	{{172, 16}, 12, NETWORK_PRIVATE},
	{{192, 0, 0}, 24, NETWORK_PRIVATE},
	{{192, 168}, 16, NETWORK_PRIVATE},
	{{198, 18}, 15, NETWORK_PRIVATE},
	{{224}, 3, NETWORK_PRIVATE},
	{{0}, 0, NETWORK_PUBLIC},
};

static const struct range ipv6_ranges[] = {
	{{0}, 96, NETWORK_LOCAL},
	{{0xfe, 0x80}, 10, NETWORK_LOCAL},
	{{0x20, 0x01, 0, 0}, 32, NETWORK_PRIVATE}, /* Teredo, which may lead anywhere */
	{{0x20}, 3, NETWORK_PUBLIC},
	{{0}, 0, NETWORK_PRIVATE},
};

/* These hold an IPv4 address, right after the prefix: mapped, NAT64 and 6to4. */
static const struct range wrappers[] = {
	{{[10] = 0xff, 0xff}, 96},
	{{0, 0x64, 0xff, 0x9b}, 96},
	{{0x20, 0x02}, 16},
};

static bool contains(const struct range *range, const uint8_t *number)
{
	int whole = range->bits / 8, rest = range->bits % 8;
	return memcmp(number, range->start, (size_t)whole) == 0 &&
	       (rest == 0 || (number[whole] ^ range->start[whole]) >> (8 - rest) == 0);
}

static const uint8_t *number_of(const struct sockaddr *address)
{
	return address->sa_family == AF_INET
	           ? (const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr
	           : ((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr;
}

static bool share_subnet(const uint8_t *a, const uint8_t *b, const uint8_t *mask)
{
	for (int i = 0; i < IPV6_BYTES; i++) {
		if ((a[i] ^ b[i]) & mask[i])
			return false;
	}
	return true;
}

static enum network classify(int family, const uint8_t *number, const struct ifaddrs *own)
{
	const struct range *range = family == AF_INET ? ipv4_ranges : ipv6_ranges;
	while (!contains(range, number))
		range++;
	for (; own && range->network == NETWORK_PUBLIC; own = own->ifa_next) {
		if (!own->ifa_addr || own->ifa_addr->sa_family != family)
			continue;
		const uint8_t *mine = number_of(own->ifa_addr);
		if (family == AF_INET6 && own->ifa_netmask
		        ? share_subnet(number, mine, number_of(own->ifa_netmask))
		        : memcmp(number, mine, family == AF_INET ? IPV4_BYTES : IPV6_BYTES) == 0)
			return NETWORK_NEARBY;
	}
	return range->network;
}

enum network network_of(const struct sockaddr *host, const struct ifaddrs *own)
{
	if (host->sa_family != AF_INET && host->sa_family != AF_INET6)
		return NETWORK_LOCAL;
	const uint8_t *number = number_of(host);
	for (size_t i = 0; host->sa_family == AF_INET6 && i < LENGTH_OF(wrappers); i++) {
		if (contains(&wrappers[i], number))
			return classify(AF_INET, number + wrappers[i].bits / 8, own);
	}
	return classify(host->sa_family, number, own);
}
