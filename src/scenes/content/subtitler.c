#include "scenes/content/subtitler.h"

#include "assets/text.h"
#include "pixel/color.h"
#include "scenes/content/text_config.h"

/* Of the picture's shorter side. */
#define TYPE_SIZE 0.05f

static const struct subtitles *subtitles_at(struct subtitler *subtitler, int64_t time_ns,
                                            struct error *error)
{
	const struct subtitles *first = video_subtitles(subtitler->video);
	if (subtitles_cover(first, time_ns))
		return first;
	if (subtitles_cover(&subtitler->later, time_ns))
		return &subtitler->later;
	subtitles_finish(&subtitler->later);
	return video_load_subtitles(subtitler->video, time_ns, &subtitler->later, error)
	           ? &subtitler->later
	           : NULL;
}

static bool fetch(void *context, struct picture_stream *stream, struct moment at,
                  struct timed_picture *item, struct error *error)
{
	struct subtitler *subtitler = context;
	int64_t length_ns = video_info(subtitler->video)->length_ns;
	int64_t loop_ns = at.time_ns - at.time_ns % length_ns;
	const struct subtitles *subtitles = subtitles_at(subtitler, at.time_ns - loop_ns, error);
	if (!subtitles)
		return false;
	struct subtitle subtitle;
	subtitles_find(subtitles, at.time_ns - loop_ns, &subtitle);
	item->from.time_ns = loop_ns + subtitle.from_ns;
	item->until.time_ns = loop_ns + min_int64(subtitle.until_ns, length_ns);
	struct text_request request = {TEXT_BLOCK, subtitle.text, .parameters = subtitler->parameters};
	return !*subtitle.text || picture_stream_load_text(stream, &request, item, error);
}

static struct text_parameters style_for(struct size box, struct scene_setup setup)
{
	const struct text_config config = {
		.size = {TYPE_SIZE, true},
		.color = COLOR_WHITE,
		.backing_color = KEY_UNSET,
		.vertical_align = KEY_UNSET,
		.backing = KEY_UNSET,
	};
	setup.size = setup.stage = box;
	setup.role = SCENE_ROLE_CAPTION;
	return text_parameters_for(&config, &setup);
}

bool subtitler_init(struct subtitler *subtitler, const struct video *video,
                    const struct scene_setup *setup, struct error *error)
{
	*subtitler = (struct subtitler){NULL, video, style_for(video_info(video)->shown, *setup)};
	const struct subtitles *first = video_subtitles(video);
	return (first->count == 0 && first->until_ns >= video_info(video)->length_ns) ||
	       (subtitler->stream = picture_stream_create(setup->deps, fetch, subtitler, error));
}

void subtitler_finish(struct subtitler *subtitler)
{
	picture_stream_destroy(subtitler->stream);
	subtitles_finish(&subtitler->later);
}
