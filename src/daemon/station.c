#include "daemon/station.h"

#include <stdlib.h>
#include <syslog.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#include "base/log.h"

#define SLIDE_STARTED_ID "5f0c3b6e8d4a4f1b9a27c1e64b7d90a3"

struct station *station_create(const struct screen_options *options, struct error *error)
{
	struct station *station = allocate(1, sizeof(*station), error);
	if (!station)
		return NULL;
	station->screenshot.fd = -1;
	if ((station->screen = screen_create(options, error)))
		return station;
	free(station);
	return NULL;
}

void station_destroy(struct station *station)
{
	screen_destroy(station->screen);
	free(station);
}

const char *station_name(const struct station *station)
{
	return station->config ? station->config->heading.name : "";
}

static void log_slide(const struct station *station)
{
	const struct player_status *player = &station->seen.player;
	const char *name = station_name(station), *on = *name ? " on " : "";
	if (!getenv("JOURNAL_STREAM")) {
		log_info("playing %s%s%s%s%s", player->slide, on, name, *player->file ? ": " : "",
		         player->file);
		return;
	}
	sd_journal_send("MESSAGE=playing %s%s%s", player->slide, on, name,
	                "MESSAGE_ID=" SLIDE_STARTED_ID, "PRIORITY=%d", LOG_INFO, "VITRINE_SLIDE=%s",
	                player->slide, "VITRINE_PLAYLIST=%s", player->playlist, "VITRINE_FILE=%s",
	                player->file, "VITRINE_DISPLAY=%s", name, "VITRINE_CONNECTOR=%s",
	                station->seen.display.panel.name, NULL);
}

/* Proof of play covers only what could be seen. */
static bool slide_became_visible(const struct screen_status *now,
                                 const struct screen_status *before)
{
	return now->display.state == DISPLAY_ON && *now->player.slide && !now->player.message &&
	       now->player.slide_starts != before->player.slide_starts;
}

void station_begin_update(struct station *station, const struct show *show)
{
	struct screen_status before = station->seen;
	screen_get_status(station->screen, &station->seen);
	station->screenshot = screen_collect_screenshot(station->screen);
	if (show->system.log_slides && slide_became_visible(&station->seen, &before))
		log_slide(station);
}

void station_end_update(struct station *station)
{
	if (station->screenshot.fd >= 0)
		close(station->screenshot.fd);
	station->screenshot = (struct screenshot){.fd = -1};
}
