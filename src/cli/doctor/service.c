/* The daemon, its configuration, and what its user may open. */

#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/local_time.h"
#include "cli/doctor/checks.h"
#include "cli/service_access.h"
#include "config.h"
#include "daemon/client.h"

static json_int_t member_integer(const json_t *object, const char *name)
{
	return json_integer_value(json_object_get(object, name));
}

static bool member_is(const json_t *object, const char *name, const char *text)
{
	return member_text(object, name) && strcmp(member_text(object, name), text) == 0;
}

/* Causes may quote the configuration or name files, so they are left to `vitrine status`. */
static const char *find_fault(const json_t *status)
{
	if (!member_is(status, "version", VITRINE_VERSION))
		return " It is of another version: run 'sudo systemctl restart vitrine'.";
	if (member_text(status, "config_error"))
		return " It refused the show file: 'vitrine status' says why.";
	if (!member_is(status, "source", "config") && !member_is(status, "source", "usb"))
		return " It is not playing the show file: 'vitrine status' says why.";
	if (json_array_size(json_object_get(status, "skipped")) > 0)
		return " It is skipping files or slides: 'vitrine status' lists them.";
	if (member_is(status, "screen", "absent"))
		return " It has no display: 'vitrine status' says why.";
	return "";
}

json_t *check_service(struct report *report, const char *socket)
{
	struct error error = {"out of memory"};
	json_t *request = json_pack("{s:s}", "command", "status");
	json_t *status = request ? client_call(socket, request, NULL, &error) : NULL;
	json_decref(request);
	if (!status) {
		report_add(report, "service", CHECK_WARNING,
		           "No answer: %s. Run this with sudo, and see 'systemctl status vitrine'.",
		           error.message);
		return NULL;
	}
	const char *fault = find_fault(status);
	report_add(report, "service", *fault ? CHECK_WARNING : CHECK_OK,
	           "The daemon has run for %lld s, shown %lld frames and missed %lld.%s",
	           member_integer(status, "uptime_seconds"), member_integer(status, "frames"),
	           member_integer(status, "missed_frames"), fault);
	return status;
}

static void note_bad_line(void *lines, UNUSED const char *file, int line, UNUSED const char *cause)
{
	if (line > 0)
		phrase_list_add(lines, "%d", line);
}

struct show *check_configuration(struct report *report, const char *path)
{
	if (access(path, R_OK) != 0) {
		report_add(report, "configuration", CHECK_FAILED,
		           "Cannot read %s: %s. Write a show there; vitrine.ini(5) says how.", path,
		           strerror(errno));
		return NULL;
	}
	struct error error;
	struct phrase_list lines = {0};
	struct show *show =
		show_load(path, &(struct show_options){.report = note_bad_line, .context = &lines}, &error);
	if (!show) {
		report_add(report, "configuration", CHECK_FAILED,
		           "%s has mistakes%s%s. 'vitrine check' explains them.", path,
		           lines.count == 0   ? ""
		           : lines.count == 1 ? " on line "
		                              : " on lines ",
		           lines.text);
		return NULL;
	}
	local_time_use_zone(show->system.timezone);
	report_add(report, "configuration", show->warnings ? CHECK_WARNING : CHECK_OK,
	           "%s is valid, with %zu slide%s. 'vitrine check' %s.", path, show->slides.count,
	           show->slides.count == 1 ? "" : "s",
	           show->warnings ? "has warnings about it" : "also tries its media");
	return show;
}

/* The groups are the unit's SupplementaryGroups=. */
static bool service_can_open(const char *device)
{
	static const char *const groups[] = {"video", "render", "input", "audio", "vitrine"};
	struct stat status;
	if (stat(device, &status) != 0 || (status.st_mode & S_IROTH && status.st_mode & S_IWOTH))
		return true;
	const struct group *group = getgrgid(status.st_gid);
	for (size_t i = 0; group && i < LENGTH_OF(groups); i++) {
		if (strcmp(group->gr_name, groups[i]) == 0)
			return status.st_mode & S_IRGRP && status.st_mode & S_IWGRP;
	}
	return false;
}

static struct phrase_list find_closed_devices(void)
{
	glob_t devices = {0};
	glob("/dev/{dri/card*,fb*,cec*,input/event*,video*,media*,dma_heap/{*cma,vidbuf*},snd/pcm*p}",
	     GLOB_BRACE, NULL, &devices);
	struct phrase_list closed = {0};
	for (size_t i = 0; i < devices.gl_pathc; i++) {
		if (!service_can_open(devices.gl_pathv[i]))
			phrase_list_add(&closed, "%s", devices.gl_pathv[i]);
	}
	globfree(&devices);
	return closed;
}

void check_permissions(struct report *report, const struct show *show)
{
	struct service_account account;
	service_account_find(&account);
	if (!account.exists) {
		report_add(report, "permissions", CHECK_ABSENT,
		           "There is no user vitrine. Install the package to run the show as a service.");
		return;
	}
	struct error error;
	struct phrase_list devices = find_closed_devices(), lines = {0};
	for (const struct path_mention *use = show ? show->files : NULL; use; use = use->next) {
		if (!service_can_read(&account, use->path, &error))
			phrase_list_add(&lines, "%d", use->line);
	}
	char *config = show ? realpath(show->name, NULL) : NULL;
	if (config && !service_can_read(&account, config, &error))
		report_add(
			report, "permissions", CHECK_FAILED,
			"The service may not read the show file. Let the group vitrine read it and its folders.");
	else if (lines.count > 0)
		report_add(
			report, "permissions", CHECK_FAILED,
			"The service may not read the files named on these lines: %s. Move them to /srv/vitrine.",
			lines.text);
	else if (devices.count > 0)
		report_add(
			report, "permissions", CHECK_WARNING,
			"The service may not open %s. Add a udev rule that lets the group video read and write there.",
			devices.text);
	else
		report_add(report, "permissions", CHECK_OK, "The service may open the devices%s.",
		           show ? " and the show's files" : "");
	free(config);
}
