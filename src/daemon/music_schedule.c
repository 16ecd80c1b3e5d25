/* Which of the show's [music] sections plays now, and where. */

#include "daemon/daemon_private.h"

/* As with playlists, one with a rule comes before one without. */
static const struct music_config *choose(const struct show *show, const struct rule_moment *moment)
{
	for (int with_rule = 1; with_rule >= 0; with_rule--) {
		for (size_t i = 0; i < show->music.count; i++) {
			const struct music_config *config = show->music.items[i];
			if (rule_is_set(&config->when) == with_rule && rule_holds(&config->when, moment))
				return config;
		}
	}
	return NULL;
}

/* The first whose show is on. NULL if there is none, or if people must be able to hear an alarm. */
static const struct screen_status *screen_to_play_on(const struct head_list *heads)
{
	const struct screen_status *first = NULL;
	for (int i = heads->count - 1; i >= 0; i--) {
		const struct screen_status *screen = &heads->items[i]->seen;
		if (screen->player.message == MESSAGE_ALERT)
			return NULL;
		if (screen->served_ticket > 0 && screen->player.off_cause == OFF_NOT)
			first = screen;
	}
	return first;
}

void music_schedule_update(struct daemon *daemon)
{
	struct show *show = daemon->show;
	const struct screen_status *screen = screen_to_play_on(&daemon->heads);
	int64_t wall_ns = realtime_ns();
	struct rule_moment moment = rule_moment_at(wall_ns);
	const struct music_config *config =
		screen ? choose(show, daemon_trusts_clock(daemon) ? &moment : NULL) : NULL;
	/* A TV that comes back is then looked for anew. */
	bool is_lit = screen && screen->display.state == DISPLAY_ON;
	struct sound_route route =
		sound_route_of(show->system.audio, is_lit ? screen->display.panel.name : NULL);
	music_player_play(daemon->music, show, config, &route);
	if (show->music.count > 0)
		loop_arm_timer(daemon->music_timer, NS_PER_MINUTE - wall_ns % NS_PER_MINUTE);
}
