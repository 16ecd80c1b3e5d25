#include "daemon/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"

static bool join(char path[PATH_MAX], const char *start, const char *end, struct error *error)
{
	return snprintf(path, PATH_MAX, "%s%s", start, end) < PATH_MAX ||
	       error_set(error, "a path is too long: %s", start);
}

static const char *folder_in(const char *variable)
{
	const char *value = getenv(variable);
	return value && *value == '/' ? value : NULL;
}

static bool default_state(char path[PATH_MAX], struct error *error)
{
	const char *folder;
	if ((folder = folder_in("STATE_DIRECTORY")))
		return join(path, folder, "", error);
	if ((folder = folder_in("XDG_STATE_HOME")))
		return join(path, folder, "/vitrine", error);
	if ((folder = folder_in("HOME")))
		return join(path, folder, "/.local/state/vitrine", error);
	return join(path, "/var/lib/vitrine", "", error);
}

bool paths_user_socket(char path[PATH_MAX], struct error *error)
{
	const char *folder = folder_in("XDG_RUNTIME_DIR");
	if (folder)
		return join(path, folder, "/vitrine/control", error);
	char state[PATH_MAX];
	return default_state(state, error) && join(path, state, "/control", error);
}

static bool default_socket(char path[PATH_MAX], struct error *error)
{
	const char *folder = folder_in("RUNTIME_DIRECTORY");
	if (folder)
		return join(path, folder, "/control", error);
	return geteuid() == 0 ? join(path, SYSTEM_SOCKET, "", error) : paths_user_socket(path, error);
}

bool paths_init(struct paths *paths, const char *config, const char *socket, const char *state,
                const char *usb, struct error *error)
{
	const char *runtime = folder_in("RUNTIME_DIRECTORY");
	return join(paths->config, config ? config : VITRINE_SYSCONFDIR "/vitrine.ini", "", error) &&
	       (socket ? join(paths->socket, socket, "", error)
	               : default_socket(paths->socket, error)) &&
	       (state ? join(paths->state, state, "", error) : default_state(paths->state, error)) &&
	       join(paths->notes, runtime ? runtime : paths->state, "", error) &&
	       join(paths->usb, usb ? usb : USB_FOLDER, "", error);
}
