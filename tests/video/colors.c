/* Colours and shapes, against the picture that each clip was made from. */

#include <math.h>
#include <stdio.h>

#include "video/clips.h"

#define SOURCE_SIZE ((struct size){96, 64})

/* Smooth, so that subsampled chroma loses little; and like none of its orientations. */
static uint32_t source_at(int x, int y)
{
	return color_pack(255, 20 + 2 * x, 30 + 3 * y, 220 - x - y);
}

static void require_shows(const char *lines, struct size size, const char *reference, double most)
{
	sign_open(lines, size.width, size.height);
	sign_draw(0);
	struct surface expected = reference_of(reference, size);
	double mean = difference_of(&sign.surface, &expected).mean;
	require_that(mean <= most, "%s: differs by %.2f", lines, mean);
}

static void matrices_ranges_and_depths_are_honoured(void **state UNUSED)
{
	static const char *const clips[][4] = {
		{"bt601", "smpte170m", "tv", "yuv420p -c:v libx264 -qp 0"},
		{"bt709", "bt709", "tv", "yuv420p -c:v libx264 -qp 0"},
		{"bt709", "bt709", "pc", "yuv420p -c:v libx264 -qp 0"},
		{"bt601", "bt470bg", "pc", "yuvj422p -c:v mjpeg -q 1"},
		{"bt709", "bt709", "tv", "yuv420p10 -c:v libx264 -qp 0"},
		{"bt709", "bt709", "pc", "yuv444p10 -c:v ffv1"},
		{"bt2020", "bt2020nc", "tv", "yuv440p -c:v ffv1"},
		{"bt601", "unknown", "tv", "yuv411p -c:v ffv1"},
		{"bt709", "rgb", "pc", "rgb24 -c:v png"},
	};
	write_picture("source.png", SOURCE_SIZE, source_at);
	const char *arguments = "-i source.png";
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		arguments =
			text_of("%s -vf scale=out_color_matrix=%s:out_range=%s:flags=accurate_rnd "
		            "-colorspace %s -color_range %s -pix_fmt %s %zu.mkv",
		            arguments, clips[i][0], clips[i][2], clips[i][1], clips[i][2], clips[i][3], i);
	ffmpeg(text_of("%s -vf scale=1280:720:out_color_matrix=bt709 -pix_fmt yuv420p -qp 4 "
	               "-preset ultrafast untagged-hd.mkv -pix_fmt gray -c:v ffv1 grey.mkv",
	               arguments));
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		require_shows(text_of("video = %zu.mkv", i), SOURCE_SIZE, "source.png", 1.2);
	require_shows("video = untagged-hd.mkv\nfit = stretch", SOURCE_SIZE, "source.png", 1.5);
	require_shows("video = grey.mkv", SOURCE_SIZE, "source.png -grayscale Rec601Luma", 1.2);
}

/* Sets the matrix in a MOV file's track header, of which ffmpeg's own options keep changing. */
static void write_orientation(const char *name, const int matrix[4])
{
	static uint8_t bytes[1 << 16];
	FILE *file = fopen(name, "r+e");
	require(file);
	size_t size = fread(bytes, 1, sizeof(bytes), file);
	const uint8_t *header = memmem(bytes, size, "tkhd", 4);
	require(header);
	for (int i = 0; i < 4; i++) {
		uint32_t q16 = htobe32((uint32_t)(matrix[i] * 65536));
		require(fseek(file, header - bytes + 44 + 4L * (i + i / 2), SEEK_SET) == 0);
		require(fwrite(&q16, sizeof(q16), 1, file) == 1);
	}
	require(fclose(file) == 0);
}

