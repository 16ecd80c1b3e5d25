#include "harness.h"
#include "pixel/dither.h"
#include "pixel/kernels.h"

/* Either a buffer of its own or, as kernels must allow, one of the inputs. */
static uint32_t *output_or(struct trial *trial, uint32_t *input)
{
	return trial_int(trial, 0, 1) ? input : trial_pixels(trial, trial->count);
}

static const uint8_t *any_dither(struct trial *trial)
{
	int x = trial_int(trial, 0, 7);
	return dither_at(x, trial_int(trial, 0, 7));
}

static void check_fill(struct trial *trial)
{
	uint32_t *out = trial_pixels(trial, trial->count);
	pixel_kernels()->fill(out, random_bits(&trial->random), trial->count);
}

static void check_mixer(struct trial *trial,
                        void (*mix)(uint32_t *, const uint32_t *, const uint32_t *, int, int))
{
	uint32_t *a = trial_pixels(trial, trial->count), *b = trial_pixels(trial, trial->count);
	uint32_t *out = output_or(trial, a);
	mix(out, a, b, trial_int(trial, 0, 256), trial->count);
}

static void check_mix(struct trial *trial)
{
	check_mixer(trial, pixel_kernels()->mix);
}

static void check_stream_mix(struct trial *trial)
{
	check_mixer(trial, pixel_kernels()->stream_mix);
}

static void check_mix_quarters(struct trial *trial)
{
	uint32_t *a = trial_pixels(trial, trial->count), *b = trial_pixels(trial, trial->count);
	uint32_t *near_a = trial_pixels(trial, trial->count);
	pixel_kernels()->mix_quarters(near_a, trial_pixels(trial, trial->count), a, b, trial->count);
}

/* The rows are a whole number of vectors apart, as a panel's are. */
static void check_stream_quarters(struct trial *trial)
{
	uint32_t *a = trial_pixels(trial, trial->count), *b = trial_pixels(trial, trial->count);
	size_t stride = align_up(trial->count, 8);
	uint32_t *rows = trial_pixels(trial, 2 * stride);
	pixel_kernels()->stream_quarters(rows, rows + stride, a, b, trial->count);
}

static void check_mix_each(struct trial *trial)
{
	uint32_t *a = trial_pixels(trial, trial->count), *b = trial_pixels(trial, trial->count);
	uint8_t *weights = trial_buffer(trial, trial->count, 1);
	pixel_kernels()->mix_each(output_or(trial, b), a, b, weights, trial->count);
}

static void check_mix_groups(struct trial *trial)
{
	uint32_t *a = trial_pixels(trial, trial->count), *b = trial_pixels(trial, trial->count);
	int groups = divide_up(trial->count, LOD_GROUP);
	uint8_t *eighths = trial_buffer(trial, groups, 1);
	for (int i = 0; i < groups; i++)
		eighths[i] = (uint8_t)trial_int(trial, 1, 7);
	pixel_kernels()->mix_groups(output_or(trial, b), a, b, eighths, trial->count);
}

static void check_over(struct trial *trial)
{
	uint32_t *top = trial_pixels(trial, trial->count), *bottom = trial_pixels(trial, trial->count);
	uint32_t *out = output_or(trial, bottom);
	pixel_kernels()->over(out, top, bottom, trial_int(trial, 0, 255), trial->count);
}

static void check_shader(struct trial *trial, __typeof__(pixel_kernels_c.shade) shade,
                         int brightest)
{
	uint32_t *colors = trial_pixels(trial, trial->count), *ends = trial_pixels(trial, 2);
	int16_t *light = trial_buffer(trial, trial->count, sizeof(*light));
	for (int i = 0; i < trial->count; i++)
		light[i] = (int16_t)trial_int(trial, -LIGHT_FULL, brightest);
	struct lighting lighting = {.shadow = ends[0], .highlight = ends[1]};
	uint32_t *out = output_or(trial, colors);
	shade(out, colors, light, &lighting, any_dither(trial), trial->count);
}

static void check_shade(struct trial *trial)
{
	check_shader(trial, pixel_kernels()->shade, LIGHT_FULL);
}

static void check_darken(struct trial *trial)
{
	check_shader(trial, pixel_kernels()->darken, 0);
}

