#include "cli/service_access.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SERVICE_USER "vitrine"

static void find_account(struct service_account *account, const char *name)
{
	*account = (struct service_account){0};
	const struct passwd *user = getpwnam(name);
	if (!user)
		return;
	account->exists = true;
	account->user = user->pw_uid;
	account->group_count = SERVICE_MAX_GROUPS;
	getgrouplist(name, user->pw_gid, account->groups, &account->group_count);
	account->group_count = min_int(account->group_count, SERVICE_MAX_GROUPS);
}

void service_account_find(struct service_account *account)
{
	find_account(account, SERVICE_USER);
}

void service_account_find_fetcher(struct service_account *account)
{
	find_account(account, "vitrine-fetch");
	/* Its unit adds this one. */
	const struct group *group = getgrnam(SERVICE_USER);
	if (group && account->group_count < SERVICE_MAX_GROUPS)
		account->groups[account->group_count++] = group->gr_gid;
}

/* `needed` is in the bits for others. */
static bool allows(const struct service_account *account, const struct stat *status, mode_t needed)
{
	int shift = 0;
	for (int i = 0; i < account->group_count; i++) {
		if (account->groups[i] == status->st_gid)
			shift = 3;
	}
	if (account->exists && account->user == status->st_uid)
		shift = 6;
	return (status->st_mode >> shift & needed) == needed;
}

static bool can_reach(const struct service_account *account, const char *path, struct error *error)
{
	struct stat status;
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		char folder[PATH_MAX];
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
		if (stat(folder, &status) == 0 && !allows(account, &status, S_IXOTH))
			return error_set(error, "the folder %s is closed to it", folder);
	}
	return stat(path, &status) != 0 ||
	       allows(account, &status, S_ISDIR(status.st_mode) ? S_IROTH | S_IXOTH : S_IROTH) ||
	       error_set(error, "it has no permission");
}

bool service_can_read(const struct service_account *account, const char *path, struct error *error)
{
	char target[PATH_MAX];
	return (can_reach(account, path, error) &&
	        (!realpath(path, target) || can_reach(account, target, error))) ||
	       error_prefix(error, "the service (user " SERVICE_USER ") could not read %s", path);
}
