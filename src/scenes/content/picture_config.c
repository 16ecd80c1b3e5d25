#include "scenes/content/picture_config.h"

#include <string.h>

static bool scan_share(const char **text, float *share)
{
	struct length length;
	if (!length_scan(text, &length))
		return false;
	*text += strspn(*text, ", \t");
	*share = length.amount;
	return (length.is_fraction || *share == 0) && *share >= 0 && *share <= 1;
}

static bool parse_focus(const struct key *key UNUSED, const char *text,
                        struct key_context *context UNUSED, void *value, struct error *error)
{
	struct focus *focus = value;
	*focus = (struct focus){key_word_is(text, "auto") ? FOCUS_AUTO : FOCUS_CENTER, {0.5f, 0.5f}};
	if (focus->kind == FOCUS_AUTO || key_word_is(text, "center") || key_word_is(text, "centre"))
		return true;
	focus->kind = FOCUS_POINT;
	const char *rest = text;
	return (scan_share(&rest, &focus->point.x) && scan_share(&rest, &focus->point.y) && !*rest) ||
	       error_set(error, "'%.100s' is not center, auto or two percentages such as 50%% 25%%",
	                 text);
}

static const struct key_type key_focus = {"focus", parse_focus};

#define AT(member) offsetof(struct picture_config, member)

static const struct key image_keys[] = {
	{"image", &key_location, AT(path), .summary = "a picture, a PDF, a folder or a glob"},
	{"order", &key_choice, AT(order), "listed", "the order of a folder's pictures",
     .choices = (const char *const[]){"listed", "shuffle", "newest", NULL}},
	{"dated", &key_switch, AT(dated), "no",
     "obey 'from DATE' and 'until DATE' in the names of files"},
	{"pair", &key_switch, AT(pair), "no",
     "show portraits in pairs, or landscapes on an upright screen"},
	{"motion", &key_choice, AT(motion), "none", "whether a picture drifts and zooms",
     .choices = (const char *const[]){"none", "pan", NULL}},
	{"focus", &key_focus, AT(focus), "center",
     "what a crop or a pan keeps in view: center, auto or a point"},
	{0},
};

static const struct key video_keys[] = {
	{"video", &key_location, AT(path), .summary = "a video file"},
	{0},
};

static const struct key common_keys[] = {
	{"fit", &key_choice, AT(fit), "contain", "how a picture of another shape is sized",
     .choices = (const char *const[]){"contain", "cover", "stretch", NULL}},
	{"fill", &key_choice, AT(fill), "none",
     "what shows beside a picture that does not fill its area",
     .choices = (const char *const[]){"none", "blur", NULL}},
	{"volume", &key_percent, AT(volume), "0", "how loud a video is, from 0 to 100", 0, 100},
	{"subtitles", &key_string, AT(subtitles), "auto",
     "auto, no, or the language of a video's subtitles"},
	{"encoding", &key_encoding, AT(encoding), NULL,
     "a subtitle file's encoding, such as windows-1252"},
	{0},
};

const struct key_group image_key_groups[] = {{image_keys}, {common_keys}, {0}};
const struct key_group video_key_groups[] = {{video_keys}, {common_keys}, {0}};

enum picture_fit picture_config_fit(const struct picture_config *config)
{
	static const enum picture_fit fits[] = {PICTURE_CONTAIN, PICTURE_COVER, PICTURE_STRETCH};
	return fits[config->fit];
}
