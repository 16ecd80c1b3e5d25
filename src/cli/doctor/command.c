#include <stdlib.h>

#include "cli/cli.h"
#include "cli/doctor/checks.h"
#include "config.h"

struct doctor_options {
	const char *socket;
	bool json;
};

static void examine(struct report *report, const char *socket, const char *config)
{
	check_board(report, "");
	check_system(report, "");
	check_memory(report, "");
	check_temperature(report, "");
	check_power(report, "");

	json_t *status = check_service(report, socket);
	if (!config)
		config = member_text(status, "config");
	struct show *show =
		check_configuration(report, config ? config : VITRINE_SYSCONFDIR "/vitrine.ini");
	check_permissions(report, show);
	check_confinement(report);
	check_addresses(report, status, show);
	check_clock(report, "", status);
	check_displays(report, status, show);
	check_cec(report, status, show);
	check_decoders(report);
	check_sound(report, status, show);
	check_input(report, "");
	show_unref(show);
	json_decref(status);
}

static int run(const void *given, char **operands)
{
	const struct doctor_options *options = given;
	struct report report = {json_array()};
	examine(&report, options->socket, operands[0]);
	int status = EXIT_SUCCESS;
	if (!report.checks)
		status = cli_fail(&(struct error){"out of memory"});
	else if (options->json)
		status = cli_print_json(json_pack("{s:O}", "checks", report.checks));
	else
		report_print(&report, stdout);
	json_decref(report.checks);
	return report.failed ? EXIT_FAILURE : status;
}

const struct command command_doctor = {
	.name = "doctor",
	.operands = "[CONFIG]",
	.max_operands = 1,
	.summary = "examine this machine, and say what to mend",
	.options =
		(const struct key[]){
			OPTION_JSON(struct doctor_options, json),
			{"socket", &key_string, offsetof(struct doctor_options, socket), NULL,
             "the path of the daemon's control socket"},
			{0},
		},
	.options_size = sizeof(struct doctor_options),
	.run = run,
};