static void check_sampler(struct trial *trial, __typeof__(pixel_kernels_c.sample_nearest) sample)
{
	int long_side = trial_int(trial, 1, trial->count % 16 ? 90 : TEXTURE_MAX_SIDE);
	int short_side = trial_int(trial, 1, long_side > 90 ? 2 : 40);
	struct surface level = {.width = long_side, .height = short_side};
	if (trial_int(trial, 0, 1))
		level = (struct surface){.width = short_side, .height = long_side};
	level.stride = level.width + 1;
	level.pixels = trial_pixels(trial, level.stride * (level.height + 1));

	uint32_t *positions = trial_buffer(trial, trial->count, sizeof(*positions));
	for (int i = 0; i < trial->count; i += 3)
		positions[i] = positions[i] & 0x80008000 ? positions[i] & 0x80038003 : ~positions[i];
	uint32_t *out = trial_pixels(trial, trial->count);
	sample(out, &level, trial_int(trial, TEXTURE_REPEAT, TEXTURE_MIRROR), positions, trial->count);
}

static void check_sample_nearest(struct trial *trial)
{
	check_sampler(trial, pixel_kernels()->sample_nearest);
}

static void check_stream_nearest(struct trial *trial)
{
	check_sampler(trial, pixel_kernels()->stream_nearest);
}

/* A prefetch may point anywhere. */
static void sample_bilinear(uint32_t *out, const struct surface *level, enum texture_wrap wrap,
                            const uint32_t *positions, int count)
{
	pixel_kernels()->sample_bilinear(out, level, wrap, positions,
	                                 (struct prefetch){(int32_t)hash32(count), count % 8}, count);
}

static void check_sample_bilinear(struct trial *trial)
{
	check_sampler(trial, sample_bilinear);
}

static void check_stretch(struct trial *trial)
{
	uint32_t x_q16 = trial_int(trial, 0, 3 << 16), step_q16 = trial_int(trial, 0, 3 << 16);
	/* Doubling has code of its own. */
	if (trial_int(trial, 0, 1)) {
		x_q16 = (x_q16 & ~0x7fffu) | 0x4000;
		step_q16 = 0x8000;
	}
	uint32_t *in = trial_pixels(trial, ((x_q16 + trial->count * step_q16) >> 16) + 2);
	pixel_kernels()->stretch(trial_pixels(trial, trial->count), in, x_q16, step_q16, trial->count);
}

static void check_stream(struct trial *trial)
{
	uint32_t *in = trial_pixels(trial, trial->count);
	pixel_kernels()->stream(trial_pixels(trial, trial->count), in, trial->count);
}

static void check_reverse(struct trial *trial)
{
	uint32_t *in = trial_pixels(trial, trial->count);
	pixel_kernels()->reverse(trial_pixels(trial, trial->count), in, trial->count);
}

static void check_swap_red_blue(struct trial *trial)
{
	uint32_t *in = trial_pixels(trial, trial->count);
	pixel_kernels()->swap_red_blue(trial_pixels(trial, trial->count), in, trial->count);
}

static void check_pack_565(struct trial *trial)
{
	uint32_t *in = trial_pixels(trial, trial->count);
	uint16_t *out = trial_buffer(trial, trial->count, sizeof(*out));
	pixel_kernels()->pack_565(out, in, any_dither(trial), trial->count);
}

/* Rows with padding between them, in either order. */
static uint32_t *any_rows(struct trial *trial, int width, int height, ptrdiff_t *stride)
{
	*stride = width + trial_int(trial, 0, 5);
	uint32_t *pixels = trial_pixels(trial, *stride * height);
	if (height == 0 || trial_int(trial, 0, 1))
		return pixels;
	*stride = -*stride;
	return pixels - (height - 1) * *stride;
}

static void check_transpose(struct trial *trial)
{
	struct size size = {trial->count % 70, trial_int(trial, 1, 21)};
	ptrdiff_t out_stride, in_stride;
	uint32_t *out = any_rows(trial, size.width, size.height, &out_stride);
	uint32_t *in = any_rows(trial, size.height, size.width, &in_stride);
	pixel_kernels()->transpose(out, out_stride, in, in_stride, size);
}

const struct kernel_check pixel_checks[] = {
	{"fill", check_fill},
	{"mix", check_mix},
	{"stream_mix", check_stream_mix},
	{"mix_quarters", check_mix_quarters},
	{"stream_quarters", check_stream_quarters},
	{"mix_each", check_mix_each},
	{"mix_groups", check_mix_groups},
	{"over", check_over},
	{"shade", check_shade},
	{"darken", check_darken},
	{"sample_nearest", check_sample_nearest},
	{"stream_nearest", check_stream_nearest},
	{"sample_bilinear", check_sample_bilinear},
	{"stretch", check_stretch},
	{"stream", check_stream},
	{"reverse", check_reverse},
	{"swap_red_blue", check_swap_red_blue},
	{"pack_565", check_pack_565},
	{"transpose", check_transpose},
	{0},
};
