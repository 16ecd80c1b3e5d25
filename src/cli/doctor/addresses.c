/* Whether the show's addresses can be fetched. It asks the daemon, and no server. */

#include "assets/fetcher.h"
#include "cli/doctor/checks.h"
#include "cli/service_access.h"

static bool may_read_header_files(const struct show *show)
{
	struct service_account account;
	service_account_find_fetcher(&account);
	struct error error;
	for (const struct address *each = show->addresses; each && account.exists; each = each->next) {
		const char *path = each->settings.header_file;
		if (path && !service_can_read(&account, path, &error))
			return false;
	}
	return true;
}

void check_addresses(struct report *report, const json_t *status, const struct show *show)
{
	const json_t *list = json_object_get(status, "addresses");
	size_t count = json_array_size(list), failing = 0;
	for (size_t i = 0; i < count; i++)
		failing += member_text(json_array_get(list, i), "error") != NULL;

	if (!show || !show->addresses)
		report_add(report, "fetch", CHECK_ABSENT, "The show names no address.");
	else if (!fetcher_is_installed())
		report_add(report, "fetch", CHECK_FAILED,
		           "The show names addresses. Install the package " FETCH_PACKAGE ".");
	else if (!may_read_header_files(show))
		report_add(
			report, "fetch", CHECK_FAILED,
			"The fetching service may not read a header-file. Copy it to /etc/vitrine/fetch, "
			"and let its group read it.");
	else if (failing > 0)
		report_add(report, "fetch", CHECK_WARNING,
		           "%zu of %zu addresses are failing: 'vitrine status' says why.", failing, count);
	else if (count == 0)
		report_add(report, "fetch", CHECK_OK,
		           FETCH_PACKAGE " is installed. 'vitrine check' tries the addresses.");
	else
		report_add(report, "fetch", CHECK_OK, "The daemon has a fresh copy of each address.");
}
