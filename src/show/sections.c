#include "show/sections.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "scenes/background.h"
#include "scenes/models/object.h"
#include "show/show.h"

static bool parse_mode(UNUSED const struct key *key, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	struct display_mode *mode = value;
	if (key_word_is(text, "auto") || key_word_is(text, "preferred"))
		return true;

	char size[64], rate[64] = "";
	const char *at = strchrnul(text, '@');
	snprintf(size, sizeof(size), "%.*s", (int)(at - text), text);
	if (!key_size.parse(&(struct key){0}, size, context, &mode->size, error))
		return false;
	if (!*at)
		return true;

	at += 1 + strspn(at + 1, " ");
	const char *unit = strcasestr(at, "hz");
	snprintf(rate, sizeof(rate), "%.*s", (int)(unit && !unit[2] ? (size_t)(unit - at) : strlen(at)),
	         at);
	float hertz;
	if (!key_number.parse(&(struct key){.min = 1, .max = 1000}, rate, context, &hertz, error))
		return error_prefix(error, "the refresh rate");
	mode->refresh_millihertz = (int)lroundf(hertz * 1000);
	return true;
}

/* A choice whose `yes` and `no` may be spelt as any switch's. */
static bool parse_input(const struct key *key, const char *text, struct key_context *context,
                        void *value, struct error *error)
{
	bool on;
	if (key_switch.parse(key, text, context, &on, error))
		text = on ? "yes" : "no";
	return key_choice.parse(key, text, context, value, error);
}

static bool parse_quality(const struct key *key UNUSED, const char *text,
                          struct key_context *context, void *value, struct error *error)
{
	float share = key_word_is(text, "full") ? 1 : 0;
	if (share == 0 && !key_word_is(text, "auto") &&
	    !key_percentage.parse(&(struct key){.min = 0.1f, .max = 1}, text, context, &share, error))
		return error_set(error, "'%s' is not auto, full or a percentage from 10%% to 100%%", text);
	*(int *)value = (int)lroundf(100 * share);
	return true;
}

static bool parse_duration(const struct key *key, const char *text, struct key_context *context,
                           void *value, struct error *error)
{
	*(int64_t *)value = DURATION_FOREVER;
	return key_word_is(text, "forever") || key_time.parse(key, text, context, value, error);
}

static const struct key_type key_duration = {"time", parse_duration};
static const struct key_type key_quality = {"quality", parse_quality};
static const struct key_type key_input = {"choice", parse_input};
static const struct key_type key_mode = {"mode", parse_mode};

#define CHOICES(...)                 \
	.choices = (const char *const[]) \
	{                                \
		__VA_ARGS__, NULL            \
	}

static const char *const rotations[] = {"0", "90", "180", "270", NULL};

#define AT(member) offsetof(struct display_config, member)
static const struct key display_keys[] = {
	{"connector", &key_string, AT(connector), NULL,
     "the socket that the screen is plugged into, such as HDMI-A-1"},
	{"mode", &key_mode, AT(mode), "auto", "the screen's size and rate, such as 1920x1080@60"},
	{"rotate", &key_choice, AT(rotation), NULL, "how many degrees the show is turned clockwise",
     .choices = rotations},
	{"touch-rotate", &key_choice, AT(touch_rotation), NULL,
     "turns touches, if they land in the wrong place", .choices = rotations},
	{"rgb-range", &key_choice, AT(rgb_range), "auto",
     "try full if black looks grey, or limited if shadows vanish",
     CHOICES("auto", "full", "limited")},
	{"quality", &key_quality, AT(quality_percent), "auto",
     "how large effects and 3D are drawn: auto, full or a percentage"},
	{"margin", &key_length, AT(margin), "0", "a black border, for a TV that cuts off the edges", 0,
     400},
	{"on", &key_rule, AT(on), NULL, "the opening hours, such as Mon-Sat 9am-6pm"},
	{"sleep-after", &key_time, AT(sleep_after_ns), "0",
     "how long the screen stays on after a touch or key press; 0 means always", 0, 86400},
	{"brightness", &key_percent, AT(brightness_percent), "100%", "the usual brightness", 0, 100},
	{"dim", &key_dim, AT(last_dim), NULL,
     "another brightness and its hours, such as 30% 20:00-07:00", 0, 100},
	{"cec", &key_switch, AT(cec), "no", "switch the TV on and off over HDMI"},
	{"playlists", &key_playlists, AT(playlists), NULL,
     "the only playlists that this screen may play"},
	{"host", &key_string, AT(host), NULL,
     "the host name of the only machine that uses this section"},
	{"wall", &key_size, AT(wall), "1x1", "how many screens a wall has across and down, such as 3x2",
     1, WALL_MAX_SIDE},
	{"tile", &key_wall_tile, AT(tile), "1 1", "this screen's column and row in the wall"},
	{"bezel", &key_bezel, AT(bezel), "0", "the gap between the pictures of neighbouring screens"},
	{0},
};
#undef AT

#define AT(member) offsetof(struct system_config, member)
static const struct key system_keys[] = {
	{"timezone", &key_time_zone, AT(timezone), NULL, "the time zone, such as Europe/Paris"},
	{"locale", &key_string, AT(locale), NULL, "the language of dates and subtitles, such as fr_FR"},
	{"audio", &key_string, AT(audio), "auto",
     "where sound goes: auto, hdmi, headphones or an ALSA device"},
	{"clock", &key_choice, AT(clock), "auto",
     "whether to trust the time before a time server confirms it", CHOICES("auto", "trust")},
	{"input", &key_input, AT(input), "yes", "what visitors may do",
     CHOICES("yes", "no", "keys", "buttons")},
	{"resume-after", &key_time, AT(resume_after_ns), "60s",
     "how long a pause or a menu waits for a visitor; 0 means no limit", 0, 86400},
	{"standby", &key_slide, AT(standby), NULL, "the slide that shows when nothing else can"},
	{"usb", &key_switch, AT(usb), "no", "play a USB stick while it is inserted"},
	{"sync", &key_choice, AT(sync), "off", "clock keeps several screens in step by the time of day",
     CHOICES("off", "clock")},
	{"log-slides", &key_switch, AT(log_slides), "no", "log the start of each slide"},
	{0},
};
#undef AT

