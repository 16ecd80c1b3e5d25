#include <inttypes.h>

#include "assets/data.h"
#include "assets/download.h"
#include "assets/media_index.h"
#include "assets/video_status.h"
#include "base/local_time.h"
#include "config.h"
#include "daemon/daemon_private.h"
#include "daemon/message_styles.h"
#include "daemon/sensors.h"
#include "media/budget.h"

#define MAX_LISTED 200

static json_t *text_or_null(const char *text)
{
	return *text ? control_text(text) : json_null();
}

static const char *screen_word(enum display_state state)
{
	return state == DISPLAY_ON ? "on" : state == DISPLAY_OFF ? "off" : "absent";
}

static json_t *describe_display(const struct screen_status *status)
{
	const struct display_status *display = &status->display;
	if (display->state != DISPLAY_ON && display->state != DISPLAY_OFF)
		return json_null();
	const struct panel_identity *panel = &display->panel;
	const struct mode *mode = &display->mode;
	return json_pack(
		"{s:o, s:o, s:o, s:s, s:i, s:i, s:f, s:i}", "connector", control_text(panel->name),
		"device", text_or_null(panel->device.path), "driver", text_or_null(panel->driver), "output",
		display->method, "width", mode->size.width, "height", mode->size.height, "refresh_hz",
		mode->refresh_millihertz / 1000.0, "rotate", 90 * (int)status->layout.rotation);
}

static json_t *describe_quality(const struct screen_status *status)
{
	const struct painter_status *painter = &status->painter;
	struct quality quality = painter->quality;
	if (status->display.state != DISPLAY_ON || quality.percent == 0)
		return json_null();
	const char *enlarger = painter->enlarged_by_plane ? "plane" : "software";
	return json_pack("{s:i, s:s?, s:i, s:b}", "percent", quality.percent, "enlarged_by",
	                 quality.percent < 100 ? enlarger : NULL, "refreshes_per_frame",
	                 quality.interval, "video_on_plane", painter->video_on_plane);
}

static json_t *describe_off_cause(const struct player_status *player)
{
	static const char *const causes[] = {
		[OFF_NOT] = "",
		[OFF_BY_SCHEDULE] = "schedule",
		[OFF_BY_COMMAND] = "command",
		[OFF_ASLEEP] = "sleep",
	};
	return text_or_null(causes[player->message ? OFF_NOT : player->off_cause]);
}

static json_t *describe_screen_override(const struct screen_overrides *overrides)
{
	return overrides->screen == SCREEN_AUTO
	           ? json_null()
	           : json_string(overrides->screen == SCREEN_ON ? "on" : "off");
}

static json_t *describe_dimmer(const struct screen_status *status)
{
	static const char *const dimmers[] = {
		[DIMMER_NONE] = "software",
		[DIMMER_GAMMA] = "gamma",
		[DIMMER_BACKLIGHT] = "backlight",
	};
	bool is_dimmed = status->display.state == DISPLAY_ON && status->player.brightness_percent < 100;
	return is_dimmed ? json_string(dimmers[status->painter.dimmer]) : json_null();
}

static json_t *describe_clock(const struct daemon *daemon)
{
	static const char *const sources[] = {
		[CLOCK_SOURCE_NONE] = "",
		[CLOCK_SOURCE_NTP] = "ntp",
		[CLOCK_SOURCE_RTC] = "rtc",
		[CLOCK_SOURCE_SET] = "set",
	};
	char time[64];
	struct tm local = local_time_at(realtime_ns());
	strftime(time, sizeof(time), "%FT%T%z", &local);
	return json_pack("{s:b, s:o, s:s}", "trusted", daemon_trusts_clock(daemon), "source",
	                 text_or_null(sources[clock_watch_source(daemon->clock)]), "time", time);
}

static json_t *describe_cec(enum cec_state state)
{
	static const char *const states[] = {
		[CEC_NO_ADAPTER] = "no-adapter",
		[CEC_NO_ANSWER] = "no-answer",
		[CEC_ACKNOWLEDGED] = "acknowledged",
	};
	return state == CEC_DISABLED ? json_null() : json_string(states[state]);
}

/* Several displays may skip the same section. */
static void add_cause(json_t *list, const char *kind, const char *name, const char *cause)
{
	if (json_array_size(list) >= MAX_LISTED)
		return;
	json_t *item = json_pack("{s:o, s:o}", kind, control_text(name), "cause", control_text(cause));
	bool known = false;
	for (size_t i = 0; i < json_array_size(list); i++)
		known |= json_equal(json_array_get(list, i), item);
	if (!known)
		json_array_append(list, item);
	json_decref(item);
}

