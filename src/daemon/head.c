#include "daemon/head.h"

#include <stdlib.h>
#include <syslog.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#include "base/log.h"

#define SLIDE_STARTED_ID "5f0c3b6e8d4a4f1b9a27c1e64b7d90a3"

struct head *head_create(const struct screen_options *options, struct error *error)
{
	struct head *head = allocate(1, sizeof(*head), error);
	if (!head)
		return NULL;
	head->screenshot.fd = -1;
	if ((head->screen = screen_create(options, error)))
		return head;
	free(head);
	return NULL;
}

void head_destroy(struct head *head)
{
	screen_destroy(head->screen);
	free(head);
}

const char *head_name(const struct head *head)
{
	return head->config ? head->config->heading.name : "";
}

static void log_slide(const struct head *head)
{
	const struct player_status *player = &head->seen.player;
	const char *name = head_name(head), *on = *name ? " on " : "";
	if (!log_goes_to_journal()) {
		log_info("playing %s%s%s%s%s", player->slide, on, name, *player->file ? ": " : "",
		         player->file);
		return;
	}
	sd_journal_send("MESSAGE=playing %s%s%s", player->slide, on, name,
	                "MESSAGE_ID=" SLIDE_STARTED_ID, "PRIORITY=%d", LOG_INFO, "VITRINE_SLIDE=%s",
	                player->slide, "VITRINE_PLAYLIST=%s", player->playlist, "VITRINE_FILE=%s",
	                player->file, "VITRINE_DISPLAY=%s", name, "VITRINE_CONNECTOR=%s",
	                head->seen.display.panel.name, NULL);
}

/* Proof of play covers only what could be seen. */
static bool slide_became_visible(const struct screen_status *now,
                                 const struct screen_status *before)
{
	return now->display.state == DISPLAY_ON && *now->player.slide && !now->player.message &&
	       now->player.slide_starts != before->player.slide_starts;
}

void head_begin_update(struct head *head, const struct show *show)
{
	struct screen_status before = head->seen;
	screen_get_status(head->screen, &head->seen);
	head->screenshot = screen_collect_screenshot(head->screen);
	if (show->system.log_slides && slide_became_visible(&head->seen, &before))
		log_slide(head);
}

void head_end_update(struct head *head)
{
	if (head->screenshot.fd >= 0)
		close(head->screenshot.fd);
	head->screenshot = (struct screenshot){.fd = -1};
}
