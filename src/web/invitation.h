#pragma once

#include "web/listener.h"
#include "web/site.h"

/* While the owner has no show of their own, the screen says how to reach the page. */

/* The daemon forgets it when it restarts, and the address may change, so call this regularly. */
void invitation_offer(const struct site *site, const struct listener *listener);
void invitation_withdraw(const struct site *site);
