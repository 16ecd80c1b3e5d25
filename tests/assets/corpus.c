/*
 * Every picture of the corpus, against ImageMagick or, where the loader uses that, Netpbm.
 * ImageMagick 6 misreads SVG and HEIF, so for those it is the tool of the library behind libvips.
 */

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "assets/picture_reply.h"

static const char *reference_arguments(const char *path, struct size size)
{
	const char *extension = strrchr(path, '.') + 1, *tool = NULL;
	/* Netpbm misreads this one, which holds the same picture. */
	if (strstr(path, "rgb16-565"))
		path = corpus_path("images/bmp/rgb24.bmp");
	if (strcmp(extension, "bmp") == 0 || strcmp(extension, "pcx") == 0)
		tool =
			text_of("%s -quiet '%s' | pnmtopng", *extension == 'b' ? "bmptopnm" : "pcxtoppm", path);
	else if (strcmp(extension, "svg") == 0)
		tool = text_of("rsvg-convert -w %d -h %d '%s'", size.width, size.height, path);
	else if (strcmp(extension, "heic") == 0 || strcmp(extension, "avif") == 0)
		tool = text_of("sed 1s/ftypavis/ftypavif/ '%s' >still.heif && "
		               "heif-convert still.heif heif.png >/dev/null && cat heif.png",
		               path);
	if (tool) {
		shell(text_of("%s >reference.png", tool));
		return "reference.png -profile srgb.icc";
	}
	return text_of("'%s[0]' -auto-orient %s", path,
	               strstr(path, "cmyk") ? "-colorspace sRGB"
	                                    : "-set colorspace sRGB -profile srgb.icc");
}

static double tolerance_for(const char *path)
{
	/* These have no profile, and ImageMagick then merely inverts the inks. */
	if (strstr(path, "cmyk"))
		return 8;
	return strstr(path, "rgb16-565") ? 3 : 1;
}

/* One loader serves all the files, which saves most of the time. */
static bool matches(struct loader *loader, const char *path)
{
	struct picture_request request = {path, .box = {2000, 2000}};
	if (strstr(path, ".svg"))
		request.box = (struct size){200, 200};
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(&request, &parameters, &info);
	struct reply_message reply;
	if (!loader_call(loader, &load, &reply)) {
		print_message("# %s: %s\n", path, reply.error.message);
		return strstr(path, "/invalid/") && reply.outcome == OUTCOME_REFUSED;
	}
	struct picture picture;
	require_ok(picture_from_load(&picture, &load, &reply.error), reply.error);
	if (picture.animated)
		loader_stop(loader);
	struct size size = surface_size(&picture.surface);
	struct surface expected = reference_of(reference_arguments(path, size), size);
	double difference = mean_difference(&picture.surface, &expected);
	picture_finish(&picture);
	if (difference > tolerance_for(path))
		print_message("# %s differs by %.2f\n", path, difference);
	return difference <= tolerance_for(path);
}

static void every_picture_matches_another_decoder(void **state UNUSED)
{
	shell(
		"vips black black.png 1 1 --bands 3 && "
		"vips icc_transform black.png tagged.jpg srgb --input-profile srgb && convert tagged.jpg srgb.icc");
	glob_t files;
	require(glob(text_of("%s/*/*", corpus_path("images")), 0, NULL, &files) == 0);
	struct loader loader = {0};
	int failures = 0;
	for (size_t i = 0; i < files.gl_pathc; i++)
		failures += !matches(&loader, files.gl_pathv[i]);
	loader_stop(&loader);
	globfree(&files);
	assert_int_equal(failures, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {CASE(every_picture_matches_another_decoder)};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
