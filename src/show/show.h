#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "assets/data_config.h"
#include "media/address.h"
#include "pixel/target.h"
#include "scenes/scene.h"
#include "scenes/transition.h"
#include "show/problems.h"
#include "show/rule.h"

#define SHOW_MAX_BYTES (4 << 20)
#define SHOW_MAX_LINE_BYTES 65536
#define SHOW_MAX_SECTIONS 10000
#define SHOW_MAX_ADDRESSES 200
#define SHOW_MAX_NAME_BYTES 200
#define SHOW_MIN_DURATION_S 0.1
#define SHOW_MAX_DURATION_S 86400
/* Of `duration = forever`. It is longer than any other, yet may be added to a time. */
#define DURATION_FOREVER (SHOW_MAX_DURATION_S * NS_PER_S + 1)
/* Layers on one slide, and how far zones, textures and objects may lie inside one another. */
#define SHOW_MAX_LAYERS 32
#define SHOW_MAX_NESTING 32
#define WALL_MAX_SIDE 16

/* What every kind of section starts with. */
struct heading {
	const char *word; /* such as "slide" */
	const char *name; /* as typed; empty for a plain [display] */
	int line;
};

struct slide_list {
	size_t count;
	const struct slide **items;
};

struct layer_list {
	size_t count;
	const struct layer **items;
};

struct playlist_list {
	size_t count;
	const struct playlist **items;
};

struct display_mode {
	struct size size;       /* zero for the screen's preferred mode */
	int refresh_millihertz; /* zero for any */
};

enum display_rgb_range {
	DISPLAY_RGB_RANGE_AUTO,
	DISPLAY_RGB_RANGE_FULL,
	DISPLAY_RGB_RANGE_LIMITED,
};

struct wall_tile {
	int column, row; /* from 0 */
};

/* One `dim` line. */
struct dim {
	int percent;
	struct rule when;
	const struct dim *earlier;
};

struct display_config {
	struct heading heading;
	const char *host;      /* NULL for every machine */
	const char *connector; /* NULL for the first that is connected */
	struct display_mode mode;
	int rotation;        /* enum rotation, or KEY_UNSET for the way the panel is mounted */
	int touch_rotation;  /* enum rotation, or KEY_UNSET to follow the picture */
	int rgb_range;       /* enum display_rgb_range */
	int quality_percent; /* 0 for `auto` */
	struct length margin;
	struct rule on;
	int64_t sleep_after_ns; /* 0 for never */
	int brightness_percent;
	const struct dim *last_dim;
	bool cec;
	struct playlist_list playlists; /* those that it chooses from, in the file's order */

	struct size wall; /* in screens */
	struct wall_tile tile;
	struct length bezel[2]; /* between columns, and between rows */
};

enum system_clock {
	SYSTEM_CLOCK_AUTO,
	SYSTEM_CLOCK_TRUST,
};

enum system_input {
	SYSTEM_INPUT_YES,
	SYSTEM_INPUT_NO,
	SYSTEM_INPUT_KEYS,
	SYSTEM_INPUT_BUTTONS,
};

enum system_sync {
	SYSTEM_SYNC_OFF,
	SYSTEM_SYNC_CLOCK,
};

struct system_config {
	const char *timezone, *locale; /* NULL for the system's */
	const char *audio;
	int clock;                   /* enum system_clock */
	int input;                   /* enum system_input */
	int sync;                    /* enum system_sync */
	const struct slide *standby; /* NULL for the built-in one */
	bool usb;
	bool log_slides;
	int64_t resume_after_ns; /* how long a pause by a visitor lasts; 0 for no limit */
};

/* Part of the canvas, or of the enclosing zone. */
struct area {
	int preset; /* private to area.c; 0 if the lengths apply */
	struct length x, y, width, height;
};

struct slide {
	struct heading heading;
	size_t index; /* below the show's `content_count` */
	struct source source;
	struct items items;              /* the source's */
	const char *path;                /* of a file that it names, or NULL */
	bool only_background;            /* it names no source, so that is a flat colour */
	struct source caption;           /* no class if there is none */
	struct movement_config movement; /* of the caption */
	bool caption_is_source; /* a text that enters is made the caption of its own background */
	int64_t duration_ns;
	bool has_own_duration; /* not from [defaults], so it may cut a video */
	int64_t transition_ns; /* 0 for a cut; the player cuts it to the duration */
	struct transition_config transition;
	struct layer_list layers;
	struct layer_list zone_layers; /* what it has inside a zone: none of those from [defaults] */
	struct rule when;

