#include "daemon/roster.h"

#include <strings.h>

#include "base/keys/words.h"
#include "base/log.h"

bool roster_init(struct roster *roster, const struct screen_options *options, struct error *error)
{
	*roster = (struct roster){*options};
	roster->stations[0] = station_create(options, error);
	roster->count = roster->stations[0] != NULL;
	return roster->count > 0;
}

void roster_finish(struct roster *roster)
{
	for (int i = 0; i < roster->count; i++)
		screen_stop(roster->stations[i]->screen, false);
	while (roster->retired) {
		struct station *station = roster->retired;
		roster->retired = station->next_retired;
		task_join(&station->retirement);
	}
	hotplug_stop(roster->options.hotplug);
	for (int i = 0; i < roster->count; i++)
		station_destroy(roster->stations[i]);
	hotplug_destroy(roster->options.hotplug);
}

static void shut_down(struct station *station)
{
	if (station->screen)
		screen_stop(station->screen, true);
	screen_destroy(station->screen);
	station->screen = NULL;
}

static void run_retirement(struct task *task)
{
	shut_down(CONTAINER_OF(task, struct station, retirement));
}

static void end_retirement(struct task *task)
{
	struct station *station = CONTAINER_OF(task, struct station, retirement);
	/* If no thread could be started, the work is still to do. */
	shut_down(station);
	station_destroy(station);
}

static void retire(struct roster *roster, struct station *station)
{
	struct error error;
	station->retirement = (struct task){run_retirement, end_retirement};
	station->next_retired = roster->retired;
	if (task_start(&station->retirement, roster->options.wakeup_fd, &error))
		roster->retired = station;
}

void roster_tidy(struct roster *roster)
{
	for (struct station **link = &roster->retired; *link;) {
		struct station *station = *link;
		if (task_finished(&station->retirement)) {
			*link = station->next_retired;
			task_join(&station->retirement);
		} else {
			link = &station->next_retired;
		}
	}
}

static bool has_connector(const struct station *station, const struct display_config *config)
{
	return config->connector &&
	       strcasecmp(config->connector, station->seen.display.panel.name) == 0;
}

static bool has_name(const struct station *station, const struct display_config *config)
{
	return show_names_equal(station_name(station), config->heading.name);
}

static bool is_spare(const struct station *station UNUSED,
                     const struct display_config *config UNUSED)
{
	return true;
}

/* Moves stations from the roster to `chosen`. A renamed section keeps its monitor lit. */
static void match(struct roster *roster, const struct show *show, struct station **chosen,
                  int count)
{
	static bool (*const rounds[])(const struct station *, const struct display_config *) = {
		has_connector,
		has_name,
		is_spare,
	};
	for (size_t round = 0; round < LENGTH_OF(rounds); round++) {
		for (int i = 0; i < count; i++) {
			for (int old = 0; old < roster->count && !chosen[i]; old++) {
				struct station **station = &roster->stations[old];
				if (*station && rounds[round](*station, show->displays[i])) {
					chosen[i] = *station;
					*station = NULL;
				}
			}
		}
	}
}

void roster_set_show(struct roster *roster, struct show *show, bool clock_trusted)
{
	int count = min_int((int)show->display_count, ROSTER_MAX_STATIONS);
	if (show->display_count > ROSTER_MAX_STATIONS)
		log_error("%s: a machine can have %d displays; the others stay dark", show->name, count);
	struct station *chosen[ROSTER_MAX_STATIONS] = {0};
	match(roster, show, chosen, count);
	for (int i = 0; i < roster->count; i++) {
		if (roster->stations[i])
			retire(roster, roster->stations[i]);
	}

	roster->count = 0;
	for (int i = 0; i < count; i++) {
		struct error error;
		struct station *station = chosen[i] ? chosen[i] : station_create(&roster->options, &error);
		if (!station) {
			log_error("[display %s]: %s", show->displays[i]->heading.name, error.message);
			continue;
		}
		station->config = show->displays[i];
		roster->stations[roster->count++] = station;
	}

	/* Only now that all exist, so that no panel is given away before the others have had a say. */
	roster->ticket++;
	for (int i = 0; i < roster->count; i++) {
		struct station *station = roster->stations[i];
		screen_set_clock(station->screen, clock_trusted);
		screen_set_show(station->screen, show, station->config);
		screen_give_ticket(station->screen, roster->ticket, false);
	}
}

struct audience roster_everyone(const struct roster *roster)
{
	return (struct audience){roster->stations, roster->count};
}

struct audience roster_find(const struct roster *roster, const char *name, struct error *error)
{
	struct suggestion suggestion = {.typed = name};
	for (int i = 0; i < roster->count; i++) {
		const char *known = station_name(roster->stations[i]);
		if (show_names_equal(known, name))
			return (struct audience){&roster->stations[i], 1};
		if (*known)
			suggestion_consider(&suggestion, known);
	}
	error_unknown(error, "display", &suggestion);
	return (struct audience){0};
}