struct skipped_list {
	json_t *items;
	const struct show *show;
};

static void add_skipped_file(void *context, const struct skipped_file *file)
{
	const struct skipped_list *list = context;
	if (file->unplayable && list->show && show_names_file(list->show, file->path))
		return;
	struct error cause;
	error_set(&cause, "%.900s%s", file->cause, file->kept ? "; its last good version shows" : "");
	add_cause(list->items, "file", file->path, cause.message);
}

static void add_skipped_section(void *list, const char *section, const char *cause)
{
	add_cause(list, "section", section, cause);
}

static json_t *describe_skipped(const struct daemon *daemon)
{
	json_t *list = json_array();
	media_index_visit_skipped(daemon->index, add_skipped_file,
	                          &(struct skipped_list){list, daemon->show});
	for (int i = 0; i < daemon->heads.count; i++)
		player_visit_skipped(screen_player(daemon->heads.items[i]->screen), add_skipped_section,
		                     list);
	return list;
}

static void add_waiting(void *list, const char *slide, const char *cause)
{
	add_cause(list, "slide", slide, cause);
}

static json_t *describe_waiting(const struct head *head)
{
	json_t *list = json_array();
	player_visit_waiting(screen_player(head->screen), add_waiting, list);
	return list;
}

static void add_data(void *list, const struct data_status *data)
{
	if (json_array_size(list) < MAX_LISTED)
		json_array_append_new(
			list, json_pack("{s:o, s:I, s:o, s:o}", "name", control_text(data->name), "rows",
		                    (json_int_t)data->row_count, "age_seconds",
		                    data->age_ns < 0 ? json_null() : json_integer(data->age_ns / NS_PER_S),
		                    "error", text_or_null(data->error.message)));
}

/* Every display that plays has the same. */
static json_t *describe_data(const struct daemon *daemon)
{
	json_t *list = json_array();
	for (int i = 0; i < daemon->heads.count && json_array_size(list) == 0; i++)
		player_visit_data(screen_player(daemon->heads.items[i]->screen), add_data, list);
	return list;
}

static void add_video(void *list, const struct video_status *video)
{
	static const char *const ways[] = {
		[VIDEO_WAITING] = "waiting",
		[VIDEO_IN_SOFTWARE] = "software",
		[VIDEO_IN_HARDWARE] = "hardware",
		[VIDEO_IN_MEMORY] = "memory",
	};
	json_array_append_new(list, json_pack("{s:o, s:s, s:o}", "file", control_text(video->path),
	                                      "decoding", ways[video->decoding], "cause",
	                                      text_or_null(video->cause)));
}

static json_t *describe_videos(void)
{
	json_t *list = json_array();
	video_status_visit(add_video, list);
	return list;
}

static void add_address(void *list, const char *name, const struct download_status *status)
{
	json_t *age = status->age_ns < 0 ? json_null() : json_integer(status->age_ns / NS_PER_S);
	json_array_append_new(list,
	                      json_pack("{s:o, s:o, s:o}", "name", control_text(name), "age_seconds",
	                                age, "error", text_or_null(status->error.message)));
}

static json_t *describe_addresses(void)
{
	json_t *list = json_array();
	downloads_visit(add_address, list);
	return list;
}

static json_t *describe_music(const struct daemon *daemon)
{
	struct music_status music;
	music_player_get_status(daemon->music, &music);
	if (!*music.name)
		return json_null();
	return json_pack("{s:o, s:o, s:o}", "name", control_text(music.name), "file",
	                 text_or_null(music.file), "error", text_or_null(music.trouble.message));
}

static json_t *describe_memory(void)
{
	return json_pack("{s:I, s:I, s:I, s:I}", "media_bytes", (json_int_t)budget_used(BUDGET_MEDIA),
	                 "media_limit_bytes", (json_int_t)budget_limit(BUDGET_MEDIA), "loop_bytes",
	                 (json_int_t)budget_used(BUDGET_LOOPS), "loop_limit_bytes",
	                 (json_int_t)budget_limit(BUDGET_LOOPS));
}

static json_t *describe_slides(const struct show *show)
{
	json_t *list = json_array();
	for (size_t i = 0; show && i < show->slides.count && i < MAX_LISTED; i++)
		json_array_append_new(list, control_text(show->slides.items[i]->heading.name));
	return list;
}