	struct data_list requirements;  /* must have rows; includes `each`, and its table's data */
	const struct data_config *each; /* NULL, or it has an item for each row of this */
	const char *image_text;         /* NULL, or its `image` as typed, with fields of data */
	struct source without_image;    /* for when those name no picture that loads */

	int key_code;     /* as in linux/input-event-codes.h; 0 for none */
	bool listed;      /* by some playlist */
	bool in_zone;     /* a zone's playlist lists it */
	bool only_on_tap; /* unless it is listed */
};

/* What touching a layer does. Zero is nothing. */
struct tap {
	const struct slide *slide;
	bool goes_back;
};

struct layer {
	struct heading heading;
	struct tap tap;
	bool is_zone;
	bool has_backdrop;               /* a zone, on a background that is not clear */
	struct slide content;            /* its source, or a zone's background */
	struct playlist_list playlists;  /* a zone's, or one that holds just the content */
	bool takes_row;                  /* it has fields that a slide's `each` fills in */
	bool never_leaves;               /* the screen's playlists have several slides, all with it */
	struct area area, portrait_area; /* the second is zero if it is not given */
	struct movement_config movement;
	struct rule when;
};

enum playlist_order {
	PLAYLIST_LISTED,
	PLAYLIST_SHUFFLE,
};

enum playlist_start {
	PLAYLIST_START_NOW,
	PLAYLIST_START_AFTER_SLIDE,
};

struct playlist {
	struct heading heading;
	struct slide_list slides;
	struct rule when;
	struct data_list requirements;
	int order; /* enum playlist_order */
	int start; /* enum playlist_start */
	bool in_zone;
};

struct music_config {
	struct heading heading;
	const char *path; /* a file, a folder or a glob */
	int order;        /* enum playlist_order */
	int volume_percent, duck_percent;
	struct rule when;
};

struct music_list {
	size_t count;
	const struct music_config **items;
};

/* A path that the file names. */
struct path_mention {
	const char *path;
	int line, section_line;
	const struct path_mention *next;
};

/* A configuration that has passed every check. It never changes, so any thread may read it. */
struct show {
	const char *name;        /* the file's, for messages */
	const char *base_folder; /* absolute */
	const char *text;        /* the file as it was read */
	size_t text_length;
	uint64_t digest;   /* of all that the machines of a wall must agree on */
	bool confined;     /* to its base folder */
	const char *root;  /* the folder that its files must lie in, or NULL */
	struct show *host; /* as in its options */

	struct system_config system;
	size_t display_count, all_display_count;    /* each is at least one */
	const struct display_config **displays;     /* those that apply on this machine */
	const struct display_config **all_displays; /* whatever their `host` */

	/* In the file's order. */
	struct slide_list slides;
	struct layer_list layers;
	struct music_list music;
	struct data_list data; /* the sections, and then those of tables */
	struct playlist_list playlists;

	bool has_buttons;
	struct playlist unlisted; /* the slides that no playlist lists, and no key or button calls */
	struct slide blank;       /* the default background, for when rules leave nothing */
	struct slide standby;     /* the built-in one, for when nothing can play */
	size_t content_count;     /* of slides, with those two and the contents of layers */

	const struct path_mention *files;
	const struct address *addresses;
	const struct problem *warnings;

	atomic_int references;
	struct arena arena;
};

struct show_options {
	bool confined;           /* refuse addresses, and paths that lead out of the base folder */
	const char *root;        /* optional, and absolute: refuse paths that lead out of this one */
	const char *base_folder; /* optional, and absolute: for show_load, in place of the file's */
	/* Optional: a show whose displays and [system] apply instead, as the machine is still its. */
	struct show *host;
	/* Optional: gets every problem, in the order of the lines. Line 0 is the file as a whole. */
	void (*report)(void *context, const char *file, int line, const char *cause);
	void *context;
};

