#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "cli/cli.h"
#include "daemon/control.h"
#include "display/survey.h"

struct displays_options {
	bool json;
};

static const char *const connection_words[] = {
	[CONNECTION_NONE] = "disconnected",
	[CONNECTION_UNKNOWN] = "unknown",
	[CONNECTION_PRESENT] = "connected",
};

/* A framebuffer that imitates a card is hidden by whoever has that card. */
static bool is_in_use(const struct survey *survey, const struct panel *panel)
{
	if (panel->identity.kind == OUTPUT_KMS)
		return !panel->card;
	return panel->identity.device.has_card && survey->obstructed;
}

static json_t *describe_panel(const struct survey *survey, const struct panel *panel)
{
	json_t *modes = json_array();
	for (int i = 0; i < panel->mode_count; i++) {
		const struct mode *mode = &panel->modes[i];
		json_array_append_new(
			modes, json_pack("{s:i, s:i, s:f, s:b, s:b}", "width", mode->size.width, "height",
		                     mode->size.height, "refresh_hz", mode->refresh_millihertz / 1000.0,
		                     "interlaced", mode->interlaced, "preferred", mode->preferred));
	}
	const struct panel_identity *identity = &panel->identity;
	return json_pack("{s:s, s:s, s:b, s:s, s:o, s:s, s:o}", "connector", identity->name, "status",
	                 connection_words[panel->connection], "in_use", is_in_use(survey, panel),
	                 "device", identity->device.path, "driver", control_text(identity->driver),
	                 "output", output_kind_names[identity->kind], "modes", modes);
}

static int print_json(const struct survey *survey)
{
	json_t *panels = json_array();
	for (int i = 0; i < survey->panel_count; i++)
		json_array_append_new(panels, describe_panel(survey, &survey->panels[i]));
	return cli_print_json(panels);
}

static void print_panel(const struct survey *survey, const struct panel *panel)
{
	const struct panel_identity *identity = &panel->identity;
	printf("%s: %s%s (%s, %s)\n", identity->name, connection_words[panel->connection],
	       is_in_use(survey, panel) ? ", in use" : "", identity->device.path, identity->driver);
	for (int i = 0; i < panel->mode_count; i++) {
		const struct mode *mode = &panel->modes[i];
		printf("  %dx%d@%.2f%s%s%s\n", mode->size.width, mode->size.height,
		       mode->refresh_millihertz / 1000.0, mode->interlaced ? "  interlaced" : "",
		       mode->preferred ? "  preferred" : "", i == 0 ? "  default" : "");
	}
}

static int print_text(const struct survey *survey)
{
	for (int i = 0; i < survey->panel_count; i++)
		print_panel(survey, &survey->panels[i]);
	if (survey->panel_count == 0)
		log_info("found no display hardware");
	return EXIT_SUCCESS;
}

static int run(const void *given, char **operands UNUSED)
{
	const struct displays_options *options = given;
	struct survey survey = {0};
	survey_take(&survey, OUTPUT_AUTO, &(struct card_set){0}, true);
	/* A daemon that is starting must not have to wait for a slow reader of our output. */
	card_set_clear(&survey.cards);
	for (int i = 0; i < survey.panel_count; i++)
		modes_rank(survey.panels[i].modes, survey.panels[i].mode_count, (struct mode_wish){{0}});

	int status = survey.obstructed && survey.panel_count == 0 ? cli_fail(&survey.obstacle)
	             : options->json                              ? print_json(&survey)
	                                                          : print_text(&survey);
	survey_finish(&survey);
	return status;
}

const struct command command_displays = {
	.name = "displays",
	.operands = "",
	.summary = "list connectors and their modes",
	.options = (const struct key[]){OPTION_JSON(struct displays_options, json), {0}},
	.options_size = sizeof(struct displays_options),
	.run = run,
};