static const char *origin_word(const struct daemon *daemon, const struct screen_status *screen)
{
	const struct player_status *player = &screen->player;
	static const char *const origins[] = {
		[ORIGIN_CONFIG] = "config",
		[ORIGIN_LAST_GOOD] = "last-good",
		[ORIGIN_DEFAULT] = "built-in",
		[ORIGIN_USB] = "usb",
	};
	if (!daemon->show)
		return "";
	if (player->standby)
		return "standby";
	/* A stick takes over only once its first slide is ready. */
	const struct config_status *config = config_manager_status(daemon->config);
	bool has_started = player->has_started && screen->served_ticket >= daemon->heads.show_ticket;
	return origins[has_started ? config->origin : config->own_origin];
}

struct member {
	const char *name;
	json_t *value;
};

/* Takes the object and the values. NULL if memory ran out for any of them. */
static json_t *with_members(json_t *object, const struct member *members, size_t count)
{
	int failed = 0;
	for (size_t i = 0; i < count; i++)
		failed |= json_object_set_new(object, members[i].name, members[i].value);
	if (!failed)
		return object;
	json_decref(object);
	return NULL;
}

static json_t *describe_head(const struct daemon *daemon, const struct head *head)
{
	struct screen_status screen;
	screen_get_status(head->screen, &screen);
	const struct player_status *player = &screen.player;
	bool syncs = daemon->show && daemon->show->system.sync == SYSTEM_SYNC_CLOCK;
	const struct member members[] = {
		{"name", text_or_null(head_name(head))},
		{"screen", json_string(screen_word(screen.display.state))},
		{"off_cause", describe_off_cause(player)},
		{"screen_override", describe_screen_override(&player->overrides)},
		{"brightness", json_integer(player->brightness_percent)},
		{"brightness_override", player->overrides.has_brightness
	                                ? json_integer(player->overrides.brightness_percent)
	                                : json_null()},
		{"dimmed_by", describe_dimmer(&screen)},
		{"display", describe_display(&screen)},
		{"display_error", text_or_null(screen.display.problem.message)},
		{"cec", describe_cec(screen.display.cec)},
		{"slide", text_or_null(player->slide)},
		{"playlist", text_or_null(player->playlist)},
		{"file", text_or_null(player->file)},
		{"waiting", describe_waiting(head)},
		{"slide_starts", json_integer((json_int_t)player->slide_starts)},
		{"paused", json_boolean(player->paused)},
		{"message", json_boolean(player->message)},
		{"message_style", text_or_null(player->message ? message_style_word(player->message) : "")},
		{"in_step", syncs ? json_boolean(player->in_step) : json_null()},
		{"hash", player->digest ? json_sprintf("%016" PRIx64, player->digest) : json_null()},
		{"frames", json_integer((json_int_t)screen.display.frames)},
		{"missed_frames", json_integer((json_int_t)screen.display.missed_frames)},
		{"fps", json_integer(screen.frames_per_second)},
		{"quality", describe_quality(&screen)},
		{"source", text_or_null(origin_word(daemon, &screen))},
	};
	return with_members(json_object(), members, LENGTH_OF(members));
}

json_t *status_describe(const struct daemon *daemon, const struct head *focus)
{
	json_t *status = NULL, *displays = json_array();
	for (int i = 0; i < daemon->heads.count; i++) {
		json_t *display = describe_head(daemon, daemon->heads.items[i]);
		if (daemon->heads.items[i] == focus)
			status = json_copy(display);
		json_array_append_new(displays, display);
	}

	const struct config_status *shows = config_manager_status(daemon->config);
	double celsius;
	bool alarm;
	const struct member members[] = {
		{"displays", displays},
		{"config", control_text(daemon->options->paths.config)},
		{"config_error", text_or_null(shows->config_error.message)},
		{"usb_error", text_or_null(shows->usb_error.message)},
		{"slides", describe_slides(daemon->show)},
		{"skipped", describe_skipped(daemon)},
		{"addresses", describe_addresses()},
		{"data", describe_data(daemon)},
		{"videos", describe_videos()},
		{"music", describe_music(daemon)},
		{"memory", describe_memory()},
		{"clock", describe_clock(daemon)},
		{"temperature_celsius",
	     sensors_temperature("/sys", &celsius) ? json_real(celsius) : json_null()},
		{"under_voltage",
	     sensors_under_voltage("/sys", &alarm) ? json_boolean(alarm) : json_null()},
		{"uptime_seconds", json_integer((monotonic_ns() - daemon->started_ns) / NS_PER_S)},
		{"version", json_string(VITRINE_VERSION)},
	};
	status = with_members(status, members, LENGTH_OF(members));
	return status ? status : control_error("out of memory");
}