static void a_phone_clip_stands_upright(void **state UNUSED)
{
	static const struct {
		int matrix[4];
		const char *same;
	} orientations[] = {
		{{0, 1, -1, 0}, "-rotate 90"},  {{-1, 0, 0, -1}, "-rotate 180"},
		{{0, -1, 1, 0}, "-rotate 270"}, {{-1, 0, 0, 1}, "-flop"},
		{{0, 1, 1, 0}, "-transpose"},
	};
	write_picture("source.png", (struct size){90, 54}, source_at);
	ffmpeg("-i source.png -pix_fmt yuv420p -qp 0 8.mov -pix_fmt yuv422p10 -qp 0 10.mov");
	for (size_t i = 0; i < LENGTH_OF(orientations); i++) {
		const char *name = i % 2 ? "10.mov" : "8.mov";
		write_orientation(name, orientations[i].matrix);
		require_shows(text_of("video = %s", name),
		              orientations[i].matrix[0] ? (struct size){90, 54} : (struct size){54, 90},
		              text_of("source.png %s", orientations[i].same), 1.2);
	}
	require_shows("video = 8.mov", (struct size){9, 15}, "source.png -transpose -resize 9x15", 2);
}

static void shapes_are_kept_cropped_or_stretched(void **state UNUSED)
{
	write_picture("source.png", SOURCE_SIZE, source_at);
	ffmpeg("-i source.png -pix_fmt yuv420p -qp 0 square.mp4 "
	       "-vf scale=48:64,setsar=2 -pix_fmt yuv420p -qp 0 wide.mp4 "
	       "-vf scale=95:63 -pix_fmt yuv420p -c:v ffv1 odd.mkv");
	require_shows("video = wide.mp4", SOURCE_SIZE, "source.png", 1.5);
	require_shows("video = odd.mkv\nfit = stretch", SOURCE_SIZE, "source.png", 1.5);
	require_shows("video = square.mp4\nfit = stretch", (struct size){301, 40},
	              "source.png -resize '301x40!'", 1.5);
	for (int side = 16; side <= 128; side *= 2)
		require_shows("video = wide.mp4\nfit = cover", (struct size){side, side},
		              text_of("source.png -crop 64x64+16+0 +repage -resize %d", side), 1.5);

	sign_open("video = wide.mp4", 300, 100);
	sign_draw(0);
	require(rect_equal(sign.report.bounds, (struct rect){75, 0, 150, 100}) && sign.report.opaque);
	sign_open("video = square.mp4\nfill = blur", 300, 100);
	sign_draw(0);
	require_color_near(sign_pixel(50, 50), color_scale(source_at(16, 32), 153) | COLOR_BLACK, 4);
	sign_open("video = square.mp4", 1, 1);
	sign_draw(0);
	require_color_near(sign_pixel(0, 0), source_at(48, 32), 4);
}

static void fields_are_parted_before_scaling(void **state UNUSED)
{
	ffmpeg("-f lavfi -i \"color=s=64x64,geq=lum='235-219*mod(Y,2)':cb=128:cr=128\" -frames 1 "
	       "-qp 0 combed.mp4");
	sign_open("video = combed.mp4", 64, 64);
	sign_draw(0);
	require(sign_pixel(9, 8) == COLOR_WHITE && sign_pixel(9, 9) == COLOR_BLACK);
	static const int sides[] = {64, 150, 20};
	for (size_t i = 0; i < LENGTH_OF(sides); i++) {
		sign_open("video = combed.mp4\ndeinterlace = yes", sides[i], sides[i]);
		sign_draw(0);
		assert_int_equal(count_colors(&sign.surface), 1);
		require_color_near(sign_pixel(0, 0), COLOR_WHITE, 1);
	}
}

/* The worst that a row differs from both its neighbours, in a column. */
static int comb_in(int x, int top, int bottom)
{
	int worst = 0;
	for (int y = top + 1; y < bottom - 1; y++) {
		int own = color_luma(sign_pixel(x, y));
		worst = max_int(worst, min_int(abs(own - color_luma(sign_pixel(x, y - 1))),
		                               abs(own - color_luma(sign_pixel(x, y + 1)))));
	}
	return worst;
}

