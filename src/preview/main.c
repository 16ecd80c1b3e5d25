/* vitrine-preview: plays a show in a desktop window, and reloads it when it is saved. */

#include <stdlib.h>

#include "assets/deps.h"
#include "assets/download.h"
#include "assets/stamp.h"
#include "base/cpu.h"
#include "base/log.h"
#include "base/program.h"
#include "preview/controls.h"
#include "preview/window.h"

#define FRAME_NS (NS_PER_S / 60)
#define FILE_CHECK_NS (150 * NS_PER_MS)
#define USUAL_PANEL ((struct size){1280, 720})

struct options {
	const char *path, *slide, *display;
	struct size size; /* of the window; zero for the usual, turned as the display is */
};

struct preview {
	struct options options;
	struct show *show;
	const struct display_config *display;
	bool file_is_bad;
	struct stamp loaded, seen; /* the file when it was last read, and when last looked at */
	int64_t next_check_ns;

	struct window window;
	struct media_index *index;
	struct player *player;
	struct frame frame;
};

static const char *unless_empty(const char *word)
{
	return *word ? word : NULL;
}

/* `vitrine preview` gives the file, size, slide and display. Those not chosen are empty. */
static bool parse_options(struct options *options, int argc, char **argv)
{
	static const struct key size_key = {"size", &key_size, .min = 1, .max = CANVAS_MAX_SIDE};
	if (argc != 5)
		return false;
	*options = (struct options){argv[1], unless_empty(argv[3]), unless_empty(argv[4])};
	return !*argv[2] ||
	       key_size.parse(&size_key, argv[2], NULL, &options->size, &(struct error){0});
}

/* A bad file is reported, and leaves the show as it is. */
static bool load(struct preview *preview)
{
	const struct options *options = &preview->options;
	struct error error;
	preview->loaded = preview->seen = stamp_of(options->path);
	preview->file_is_bad = true;
	struct show *show =
		show_load(options->path, &(struct show_options){.report = show_print_problem}, &error);
	if (!show)
		return false;
	const struct display_config *display = show_find_display(show, options->display, &error);
	if (!display || (options->slide && !show_find_slide(show, options->slide, &error))) {
		log_error("%s", error.message);
		show_unref(show);
		return false;
	}
	show_unref(preview->show);
	preview->show = show;
	preview->display = display;
	preview->file_is_bad = false;
	return true;
}

static void play(struct preview *preview)
{
	player_set_show(preview->player, preview->show, preview->display,
	                window_size(&preview->window));
}

/* An editor may write in several steps, so a change counts once two looks agree. */
static void follow_file(struct preview *preview, int64_t now_ns)
{
	if (now_ns < preview->next_check_ns)
		return;
	preview->next_check_ns = now_ns + FILE_CHECK_NS;
	struct stamp before = preview->seen;
	preview->seen = stamp_of(preview->options.path);
	if (stamp_equal(&preview->seen, &before) && !stamp_equal(&preview->seen, &preview->loaded) &&
	    load(preview))
		play(preview);
}

static void update_title(struct preview *preview, struct player_report report)
{
	struct player_status status;
	char steering[128], title[SHOW_MAX_NAME_BYTES + 256];
	player_get_status(preview->player, &status);
	controls_describe(steering, sizeof(steering), &preview->frame);
	snprintf(title, sizeof(title), "%s%s%s%s - Vitrine",
	         report.screen_on ? status.slide : "off hours", steering,
	         status.paused ? " (paused)" : "",
	         preview->file_is_bad ? " (the file has errors)" : "");
	window_set_title(&preview->window, title);
}

/* Returns false when it is time to quit. */
static bool handle_events(struct preview *preview)
{
	SDL_Event event;
	bool resized = false;
	while (SDL_PollEvent(&event)) {
		SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
		if (event.type == SDL_QUIT || key == SDLK_q || key == SDLK_ESCAPE)
			return false;
		if (event.type == SDL_WINDOWEVENT) {
			preview->window.exposed = true;
			resized |= event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED;
		}
		controls_handle(&event, preview->player, &preview->frame);
	}
	if (resized)
		play(preview);
	return true;
}

/*
 * It polls even when all is still, which costs next to nothing. An SDL that waits for events wakes
 * itself over a second connection, which can reach the window after it has closed, and X11 then
 * ends the program with an error.
 */
static bool run(struct preview *preview, struct error *error)
{
	for (;;) {
		int64_t now_ns = monotonic_ns();
		follow_file(preview, now_ns);
		struct player_report report = player_frame(
			preview->player, &(struct player_clock){now_ns, realtime_ns(), true}, &preview->frame);
		if (report.canvas.width > 0 &&
		    !window_show(&preview->window, &preview->frame, report.canvas, error))
			return false;
		update_title(preview, report);

		SDL_Delay((Uint32)max_int64((now_ns + FRAME_NS - monotonic_ns()) / NS_PER_MS, 0));
		if (!handle_events(preview))
			return true;
	}
}

static bool start(struct preview *preview, struct error *error)
{
	struct size size = preview->options.size;
	if (size.width == 0)
		size = size_rotated(USUAL_PANEL, display_rotation(preview->display, ROTATION_0));
	if (!cpu_choose_tier_from_environment(error) || !window_init(&preview->window, size, error))
		return false;
	preview->index = media_index_create(&(struct media_index_options){true, true}, error);
	if (!preview->index)
		return false;
	preview->player = player_create(&(struct player_options){preview->index}, error);
	if (!preview->player)
		return false;
	/* Whoever previews a show is in the room, so it never sleeps. */
	player_set_keys_held(preview->player, 1);
	play(preview);
	return !preview->options.slide ||
	       player_hold_slide(preview->player, preview->options.slide, error);
}

static void stop(struct preview *preview)
{
	if (preview->index)
		media_index_cancel(preview->index);
	player_destroy(preview->player);
	media_index_destroy(preview->index);
	downloads_finish();
	window_finish(&preview->window);
	show_unref(preview->show);
}

int main(int argc, char **argv)
{
	static struct preview preview;
	if (!parse_options(&preview.options, argc, argv)) {
		log_error("this program is started by 'vitrine preview'");
		return EXIT_USAGE;
	}
	if (!load(&preview))
		return EXIT_FAILURE;
	struct error error;
	bool ok = start(&preview, &error);
	if (ok)
		fputs(controls_help, stderr);
	ok = ok && run(&preview, &error);
	if (!ok)
		log_error("%s", error.message);
	stop(&preview);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
