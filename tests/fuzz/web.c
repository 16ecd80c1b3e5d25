/*
 * Whatever the owner's browser asks, the web service neither fails nor reaches past the media
 * folder. The input is a method and a path on one line, any headers, an empty line and the body.
 */

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

#include "peer.h"
#include "web/draft.h"
#include "web/listener.h"
#include "web/password.h"
#include "web/server.h"
#include "web/subprocess.h"

#define SECRET "hunter2"
#define PASSWORD "a"

static struct site site = {.socket = "no-daemon"};
static struct listener listener;

__typeof__(subprocess_run) __wrap_subprocess_run;

/* A preview would fetch whichever addresses its show names. */
bool __wrap_subprocess_run(const struct site *unused UNUSED, const char *const *arguments UNUSED,
                           const char *input UNUSED, struct subprocess_output *output)
{
	*output = (struct subprocess_output){0};
	if (strcmp(*arguments, "list") == 0)
		return true;
	return error_set(&output->complaint, "nothing is drawn here");
}

/* The weakest hash there is, since many inputs try a password. */
static void set_password(void)
{
	struct password_hash hash;
	struct error error;
	insist(sodium_init() >= 0 &&
	       crypto_pwhash_str(hash.text, PASSWORD, strlen(PASSWORD), crypto_pwhash_OPSLIMIT_MIN,
	                         crypto_pwhash_MEMLIMIT_MIN) == 0 &&
	       file_replace(site.state, "password", 0600, hash.text, strlen(hash.text), &error));
}

/* Returns the whole reply, until the next call. */
static const char *ask(const char *line, const char *login, const char *headers, const void *body,
                       size_t body_size)
{
	static char reply[1 << 16];
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	insist(fd >= 0 && connect(fd, &listener.address.any, sizeof(listener.address.v4)) == 0);
	dprintf(fd, "%s HTTP/1.1\r\nConnection: close\r\nContent-Length: %zu\r\n%s%s%s\r\n", line,
	        body_size, login, headers, strcasestr(headers, "Host:") ? "" : "Host: localhost\r\n");
	send(fd, body, body_size, MSG_NOSIGNAL);
	/* Only a request that breaks its own framing leaves the server waiting for more. */
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = 200000},
	           sizeof(struct timeval));
	read_to_end(fd, reply, sizeof(reply));
	close(fd);
	return reply;
}

/* It logs in again, since an input may have logged out. Empty while wrong passwords bar that. */
static const char *log_in(void)
{
	static const char body[] = "{\"password\": \"" PASSWORD "\"}";
	static char header[128];
	const char *cookie = strstr(ask("POST /api/login", "", "", body, strlen(body)), "vitrine=");
	if (cookie)
		snprintf(header, sizeof(header), "Cookie: %.*s\r\n", (int)strcspn(cookie, ";"), cookie);
	return header;
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	static const struct certificate none;
	struct error error;
	signal(SIGPIPE, SIG_IGN);
	insist(mkdir("sign", 0700) == 0 && mkdir("sign/media", 0700) == 0 &&
	       mkdir("sign/state", 0700) == 0 && symlink("..", "sign/media/link") == 0);
	write_file("sign/secret.txt", SECRET, strlen(SECRET));
	write_file("sign/show.ini", "", 0);
	insist(realpath("sign/media", site.media) && realpath("sign/show.ini", site.config));
	site.state = open("sign/state", O_RDONLY | O_DIRECTORY);
	set_password();
	insist(listener_open(&listener, "127.0.0.1:0", &error) &&
	       server_start(&site, listener.fd, &none, &error));
	while (!*log_in())
		continue;
	return 0;
}

static void check_surroundings(void)
{
	glob_t found;
	struct stat secret;
	insist(glob("sign/*", 0, NULL, &found) == 0 && found.gl_pathc == 4);
	globfree(&found);
	insist(stat("sign/secret.txt", &secret) == 0 && secret.st_size == (off_t)strlen(SECRET));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char text[4096], headers[2 * sizeof(text) + 2] = "", *rest = text, *end = headers;
	if (size >= sizeof(text) || memmem(data, size, SECRET, strlen(SECRET)))
		return 0;
	*(char *)mempcpy(text, data, size) = '\0';
	const char *line = strsep(&rest, "\n");
	for (const char *header; (header = strsep(&rest, "\n")) && *header;)
		end = stpcpy(stpcpy(end, header), "\r\n");
	const char *login = log_in();
	const char *reply = ask(line, login, headers, rest, rest ? size - (size_t)(rest - text) : 0);
	insist(!strstr(reply, SECRET) && !strstr(reply, "$argon2"));
	insist(strncmp(reply, "HTTP/1.1 500", strlen("HTTP/1.1 500")) != 0);
	check_surroundings();
	return 0;
}
