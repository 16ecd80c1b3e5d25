#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "cli/cli.h"
#include "daemon/control.h"
#include "display/panel_scan.h"

struct displays_options {
	bool json;
};

static const char *const connection_words[] = {
	[CONNECTION_NONE] = "disconnected",
	[CONNECTION_UNKNOWN] = "unknown",
	[CONNECTION_PRESENT] = "connected",
};

/* A framebuffer that imitates a card is hidden by whoever has that card. */
static bool is_in_use(const struct panel_scan *scan, const struct panel *panel)
{
	if (panel->identity.kind == OUTPUT_KMS)
		return !panel->card;
	return panel->identity.device.has_card && scan->obstructed;
}

static json_t *describe_panel(const struct panel_scan *scan, const struct panel *panel)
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
	                 connection_words[panel->connection], "in_use", is_in_use(scan, panel),
	                 "device", identity->device.path, "driver", control_text(identity->driver),
	                 "output", output_kind_names[identity->kind], "modes", modes);
}

static int print_json(const struct panel_scan *scan)
{
	json_t *panels = json_array();
	for (int i = 0; i < scan->panel_count; i++)
		json_array_append_new(panels, describe_panel(scan, &scan->panels[i]));
	return cli_print_json(panels);
}

static void print_panel(const struct panel_scan *scan, const struct panel *panel)
{
	const struct panel_identity *identity = &panel->identity;
	printf("%s: %s%s (%s, %s)\n", identity->name, connection_words[panel->connection],
	       is_in_use(scan, panel) ? ", in use" : "", identity->device.path, identity->driver);
	for (int i = 0; i < panel->mode_count; i++) {
		const struct mode *mode = &panel->modes[i];
		printf("  %dx%d@%.2f%s%s%s\n", mode->size.width, mode->size.height,
		       mode->refresh_millihertz / 1000.0, mode->interlaced ? "  interlaced" : "",
		       mode->preferred ? "  preferred" : "", i == 0 ? "  default" : "");
	}
}

static int print_text(const struct panel_scan *scan)
{
	for (int i = 0; i < scan->panel_count; i++)
		print_panel(scan, &scan->panels[i]);
	if (scan->panel_count == 0)
		log_info("found no display hardware");
	return EXIT_SUCCESS;
}

static int run(const void *given, char **operands UNUSED)
{
	const struct displays_options *options = given;
	struct panel_scan scan = {0};
	panel_scan_run(&scan, OUTPUT_AUTO, &(struct card_set){0}, true);
	/* A daemon that is starting must not have to wait for a slow reader of our output. */
	card_set_clear(&scan.cards);
	for (int i = 0; i < scan.panel_count; i++)
		modes_rank(scan.panels[i].modes, scan.panels[i].mode_count, scan.panels[i].millimetres,
		           (struct mode_request){{0}});

	int status = scan.obstructed && scan.panel_count == 0 ? cli_fail(&scan.obstacle)
	             : options->json                          ? print_json(&scan)
	                                                      : print_text(&scan);
	panel_scan_finish(&scan);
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
