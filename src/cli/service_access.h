#pragma once

#include <sys/types.h>

#include "base/error.h"

#define SERVICE_MAX_GROUPS 64

/* Who the service runs as. If it is not installed, that is someone with no files or groups. */
struct service_account {
	bool exists;
	uid_t user;
	int group_count;
	gid_t groups[SERVICE_MAX_GROUPS];
};

void service_account_find(struct service_account *account);
void service_account_find_fetcher(struct service_account *account);

/* By the modes of an absolute path and its folders. What does not exist is in nobody's way. */
bool service_can_read(const struct service_account *account, const char *path, struct error *error);
