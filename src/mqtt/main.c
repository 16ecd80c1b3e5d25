/* vitrine-mqtt: joins the daemon's control socket to an MQTT broker. */

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/program.h"
#include "config.h"
#include "mqtt/bridge.h"

#define DEFAULT_CONFIG VITRINE_SYSCONFDIR "/mqtt.ini"

static const char usage[] = "Usage: vitrine-mqtt [OPTION...] [CONFIG]\n"
							"\n"
							"Report to an MQTT broker, and take commands from it.\n"
							"CONFIG defaults to " DEFAULT_CONFIG ".\n"
							"\n"
							"Options:\n"
							"  --socket PATH         the path of the daemon's control socket\n"
							"  --check               only read CONFIG, and print its problems\n"
							"  --help, --version\n";

static int run(const char *config, const char *socket, bool only_check)
{
	struct settings settings;
	struct error error;
	bool ok = settings_load(&settings, config);
	if (ok && !only_check && !(ok = bridge_run(&settings, socket, &error)))
		log_error("%s", error.message);
	settings_finish(&settings);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{"socket", required_argument, NULL, 's'},
		{"check", no_argument, NULL, 'c'},
		{"help", no_argument, NULL, 'h'},
		{"version", no_argument, NULL, 'v'},
		{0},
	};
	const char *socket = NULL;
	bool only_check = false;
	int option;
	while ((option = getopt_long(argc, argv, "h", options, NULL)) == 's' || option == 'c') {
		if (option == 's')
			socket = optarg;
		else
			only_check = true;
	}
	if (option == 'h' || option == 'v') {
		fputs(option == 'h' ? usage : "vitrine-mqtt " VITRINE_VERSION "\n", stdout);
		return EXIT_SUCCESS;
	}
	if (option != -1 || argc - optind > 1) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}
	return run(optind < argc ? argv[optind] : DEFAULT_CONFIG, socket, only_check);
}
