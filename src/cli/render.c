#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/cli.h"
#include "cli/export.h"
#include "cli/sheet.h"

#define TIME_MAX_S (20 * 366 * 86400.0)
/* Unless told otherwise a sheet shows each slide this far in, when it has got going. */
#define SHEET_TIME_NS (3 * NS_PER_S)

struct render_options {
	const char *output, *slide, *display, *base, *root;
	struct size size;
	struct date_option date;
	int64_t time_ns;
	int frames, threads;
	float fps;
	bool sheet;
};

static int64_t frame_time_ns(const struct render_options *options, int index)
{
	return max_int64(options->time_ns, 0) + llround(index * (double)NS_PER_S / options->fps);
}

static bool is_raw(const struct render_options *options)
{
	return strcmp(options->output, "-") == 0;
}

static bool has_extension(const struct render_options *options, const char *extension)
{
	const char *dot = strrchr(options->output, '.');
	return dot && strcasecmp(dot, extension) == 0;
}

static bool write_raw(const struct surface *picture, struct error *error)
{
	for (int y = 0; y < picture->height; y++) {
		size_t width = (size_t)picture->width;
		if (fwrite(surface_row(picture, y), sizeof(uint32_t), width, stdout) != width)
			return error_set_errno(error, errno, "cannot write to standard output");
	}
	return true;
}

static bool write_picture(const struct surface *picture, const struct render_options *options,
                          struct error *error)
{
	return is_raw(options) ? write_raw(picture, error)
	                       : cli_save_png(picture, options->output, error);
}

/* Draws the frames that the options ask for, and writes them or, given a sheet, adds them to it. */
static bool render_frames(const struct render_options *options,
                          const struct offline_render_options *setup, struct sheet *sheet,
                          struct error *error)
{
	struct offline_render *render = offline_render_create(setup, error);
	if (!render)
		return false;
	bool done = true;
	for (int i = 0; i < options->frames && done; i++) {
		int64_t time_ns = frame_time_ns(options, i);
		offline_render_draw(render, time_ns);
		struct player_status status;
		player_get_status(render->player, &status);
		if (i == 0 && status.off_cause != OFF_NOT && !is_raw(options))
			log_warning(
				"the screen is off at that time, so the picture is black: try another --date");
		if (!sheet) {
			done = write_picture(&render->picture, options, error);
			continue;
		}
		char label[SHOW_MAX_NAME_BYTES + 64];
		int length =
			snprintf(label, sizeof(label), "%s%s", setup->slide ? setup->slide : status.slide,
		             status.standby ? " (cannot play)" : "");
		if (options->frames > 1)
			snprintf(label + length, sizeof(label) - (size_t)length, " at %.10g s",
			         round((double)time_ns / NS_PER_MS) / 1000);
		done = sheet_add(sheet, render, label, error);
	}
	offline_render_destroy(render);
	return done;
}

/* Of a run of frames if there is one, and otherwise of every slide. */
static bool render_sheet(struct render_options options, struct offline_render_options setup,
                         struct error *error)
{
	const struct slide_list *slides = &setup.show->slides;
	bool each_slide = options.frames == 1 && !options.slide;
	if (options.frames == 1 && options.time_ns == KEY_UNSET)
		options.time_ns = SHEET_TIME_NS;
	setup.upright = true;

	struct sheet sheet;
	struct size size = size_rotated(setup.panel, display_rotation(setup.display, ROTATION_0));
	if (!sheet_init(&sheet, size, each_slide ? (int)slides->count : options.frames, error))
		return false;
	bool done = true;
	for (size_t i = 0; i < (each_slide ? slides->count : 1) && done; i++) {
		setup.slide = each_slide ? slides->items[i]->heading.name : options.slide;
		done = render_frames(&options, &setup, &sheet, error);
	}
	done = done && write_picture(&sheet.surface, &options, error);
	sheet_finish(&sheet);
	return done;
}