/*
 * These may block. `options` may be NULL. On failure `error` holds the first problem, and says how
 * many more there are.
 */
struct show *show_load(const char *path, const struct show_options *options, struct error *error);
struct show *show_parse(const char *text, size_t length, const char *name, const char *base_folder,
                        const struct show_options *options, struct error *error);
/* The file that `path` stands for, which differs if it is a link, and its show's base folder. */
bool show_locate(const char *path, char file[PATH_MAX], char folder[PATH_MAX], struct error *error);
/* The show that was compiled in. It needs no file. */
struct show *show_load_default(struct error *error);
/* The show of `start`, which ends in a section that is to have `text` exactly as it is. */
struct show *show_of_text(const char *start, const char *text, struct error *error);

/* A `report` for those: "FILE:LINE: cause" on standard error, for editors to jump to. */
void show_print_problem(void *context, const char *file, int line, const char *cause);

struct show *show_ref(struct show *show);
/* Takes NULL too. */
void show_unref(struct show *show);

/* These suggest the nearest name if there is no such thing. NULL is the first display here. */
const struct slide *show_find_slide(const struct show *show, const char *name, struct error *error);
const struct data_config *show_find_data(const struct show *show, const char *name,
                                         struct error *error);
const struct display_config *show_find_display(const struct show *show, const char *name,
                                               struct error *error);

/* Whether two names of sections are the same, whatever their case. */
bool show_names_equal(const char *a, const char *b);
bool show_names_file(const struct show *show, const char *path);

static inline bool layer_is_button(const struct layer *layer)
{
	return layer->tap.slide || layer->tap.goes_back;
}

/* As scenes and movements take a duration: 0 if there is no end. */
static inline int64_t duration_or_zero(int64_t duration_ns)
{
	return duration_ns == DURATION_FOREVER ? 0 : duration_ns;
}

/* Whether a video among its items plays for its own length, rather than for the duration. */
static inline bool slide_plays_clips_whole(const struct slide *slide)
{
	return !slide->items.is_clip || !slide->has_own_duration;
}

/*
 * A slide with no source is about its `zone_layers`, and needs one of them: a clock from
 * [defaults] is not enough. Returns how many it has to choose from; 0 for any other slide.
 */
static inline size_t slide_needed_layers(const struct slide *slide)
{
	return slide->only_background ? slide->zone_layers.count : 0;
}

/* Whether each of the slide's rows has an instance of that layer to itself. */
static inline bool slide_gives_row(const struct slide *slide, const struct layer *layer)
{
	for (size_t i = 0; slide && slide->each && layer->takes_row && i < slide->zone_layers.count;
	     i++) {
		if (slide->zone_layers.items[i] == layer)
			return true;
	}
	return false;
}

/* The first layer whose content it is, or in whose zone it plays; or NULL. */
const struct layer *show_layer_playing(const struct show *show, const struct slide *slide);
bool playlist_lists(const struct playlist *playlist, const struct slide *slide);

/* Where the layer is in the list; the list's count if it is not. */
size_t layer_list_find(const struct layer_list *list, const struct layer *layer);

static inline enum rotation display_rotation(const struct display_config *display,
                                             enum rotation mounted)
{
	return display->rotation == KEY_UNSET ? mounted : (enum rotation)display->rotation;
}

/*
 * The viewport is what is left of a panel once it is turned and has its margin. It is all of the
 * canvas, unless that is a wall's. A wall that fails the check counts as none.
 */
struct size display_canvas(const struct display_config *display, struct size panel,
                           enum rotation rotation);
struct rect display_viewport(const struct display_config *display, struct size panel,
                             enum rotation rotation);
bool display_check_wall(const struct display_config *display, struct size panel,
                        enum rotation rotation, struct error *error);

/* That of the first `dim` line whose rule holds, or else its `brightness`. */
int display_brightness_percent(const struct display_config *display,
                               const struct rule_moment *moment);

/* Never empty, though it may reach outside the stage. */
struct rect area_rect(const struct area *area, struct size stage);
/* Whichever of its areas suits the stage. */
struct rect layer_rect(const struct layer *layer, struct size stage);
/* Where a layer's slides play: its area, less a zone's border and padding. */
struct rect layer_content_rect(const struct layer *layer, struct size stage);
