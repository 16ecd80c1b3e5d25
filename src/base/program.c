#include "base/program.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config.h"

#define BUILD_TREE_DEPTH 3

void program_find(const char *folder, const char *name, char path[PATH_MAX])
{
	char tree[PATH_MAX / 2] = "";
	struct stat self, found;
	if (readlink("/proc/self/exe", tree, sizeof(tree) - 1) > 0 &&
	    stat("/proc/self/exe", &self) == 0) {
		char *slash;
		for (int depth = 0; depth < BUILD_TREE_DEPTH && (slash = strrchr(tree, '/')); depth++) {
			*slash = '\0';
			snprintf(path, PATH_MAX, "%s/src/%s/%s", tree, folder, name);
			if (stat(path, &found) == 0 && found.st_uid == self.st_uid)
				return;
		}
	}
	snprintf(path, PATH_MAX, "%s/%s", VITRINE_LIBEXECDIR, name);
}
