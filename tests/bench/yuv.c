/* Video frames on their way to the panel, beside swscale. */

#include <libswscale/swscale.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "pixel/yuv.h"
#include "support/pictures.h"

struct clip {
	struct yuv_format format;
	struct yuv_frame frames[2];
	struct surface buffers[2], peer_buffers[2];

	struct yuv_projection projection;
	struct yuv_matrix matrix;
	struct SwsContext *peer;
};

static void project(void *context, int frame_number)
{
	static _Alignas(CACHE_LINE) uint8_t memory[1 << 16];
	const struct clip *clip = context;
	const struct surface *buffer = &clip->buffers[frame_number % 2];
	struct tile whole = {
		rect_of_size(FULL_HD), buffer->pixels, buffer->stride, {memory, memory + sizeof(memory)}};
	struct tiling tiling = tiling_of(whole.area, TILE_BAND);
	for (int i = 0; i < tiling.count; i++) {
		struct tile band = tile_part(&whole, tiling_at(&tiling, i));
		yuv_project(&clip->projection, &clip->frames[frame_number % 2], &clip->matrix, &band);
	}
}

static void scale(void *context, int frame_number)
{
	const struct clip *clip = context;
	const struct surface *buffer = &clip->peer_buffers[frame_number % 2];
	uint8_t *const *planes = clip->frames[frame_number % 2].planes;
	const int *pitches_bytes = clip->frames[frame_number % 2].pitches_bytes;
	sws_scale(clip->peer, (const uint8_t *[4]){planes[0], planes[1], planes[2]},
	          (int[4]){pitches_bytes[0], pitches_bytes[1], pitches_bytes[2]}, 0,
	          clip->format.size.height, (uint8_t *[4]){(uint8_t *)buffer->pixels},
	          (int[4]){(int)(buffer->stride * sizeof(uint32_t))});
}

/* So smooth that any two ways of filtering them agree. */
static void draw_ramps(const struct yuv_frame *frame, struct size size, int number)
{
	for (int plane = 0; plane < 3; plane++) {
		int width = plane ? size.width / 2 : size.width,
			height = plane ? size.height / 2 : size.height;
		for (int y = 0; y < height; y++) {
			for (int x = 0; x < width; x++)
				frame->planes[plane][y * frame->pitches_bytes[plane] + x] =
					(uint8_t)(80 + 20 * number + (plane == 1 ? 80 * y / height : 80 * x / width));
		}
	}
}

static void race_from(struct size size, int flags, const char *peer, double target)
{
	struct clip clip = {{size, {1, 0}, {1, 1}},
	                    .buffers = {new_surface(FULL_HD), new_surface(FULL_HD)},
	                    .peer_buffers = {new_surface(FULL_HD), new_surface(FULL_HD)},
	                    .matrix = yuv_matrix_of(YUV_BT601, false)};
	size_t bytes = align_up(yuv_frame_bytes(&clip.format), CACHE_LINE);
	uint8_t *memory = aligned_alloc(CACHE_LINE, 2 * bytes);
	clip.peer = sws_getContext(size.width, size.height, AV_PIX_FMT_YUV420P, FULL_HD.width,
	                           FULL_HD.height, AV_PIX_FMT_RGB32, flags, NULL, NULL, NULL);
	struct error error = {"out of memory"};
	if (!memory || !clip.peer ||
	    !yuv_projection_init(&clip.projection, &clip.format, rect_of_size(size),
	                         rect_of_size(FULL_HD), &error))
		bench_fail(&error);
	for (int i = 0; i < 2; i++) {
		clip.frames[i] = yuv_frame_in_memory(&clip.format, memory + i * bytes);
		draw_ramps(&clip.frames[i], size, i);
	}

	struct contender both[] = {{project, &clip, clip.buffers}, {scale, &clip, clip.peer_buffers}};
	race(both, 2);
	double apart = difference_of(clip.buffers, clip.peer_buffers).mean;
	require_premise(apart < 2, "the picture is %.1f levels from swscale's", apart);
	char work[64];
	snprintf(work, sizeof(work), "YUV 4:2:0 from %dx%d", size.width, size.height);
	report_speedup(work, both[0].median_ms, peer, both[1].median_ms, target);

	sws_freeContext(clip.peer);
	yuv_projection_finish(&clip.projection);
	free(memory);
	for (int i = 0; i < 2; i++) {
		surface_finish(&clip.buffers[i]);
		surface_finish(&clip.peer_buffers[i]);
	}
}

void bench_yuv(void)
{
	/* Between equal sizes, swscale only filters if it is told to be accurate. */
	race_from(FULL_HD, SWS_BILINEAR, "swscale repeating chroma", 0);
	race_from(FULL_HD, SWS_BILINEAR | SWS_ACCURATE_RND, "swscale", 1);
	race_from((struct size){1280, 720}, SWS_BILINEAR, "swscale", 1);
	race_from((struct size){3840, 2160}, SWS_BILINEAR, "swscale", 1);
}
