/* vitrine-web: a page that edits the show and its media, and steers the daemon. */

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <grp.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/program.h"
#include "config.h"
#include "media/path.h"
#include "web/invitation.h"
#include "web/password.h"
#include "web/server.h"
#include "web/trash.h"

#define DEFAULT_LISTEN ":8443"
#define DEFAULT_CONFIG VITRINE_SYSCONFDIR "/vitrine.ini"
#define DEFAULT_MEDIA "/srv/vitrine"
#define DEFAULT_STATE "/var/lib/vitrine-web"
#define CHORE_INTERVAL_S 5

static const char usage[] =
	"Usage: vitrine-web [OPTION...]\n"
	"\n"
	"Serve a page that runs the sign from a browser.\n"
	"\n"
	"Options:\n"
	"  --set-password        read a password from standard input, store its hash and exit\n"
	"  --listen ADDRESS:PORT where to listen; HTTPS unless on loopback (default: " DEFAULT_LISTEN
	")\n"
	"  --config FILE         the show (default: " DEFAULT_CONFIG ")\n"
	"  --media FOLDER        the only folder that the page reaches (default: " DEFAULT_MEDIA ")\n"
	"  --socket PATH         the path of the daemon's control socket\n"
	"  --state-dir FOLDER    for the hash, certificate and versions (default: " DEFAULT_STATE ")\n"
	"  --certificate FILE    a certificate in PEM form, in place of a self-signed one\n"
	"  --key FILE            its key, unless that is in the same file\n"
	"  --host NAME           a further name to answer to; may repeat\n"
	"  --eager-previews      draw previews at normal priority, even if the show stutters\n"
	"  --help, --version\n";

struct options {
	const char *listen, *config, *media, *state, *certificate, *key;
	bool sets_password;
};

static bool open_state(struct site *site, const char *path, struct error *error)
{
	mkdir(path, 0700);
	return (site->state = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0 ||
	       error_set_errno(error, errno, "cannot open %s", path);
}

/* So that the service can read the file, and a link in its folder cannot misdirect root. */
static bool become_owner(int folder, struct error *error)
{
	struct stat status;
	if (fstat(folder, &status) == 0 &&
	    (geteuid() != 0 || status.st_uid == 0 ||
	     (setgroups(0, NULL) == 0 && setgid(status.st_gid) == 0 && setuid(status.st_uid) == 0)))
		return true;
	return error_set_errno(error, errno, "cannot become the owner of the state folder");
}

static bool find_paths(struct site *site, const struct options *options, struct error *error)
{
	char folder[PATH_MAX], copy[PATH_MAX];
	struct stat status;
	if (!realpath(options->media, site->media) || stat(site->media, &status) != 0)
		return error_set_errno(error, errno, "cannot open the media folder %s", options->media);
	if (!S_ISDIR(status.st_mode))
		return error_set(error, "%s is not a folder", options->media);
	if (!path_escapes(options->state, site->media))
		return error_set(error, "the state folder holds secrets, so it cannot lie in %s",
		                 site->media);

	const char *name = basename(options->config);
	snprintf(copy, sizeof(copy), "%.*s.", (int)(name - options->config), options->config);
	if (!realpath(copy, folder))
		return error_set_errno(error, errno, "cannot find the folder of %s", options->config);
	return snprintf(site->config, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ||
	       error_set_errno(error, ENAMETOOLONG, "%s", options->config);
}

static void announce(const struct site *site, const struct listener *listener)
{
	char url[URL_MAX_BYTES];
	struct password_hash hash;
	if (listener_url(listener, site->uses_tls, url))
		log_info("listening on %s", url);
	else
		log_info("listening on port %d", listener_port(listener));
	if (!password_load_hash(site->state, &hash))
		log_warning("nothing is served until there is a password: vitrine-web --set-password");
}

static void do_chores_until(const sigset_t *signals, const struct site *site,
                            const struct listener *listener)
{
	do {
		invitation_offer(site, listener);
		media_lock();
		trash_expire(site);
		media_unlock();
		malloc_trim(0);
	} while (sigtimedwait(signals, NULL, &(struct timespec){CHORE_INTERVAL_S}) < 0);
	invitation_withdraw(site);
}

static bool serve(struct site *site, const struct options *options, struct error *error)
{
	/* What a request needed goes back to the system when it ends, whichever thread it had. */
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, 64 << 10);
	/* The group that may write the media folder may also write what is uploaded. */
	umask(002);
	signal(SIGPIPE, SIG_IGN);
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);

	struct listener listener;
	if (!find_paths(site, options, error) || !listener_open(&listener, options->listen, error))
		return false;
	site->uses_tls = options->certificate || !listener_is_loopback(&listener);
	struct certificate certificate = {0};
	struct MHD_Daemon *server = NULL;
	if (options->certificate
	        ? certificate_load(&certificate, options->certificate, options->key, error)
	        : !site->uses_tls || certificate_load_own(&certificate, site->state, error))
		server = server_start(site, listener.fd, &certificate, error);
	bool started = server;
	if (started) {
		announce(site, &listener);
		do_chores_until(&signals, site, &listener);
		server_stop(server);
	}
	certificate_finish(&certificate);
	return started;
}

static bool run(struct site *site, const struct options *options, struct error *error)
{
	if (sodium_init() < 0)
		return error_set(error, "cannot start libsodium");
	if (!open_state(site, options->state, error))
		return false;
	return options->sets_password
	           ? become_owner(site->state, error) && password_set_from_input(site->state, error)
	           : serve(site, options, error);
}

int main(int argc, char **argv)
{
	/* Those that only store their value come first, in the order of `values`. */
	static const struct option known[] = {
		{"listen", required_argument},
		{"config", required_argument},
		{"media", required_argument},
		{"socket", required_argument},
		{"state-dir", required_argument},
		{"certificate", required_argument},
		{"key", required_argument},
		{"host", required_argument, NULL, 'H'},
		{"eager-previews", no_argument, NULL, 'e'},
		{"set-password", no_argument, NULL, 'p'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'v'},
		{0},
	};
	struct options options = {DEFAULT_LISTEN, DEFAULT_CONFIG, DEFAULT_MEDIA, DEFAULT_STATE};
	struct site site = {0};
	const char **const values[] = {&options.listen, &options.config, &options.media,
	                               &site.socket,    &options.state,  &options.certificate,
	                               &options.key};
	int option, index, hosts = 0;
	while ((option = getopt_long(argc, argv, "h", known, &index)) != -1) {
		if (option == 0)
			*values[index] = optarg;
		else if (option == 'H' && hosts < SITE_MAX_HOSTS)
			site.hosts[hosts++] = optarg;
		else if (option == 'e')
			site.eager_previews = true;
		else if (option == 'p')
			options.sets_password = true;
		else
			break;
	}
	if (option == 'h' || option == 'v') {
		fputs(option == 'h' ? usage : "vitrine-web " VITRINE_VERSION "\n", stdout);
		return EXIT_SUCCESS;
	}
	if (option != -1 || optind < argc || (options.key && !options.certificate)) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	struct error error;
	if (run(&site, &options, &error))
		return EXIT_SUCCESS;
	log_error("%s", error.message);
	return EXIT_FAILURE;
}