#define AT(member) offsetof(struct slide, member)
static const struct key timing_keys[] = {
	{"duration", &key_duration, AT(duration_ns), "10s", "how long it plays, or forever",
     SHOW_MIN_DURATION_S, SHOW_MAX_DURATION_S},
	{"transition-time", &key_time, AT(transition_ns), "1s", "how long it takes to come in", 0,
     SHOW_MAX_DURATION_S},
	{0},
};

static const struct key slide_keys[] = {
	{"layers", &key_layers, AT(layers), "none",
     "the layers that lie over it, with later ones on top"},
	{"when", &key_rule, AT(when), NULL, "when it may play, such as Mon-Fri 11:30-14:00"},
	{"requires", &key_requirements, AT(requirements), NULL,
     "it shows only while this data has rows"},
	{"each", &key_each, AT(each), NULL, "plays it once for each row of data:NAME"},
	{"key", &key_input_key, AT(key_code), NULL, "a key that plays it when pressed, such as f1"},
	{"background", &key_background, AT(source.look.background), "black",
     "the colour behind it, or several colours for a gradient"},
	{0},
};

static const struct key_group slide_groups[] = {{slide_keys}, {entrance_keys, AT(movement)}, {0}};
const struct key_group slide_timing_keys[] = {
	{timing_keys}, {transition_keys, AT(transition)}, {0}};
const struct key_group slide_look_keys[] = {{look_keys, AT(source.look)}, {0}};
#undef AT

#define AT(member) offsetof(struct layer, member)
static const struct key layer_keys[] = {
	{"playlist", &key_playlists, AT(playlists), NULL,
     "makes the layer a zone, which plays these playlists"},
	{"area", &key_area, AT(area), "full",
     "where it lies: a place such as top-left, or x y width height"},
	{"portrait-area", &key_area, AT(portrait_area), NULL, "its area on a screen that is upright"},
	{"when", &key_rule, AT(when), NULL, "when it shows, such as Sat,Sun 9am-noon"},
	{"requires", &key_requirements, AT(content.requirements), NULL,
     "it shows only while this data has rows"},
	{"tap", &key_tap, AT(tap), NULL, "makes it a button that plays this slide, or goes back"},
	{"background", &key_background, AT(content.source.look.background), "clear",
     "a colour that fills its area, or several for a gradient"},
	{"radius", &key_length, AT(content.source.look.box.radius), "0", "rounds its corners", 0,
     CANVAS_MAX_SIDE},
	{"border", &key_border, AT(content.source.look.box.border), "none",
     "a line around it: a width and a colour"},
	{0},
};

static const struct key_group layer_groups[] = {
	{layer_keys}, {movement_keys, AT(movement)}, {entrance_keys, AT(movement)}, {0}};
#undef AT

#define AT(member) offsetof(struct playlist, member)
static const struct key playlist_keys[] = {
	{"slides", &key_slides, AT(slides), NULL, "the slides that it plays"},
	{"when", &key_rule, AT(when), NULL, "when it takes over the screen, such as 07:00-11:30"},
	{"requires", &key_requirements, AT(requirements), NULL,
     "it shows only while this data has rows"},
	{"order", &key_choice, AT(order), "listed", "the order of its slides",
     CHOICES("listed", "shuffle")},
	{"start", &key_choice, AT(start), "now", "whether it lets the slide on screen finish",
     CHOICES("now", "after-slide")},
	{0},
};
#undef AT

#define AT(member) offsetof(struct music_config, member)
static const struct key music_keys[] = {
	{"source", &key_path, AT(path), NULL, "a sound file, a folder or a glob"},
	{"order", &key_choice, AT(order), "listed", "the order of its tracks",
     CHOICES("listed", "shuffle")},
	{"volume", &key_percent, AT(volume_percent), "100%", "how loud it is", 0, 100},
	{"duck", &key_percent, AT(duck_percent), "15%",
     "the share of that volume while a video has sound", 0, 100},
	{"when", &key_rule, AT(when), NULL, "when it plays, such as 09:00-18:00"},
	{0},
};
#undef AT

#define GROUP(keys)            \
	(const struct key_group[]) \
	{                          \
		{keys},                \
		{                      \
			0                  \
		}                      \
	}

const struct section_class section_classes[] = {
	[SECTION_DISPLAY] = {NAME_OPTIONAL, sizeof(struct display_config), GROUP(display_keys)},
	[SECTION_SYSTEM] = {NAME_NONE, sizeof(struct system_config), GROUP(system_keys)},
	[SECTION_DEFAULTS] = {NAME_NONE, 0, GROUP(NULL)},
	[SECTION_SLIDE] = {NAME_REQUIRED, sizeof(struct slide), slide_groups},
	[SECTION_LAYER] = {NAME_REQUIRED, sizeof(struct layer), layer_groups},
	[SECTION_PLAYLIST] = {NAME_REQUIRED, sizeof(struct playlist), GROUP(playlist_keys)},
	[SECTION_OBJECT] = {NAME_REQUIRED, sizeof(struct object_config), object_keys},
	[SECTION_DATA] = {NAME_REQUIRED, sizeof(struct data_config), data_section_keys},
	[SECTION_MUSIC] = {NAME_REQUIRED, sizeof(struct music_config), GROUP(music_keys)},
};