/* A bar moves from field to field, above a thin line that stands still on an odd row. */
static void flagged_video_loses_its_combs_and_not_its_detail(void **state UNUSED)
{
	static const char *const clips[][2] = {
		{"top", "-flags +ildct+ilme -top 1 -c:v mpeg2video -q 1 top.ts"},
		{"bottom", "-flags +ildct+ilme -top 0 -crf 4 bottom.mp4"},
		{"top", "-field_order tt -pix_fmt yuv422p -c:v huffyuv container.mkv"},
		{"top", "-flags +ildct -pix_fmt yuv422p10 -c:v prores_ks deep.mov"},
	};
	const char *arguments = "-f lavfi -i \"color=s=128x64:r=50:d=0.2,geq=cb=128:cr=128:"
							"lum='16+219*if(lt(Y,48),between(X-8*N,0,40),eq(Y,57))'\"";
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		arguments =
			text_of("%s -vf tinterlace=interleave_%s %s", arguments, clips[i][0], clips[i][1]);
	ffmpeg(arguments);
	for (size_t i = 0; i < LENGTH_OF(clips); i++) {
		const char *name = strrchr(clips[i][1], ' ') + 1;
		sign_open(text_of("video = %s", name), 128, 64);
		for (int frame = 0; frame < 5; frame++) {
			sign_draw(frame / 25.0);
			for (int x = 0; x < 128; x++)
				require_that(comb_in(x, 0, 44) < 24, "%s is combed at %d in frame %d", name, x,
				             frame);
		}
		sign_draw(0.05);
		require_that(color_luma(sign_pixel(64, 57)) > 220 || strstr(name, "deep"),
		             "%s has lost its line", name);
	}
	sign_open("video = top.ts\ndeinterlace = no", 128, 64);
	sign_draw(0);
	require(comb_in(4, 0, 44) > 200);
}

static void transparency_is_kept(void **state UNUSED)
{
	static const char *const clips[] = {
		"-c:v libvpx-vp9 -lossless 1 -pix_fmt yuva420p vp9.webm",
		"-c:v libvpx -auto-alt-ref 0 -crf 4 -b:v 9M -pix_fmt yuva420p vp8.webm",
		"-c:v prores_ks -pix_fmt yuva444p10 prores.mov",
		"-c:v qtrle animation.mov",
		"-c:v png png.mov",
		"-c:v ffv1 -pix_fmt yuva422p ffv1.mkv",
	};
	write_picture("color.png", SOURCE_SIZE, source_at);
	shell("convert color.png \\( -size 96x64 gradient: \\) -alpha off -compose CopyOpacity "
	      "-composite -depth 8 source.png");
	const char *arguments = "-i source.png";
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		arguments = text_of("%s %s", arguments, clips[i]);
	ffmpeg(text_of("%s -c:v png -pix_fmt ya8 grey.mov", arguments));
	for (size_t i = 0; i < LENGTH_OF(clips); i++) {
		require_shows(text_of("video = %s", strrchr(clips[i], ' ') + 1), SOURCE_SIZE, "source.png",
		              1.5);
		require(!sign.report.opaque && abs(color_alpha(sign_pixel(9, 32)) - 126) < 4);
	}
	require_shows("video = grey.mov", SOURCE_SIZE, "source.png -grayscale Rec601Luma", 1.5);
	for (int scale = 1; scale <= 40; scale += 13) {
		require_shows("video = vp9.webm", (struct size){9 * scale, 6 * scale},
		              text_of("source.png -resize %d", 9 * scale), 2.5);
		require(abs(color_alpha(sign_pixel(0, 3 * scale)) - 127) < 32 / scale + 3);
	}
	write_orientation("animation.mov", (int[]){0, 1, -1, 0});
	require_shows("video = animation.mov", (struct size){64, 96}, "source.png -rotate 90", 1.5);
	require(abs(color_alpha(sign_pixel(32, 9)) - 127) < 5);
}

#define PATCHES 5

static uint32_t patch_at(int x, int y UNUSED)
{
	static const uint32_t patches[PATCHES] = {0xff000000, 0xff606060, 0xffb08060, 0xff4060b0,
	                                          0xffffffff};
	return patches[x / 16];
}

