#include "web/versions.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show/show.h"
#include "web/draft.h"

#define FOLDER "versions"
#define KEPT 50

struct version_name {
	char text[48];
};

static struct version_name name_of(long number)
{
	struct version_name name;
	snprintf(name.text, sizeof(name.text), FOLDER "/%ld.ini", number);
	return name;
}

static long newest_number(int state)
{
	struct dirent **entries = NULL;
	long newest = 0;
	for (int i = scandirat(state, FOLDER, &entries, NULL, NULL); i-- > 0; free(entries[i])) {
		long number = strtol(entries[i]->d_name, NULL, 10);
		newest = number > newest ? number : newest;
	}
	free(entries);
	return newest;
}

bool versions_keep(int state, const char *text, size_t length, struct error *error)
{
	mkdirat(state, FOLDER, 0700);
	long number = newest_number(state) + 1;
	unlinkat(state, name_of(number - KEPT).text, 0);
	return file_replace(state, name_of(number).text, 0600, text, length, error);
}

json_t *versions_list(int state)
{
	json_t *list = json_array();
	long newest = newest_number(state);
	for (long number = newest; number > newest - KEPT; number--) {
		struct stat status;
		if (fstatat(state, name_of(number).text, &status, 0) == 0)
			json_array_append_new(list, json_pack("{sI sI}", "id", (json_int_t)number, "replaced",
			                                      (json_int_t)status.st_mtim.tv_sec));
	}
	return list;
}

char *versions_read(int state, const char *id, size_t *length, struct error *error)
{
	char *end;
	long number = strtol(id, &end, 10);
	return file_read(state, name_of(*end ? 0 : number).text, SHOW_MAX_BYTES, length, error);
}