static bool render_output(struct render_options options, const struct offline_render_options *setup,
                          struct error *error)
{
	if (has_extension(&options, ".mp4"))
		return export_show(setup,
		                   &(struct export_options){options.output, frame_time_ns(&options, 0),
		                                            options.fps, options.frames},
		                   error);
	options.frames = max_int(options.frames, 1);
	return options.sheet ? render_sheet(options, *setup, error)
	                     : render_frames(&options, setup, NULL, error);
}

static int check_usage(const struct render_options *options)
{
	if (!options->output)
		return cli_misuse("say where to: -o FILE.png, -o FILE.mp4, or -o - for raw frames");
	if (options->frames / options->fps > TIME_MAX_S)
		return cli_misuse("the frames would span more than 20 years");
	if (is_raw(options))
		return isatty(STDOUT_FILENO)
		           ? cli_misuse("raw frames are for a pipe or a file, not a terminal")
		           : EXIT_SUCCESS;
	if (has_extension(options, ".mp4"))
		return options->sheet ? cli_misuse("a sheet is a picture: use -o FILE.png") : EXIT_SUCCESS;
	if (!has_extension(options, ".png"))
		return cli_misuse("the output must be a .png or .mp4 file, or - for raw frames");
	if (options->frames > 1 && !options->sheet)
		return cli_misuse("a PNG holds one frame: use -o - for raw frames, or --sheet");
	return EXIT_SUCCESS;
}

static int run(const void *given, char **operands)
{
	const struct render_options *options = given;
	int status = check_usage(options);
	if (status != EXIT_SUCCESS)
		return status;
	struct show *show = cli_load_show_in(operands[0], options->base, options->root);
	if (!show)
		return EXIT_FAILURE;

	struct error error;
	struct offline_render_options setup = {
		.show = show,
		.display = show_find_display(show, options->display, &error),
		.slide = options->slide,
		.panel = options->size,
		.threads = options->threads,
		.start_wall_ns = date_option_wall_ns(&options->date),
	};
	bool done = setup.display && render_output(*options, &setup, &error);
	show_unref(show);
	return done ? EXIT_SUCCESS : cli_fail(&error);
}

static bool parse_folder(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	char real[PATH_MAX];
	if (*text != '/' && !realpath(text, real))
		return error_set_errno(error, errno, "%s", text);
	return key_string.parse(key, *text == '/' ? text : real, context, value, error);
}

static const struct key_type key_folder = {"folder", parse_folder};

#define AT(member) offsetof(struct render_options, member)
static const struct key render_keys[] = {
	{"output", &key_string, AT(output), NULL,
     "FILE.png, FILE.mp4, or - for raw frames (B, G, R, unused)"},
	{"size", &key_size, AT(size), "1920x1080", "the size of the screen"},
	{"date", &key_date_option, AT(date), NULL,
     "when the show starts, in local time (default: now)"},
	{"time", &key_time, AT(time_ns), NULL, "how far into the show (default: 0)", 0, TIME_MAX_S},
	{"frames", &key_integer, AT(frames), NULL,
     "how many frames (default: 1, or the whole show for an MP4)", 1, 1e9},
	{"fps", &key_number, AT(fps), "60", "frames for each second of the show", 1e-6, 1e6},
	{"slide", &key_string, AT(slide), NULL, "draw only this slide, from its start"},
	{"display", &key_string, AT(display), NULL, "which [display NAME] (default: the first)"},
	{"sheet", &key_switch, AT(sheet), NULL, "make a contact sheet of the slides, or of --frames"},
	{"base", &key_folder, AT(base), NULL, "where relative paths start (default: beside CONFIG)"},
	{"root", &key_folder, AT(root), NULL, "read no media outside this folder"},
	OPTION_THREADS(struct render_options, threads),
	{0},
};

const struct command command_render = {
	"render",
	"CONFIG",
	1,
	1,
	"save a picture or a video of a show",
	render_keys,
	sizeof(struct render_options),
	run,
};