/* zimg puts an ordinary picture into HDR. All but its brightest should come back as they were. */
static void hdr_is_tone_mapped(void **state UNUSED)
{
	write_picture("source.png", (struct size){16 * PATCHES, 16}, patch_at);
	const char *arguments = "-i source.png";
	static const char *const clips[][3] = {{"smpte2084", "203", "pq"},
	                                       {"arib-std-b67", "203", "hlg"},
	                                       {"smpte2084", "1000", "bright"}};
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		arguments =
			text_of("%s -vf format=gbrp,zscale=agamma=0:tin=bt709:pin=bt709:t=%s:npl=%s:p=bt2020:"
		            "m=bt2020nc:r=tv,format=yuv420p10 -color_trc %s -colorspace bt2020nc "
		            "-color_primaries bt2020 -c:v ffv1 %s.mkv",
		            arguments, clips[i][0], clips[i][1], clips[i][0], clips[i][2]);
	ffmpeg(arguments);
	for (int clip = 0; clip < 2; clip++) {
		sign_open(text_of("video = %s.mkv", clips[clip][2]), 16 * PATCHES, 16);
		sign_draw(0);
		for (int x = 8; x < 16 * (PATCHES - 1); x += 16)
			require_color_near(sign_pixel(x, 8), patch_at(x, 8), 4);
		assert_in_range(color_luma(sign_pixel(16 * PATCHES - 8, 8)), 220, 240);
	}
	sign_open("video = bright.mkv", 4 * PATCHES, 4);
	sign_draw(0);
	require_color_near(sign_pixel(4 * PATCHES - 1, 2), COLOR_WHITE, 2);
}

static void require_no_subtitle(double seconds)
{
	sign_draw(seconds);
	require(rect_empty(sign_all_ink()));
}

static void subtitles_come_and_go(void **state UNUSED)
{
	ffmpeg("-f lavfi -i color=navy:s=320x180:r=1:d=4 film.mp4");
	write_text("film.srt", "\xef\xbb\xbf"
	                       "1\r\n00:00:00,500 --> 00:00:01,500\r\nA < b {time}\r\n\r\n"
	                       "2\r\n00:00:02,000 --> 00:00:03,000\r\n"
	                       "{\\an8}<font color=\"red\"><i>A</i> < b</font> {time}\r\n\r\n"
	                       "3\r\n00:00:02,500 --> 00:00:09,000\r\nMeanwhile\r\n");
	sign_open("video = film.mp4", 320, 400);
	require_no_subtitle(0.499);
	require(sign.report.still_ns == NS_PER_MS);
	sign_draw(0.5);
	uint32_t plain = sign_hash();
	struct rect line = sign_all_ink();
	require(!rect_empty(line) && rect_contains((struct rect){0, 260, 320, 30}, line));
	require_no_subtitle(1.5);
	sign_draw(2.2);
	assert_int_equal(sign_hash(), plain);
	sign_draw(2.7);
	require(sign_all_ink().height > 2 * line.height);
	require_no_subtitle(4.1);
	sign_draw(4.6);
	assert_int_equal(sign_hash(), plain);

	write_text("film.srt", "1\n00:00:00,000 --> 00:00:01,000\nCaf\xe9 au lait\n");
	sign_open("video = film.mp4", 320, 180);
	require_mention(first_warning(), "film.srt: is not UTF-8");
	require_no_subtitle(0);
}

static void an_animated_avif_moves(void **state UNUSED)
{
	const char *path = text_of("%s", corpus_path("images/avif/colors-animated-8bpc.avif"));
	sign_open(text_of("image = %s\nfit = stretch", path), 32, 32);
	require(sign.scene->length_ns == 0);
	sign_draw(0);
	uint32_t first = sign_hash();
	require(sign.report.still_ns < NS_PER_S);
	sign_draw((double)sign.report.still_ns / NS_PER_S);
	assert_int_not_equal(sign_hash(), first);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(matrices_ranges_and_depths_are_honoured),
		CASE(a_phone_clip_stands_upright),
		CASE(shapes_are_kept_cropped_or_stretched),
		CASE(fields_are_parted_before_scaling),
		CASE(flagged_video_loses_its_combs_and_not_its_detail),
		CASE(transparency_is_kept),
		CASE(hdr_is_tone_mapped),
		CASE(subtitles_come_and_go),
		CASE(an_animated_avif_moves),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
