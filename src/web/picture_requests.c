/* Previews and thumbnails. Each is a show, drawn by `vitrine render` inside the media folder. */

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/values.h"
#include "config.h"
#include "web/file_kind.h"
#include "web/handlers.h"
#include "web/jpeg.h"
#include "web/media_path.h"
#include "web/picture_cache.h"
#include "web/show_check.h"
#include "web/subprocess.h"

#define THUMBNAIL_SIZE ((struct size){400, 300})
#define EFFECT_SIZE ((struct size){384, 216})
#define PANEL_MAX_SIDE 4096
#define PREVIEW_SIDE 1280

struct drawing {
	const char *text, *base_folder;
	struct size panel;
	enum rotation rotation;
	int longest;
	const char *time, *slide, *date, *display; /* optional, as for the command */
};

/* Returns a JPEG file, or NULL. There may be a complaint either way. */
static void *draw(const struct site *site, const struct drawing *drawing, size_t *size,
                  struct error *complaint)
{
	char panel[32];
	snprintf(panel, sizeof(panel), "%dx%d", drawing->panel.width, drawing->panel.height);
	const char *const options[][2] = {
		{"--root", site->media},
		{"--base", drawing->base_folder},
		{"--size", panel},
		{"--time", drawing->time},
		{"--slide", drawing->slide},
		{"--date", drawing->date},
		{"--display", drawing->display},
	};
	const char *arguments[SUBPROCESS_MAX_ARGUMENTS + 1] = {"render", "/dev/stdin", "--output=-",
	                                                       "--threads=1"};
	for (size_t i = 0, count = 4; i < LENGTH_OF(options); i++) {
		if (options[i][1]) {
			arguments[count++] = options[i][0];
			arguments[count++] = options[i][1];
		}
	}

	struct subprocess_output output;
	bool drawn = subprocess_run(site, arguments, drawing->text, &output);
	*complaint = output.complaint;
	struct surface picture = {output.bytes, drawing->panel.width, drawing->panel.height,
	                          drawing->panel.width};
	void *jpeg = NULL;
	if (drawn && output.size == sizeof(uint32_t) * (size_t)picture.width * (size_t)picture.height)
		jpeg = jpeg_of_panel(&picture, drawing->rotation, drawing->longest, size, complaint);
	subprocess_output_finish(&output);
	return jpeg;
}

static bool read_sizes(const struct request *request, struct drawing *drawing, struct error *error)
{
	const struct key limits = {.min = 16, .max = PANEL_MAX_SIDE};
	const char *size = request_argument(request, "size"), *side = request_argument(request, "side");
	drawing->longest = PREVIEW_SIDE;
	return key_size.parse(&limits, size ? size : "1920x1080", NULL, &drawing->panel, error) &&
	       (!side || key_integer.parse(&limits, side, NULL, &drawing->longest, error));
}

/* A header is ASCII, and the complaint may name any file. */
static struct reply with_warning(struct reply reply, const struct error *complaint)
{
	char encoded[sodium_base64_ENCODED_LEN(sizeof(complaint->message),
	                                       sodium_base64_VARIANT_ORIGINAL)];
	sodium_bin2base64(encoded, sizeof(encoded), (const unsigned char *)complaint->message,
	                  strlen(complaint->message), sodium_base64_VARIANT_ORIGINAL);
	return *encoded ? reply_with(reply, "Vitrine-Warning", encoded) : reply;
}

struct reply preview_post(const struct request *request)
{
	json_t *problems = json_array();
	struct show *show = show_check(request->site, request->body, request->body_size, problems);
	if (!show)
		return reply_json(HTTP_UNPROCESSABLE, json_pack("{ss so}", "error", "the show has mistakes",
		                                                "problems", problems));
	json_decref(problems);

	struct drawing drawing = {
		.text = request->body,
		.base_folder = show->base_folder,
		.time = request_argument(request, "time"),
		.slide = request_argument(request, "slide"),
		.date = request_argument(request, "date"),
		.display = request_argument(request, "display"),
	};
	struct error error;
	const struct display_config *display = show_find_display(show, drawing.display, &error);
	void *jpeg = NULL;
	size_t size = 0;
	if (display && read_sizes(request, &drawing, &error)) {
		drawing.rotation = display_rotation(display, ROTATION_0);
		jpeg = draw(request->site, &drawing, &size, &error);
	}
	show_unref(show);
	return jpeg ? with_warning(reply_bytes(JPEG_TYPE, jpeg, size), &error)
	            : reply_error(HTTP_UNPROCESSABLE, "%s", error.message);
}

/* A picture of a show with one slide. `version` tells what else it depends on. */
static struct reply draw_or_recall(const struct site *site, const char *text, struct size panel,
                                   const char *time, const char *version)
{
	char key[2 * PATH_MAX];
	snprintf(key, sizeof(key), "%s %s", version, text);
	size_t size;
	void *jpeg = picture_cache_get(site->state, key, &size);
	if (jpeg)
		return reply_bytes(JPEG_TYPE, jpeg, size);

	struct error complaint;
	struct drawing drawing = {text, site->media, panel, ROTATION_0, panel.width, time, "it"};
	jpeg = draw(site, &drawing, &size, &complaint);
	/* A file that was skipped leaves a picture of something else. */
	if (!jpeg || strncmp(complaint.message, "skipping ", strlen("skipping ")) == 0) {
		free(jpeg);
		return reply_error(HTTP_UNPROCESSABLE, "%s", complaint.message);
	}
	picture_cache_put(site->state, key, jpeg, size);
	return reply_bytes(JPEG_TYPE, jpeg, size);
}

struct reply thumbnail_get(const struct request *request)
{
	static const char *const sources[FILE_OTHER + 1] = {
		[FILE_PICTURE] = "fill = blur\nimage",
		[FILE_VIDEO] = "fill = blur\nvideo",
		[FILE_MODEL] = "background = #20242c\nmodel",
	};
	struct media_path path;
	struct error error;
	struct reply reply = NO_REPLY;
	enum file_kind kind = file_kind_of(request->rest);
	if (!media_path_open(&path, request->site, request->rest, &error))
		reply = reply_failure(&error);
	else if (!path.exists || !S_ISREG(path.status.st_mode) || !sources[kind])
		reply = reply_error(HTTP_NOT_FOUND, "there is no such picture");
	media_path_close(&path);
	if (reply.status)
		return reply;

	/* A name has no line end, so at worst a quotation mark in it makes this another name. */
	char text[PATH_MAX];
	bool has_quote = strchr(request->rest, '"');
	snprintf(text, sizeof(text), "[slide it]\n%s = %s./%s%s\n", sources[kind],
	         has_quote ? "‘" : "\"", request->rest, has_quote ? "’" : "\"");
	struct entity_tag tag = entity_tag_of(&path.status);
	return draw_or_recall(request->site, text, THUMBNAIL_SIZE, kind == FILE_VIDEO ? "1" : "0",
	                      tag.text);
}

struct reply effect_get(const struct request *request)
{
	const char *name = request->rest;
	char text[128];
	if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] ||
	    snprintf(text, sizeof(text), "[slide it]\neffect = %s\n", name) >= (int)sizeof(text))
		return reply_error(HTTP_NOT_FOUND, "there is no such effect");
	return draw_or_recall(request->site, text, EFFECT_SIZE, "3", VITRINE_VERSION);
}
