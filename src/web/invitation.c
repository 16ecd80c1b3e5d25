#include "web/invitation.h"

#include <stdlib.h>

#include "daemon/client.h"
#include "show/default_show.h"
#include "web/password.h"
#include "web/show_file.h"

static bool is_wanted(const struct site *site)
{
	struct error error;
	size_t length;
	char *text = show_file_read(site, &length, &error);
	bool wanted = text && is_default_show(text, length);
	free(text);
	return wanted;
}

static void send_invitation(const struct site *site, const char *text, const char *url)
{
	struct error error;
	json_t *command = json_pack("{ss ss ss}", "command", "invite", "text", text, "address", url);
	json_decref(client_call(site->socket, command, NULL, &error));
	json_decref(command);
}

void invitation_offer(const struct site *site, const struct listener *listener)
{
	struct password_hash hash;
	char url[URL_MAX_BYTES];
	if (!is_wanted(site))
		return;
	if (!password_load_hash(site->state, &hash))
		send_invitation(
			site,
			"To run this sign from a phone, give it a password of 8 or more characters.\n"
			"Write it in a file named vitrine-password.txt on its card, and start it again.\n"
			"Or run: sudo vitrine-web --set-password",
			"");
	else if (!listener_url(listener, site->uses_tls, url))
		send_invitation(site, "To run this sign from a phone, connect it to a network.", "");
	else if (site->uses_tls)
		send_invitation(site,
		                "Scan to put your own show on this screen.\n"
		                "Your browser will warn that it does not know this sign. Go on anyway.",
		                url);
	else
		send_invitation(site, "Open this address to put your own show on this screen.", url);
}

void invitation_withdraw(const struct site *site)
{
	if (is_wanted(site))
		send_invitation(site, "", "");
}
