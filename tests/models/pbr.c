/* Holds physical shading against a plain statement of it in double precision. */

#include "models/gltf_writer.h"

#define SKY_WIDTH 128
#define SKY_HEIGHT 64

struct v3 {
	double x, y, z;
};

static double dot(struct v3 a, struct v3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The unit vector along a * p + b * q. */
static struct v3 blend(struct v3 a, double p, struct v3 b, double q)
{
	struct v3 sum = {a.x * p + b.x * q, a.y * p + b.y * q, a.z * p + b.z * q};
	double length = sqrt(dot(sum, sum));
	return (struct v3){sum.x / length, sum.y / length, sum.z / length};
}

/* A warm lamp at the upper right front, a blue one on the left, and a little from everywhere. */
static double sky(struct v3 ray, int channel)
{
	static const double warm[] = {9, 7, 5}, blue[] = {0.2, 0.5, 1.5};
	return 0.15 + 0.1 * ray.y +
	       warm[channel] * exp(9 * (dot(ray, (struct v3){0.48, 0.6, 0.64}) - 1)) +
	       blue[channel] * exp(4 * (-ray.x - 1));
}

/* As the manual says: the middle column lies toward +X, and the three-quarter one toward +Z. */
static struct v3 sky_direction(int column, int row)
{
	double around = 2 * M_PI * ((column + 0.5) / SKY_WIDTH - 0.5),
		   down = M_PI * (row + 0.5) / SKY_HEIGHT;
	return (struct v3){cos(around) * sin(down), cos(down), sin(around) * sin(down)};
}

static void write_sky(void)
{
	FILE *file = fopen("sky.hdr", "w");
	require(file);
	fprintf(file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", SKY_HEIGHT, SKY_WIDTH);
	for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
		struct v3 ray = sky_direction(i % SKY_WIDTH, i / SKY_WIDTH);
		int exponent;
		frexp(fmax(sky(ray, 0), sky(ray, 2)), &exponent);
		for (int channel = 0; channel < 3; channel++)
			fputc((int)ldexp(sky(ray, channel), 8 - exponent), file);
		fputc(exponent + 128, file);
	}
	require(fclose(file) == 0);
}

static double ggx(double cosine, double alpha)
{
	double spread = cosine * cosine * (alpha * alpha - 1) + 1;
	return alpha * alpha / (M_PI * spread * spread);
}

/* The sky, weighted by the lobe about `ray`. At a roughness of 1 that is the cosine alone. */
static void blurred_sky(double out[3], struct v3 ray, double roughness)
{
	double total = out[0] = out[1] = out[2] = 0;
	for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
		struct v3 from = sky_direction(i % SKY_WIDTH, i / SKY_WIDTH);
		double cosine = dot(ray, from);
		if (cosine <= 0)
			continue;
		double weight =
			cosine * ggx(sqrt((1 + cosine) / 2), roughness * roughness) * sqrt(1 - from.y * from.y);
		total += weight;
		for (int channel = 0; channel < 3; channel++)
			out[channel] += weight * sky(from, channel);
	}
	for (int channel = 0; channel < 3; channel++)
		out[channel] /= total;
}

/* Of even light, a surface reflects its reflectance times out[0], plus out[1]. */
static void integrate_lobe(double out[2], double facing, double roughness)
{
	const int steps = 48;
	double a2 = pow(roughness, 4);
	struct v3 eye = {sqrt(1 - facing * facing), 0, facing};
	out[0] = out[1] = 0;
	for (int ring = 0; ring < steps; ring++) {
		double share = (ring + 0.5) / steps, z = sqrt((1 - share) / (1 + (a2 - 1) * share));
		for (int turn = 0; turn < steps; turn++) {
			double angle = M_PI * (turn + 0.5) / steps, aside = sqrt(1 - z * z);
			double to_half = dot(eye, (struct v3){aside * cos(angle), aside * sin(angle), z});
			double lit = 2 * to_half * z - facing, fresnel = pow(1 - to_half, 5);
			if (lit <= 0)
				continue;
			double shadowing = 2 * lit * facing /
			                   (lit * sqrt(facing * facing * (1 - a2) + a2) +
			                    facing * sqrt(lit * lit * (1 - a2) + a2));
			double weight = shadowing * to_half / (z * facing) / (steps * steps);
			out[0] += weight * (1 - fresnel);
			out[1] += weight * fresnel;
		}
	}
}

static double to_linear(int level)
{
	return level <= 10 ? level / 255.0 / 12.92 : pow((level / 255.0 + 0.055) / 1.055, 2.4);
}

/* Khronos PBR Neutral, and then sRGB. */
static uint32_t displayed(const double light[3])
{
	double least = fmin(fmin(light[0], light[1]), light[2]);
	double offset = least < 0.08 ? least - 6.25 * least * least : 0.04;
	double peak = fmax(fmax(light[0], light[1]), light[2]) - offset;
	uint32_t color = 0xff;
	for (int channel = 0; channel < 3; channel++) {
		double value = light[channel] - offset;
		if (peak > 0.76) {
			double new_peak = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
			double white = 1 - 1 / (0.15 * (peak - new_peak) + 1);
			value = value * new_peak / peak * (1 - white) + new_peak * white;
		}
		value = value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
		color = color << 8 | (uint32_t)lround(255 * value);
	}
	return color;
}

struct sample {
	uint32_t color;
	double metal, roughness, exposure, glow;
};

/* Seen along -Z. */
static uint32_t shade(struct sample surface, struct v3 normal)
{
	const struct v3 eye = {0, 0, 1};
	double lean = pow(surface.roughness, 4), radiance[3], irradiance[3], lobe[2], light[3];
	struct v3 mirrored = blend(normal, 2 * normal.z, eye, -1);
	blurred_sky(radiance, blend(mirrored, 1 - lean, normal, lean), surface.roughness);
	blurred_sky(irradiance, normal, 1);
	integrate_lobe(lobe, normal.z, surface.roughness);
	for (int channel = 0; channel < 3; channel++) {
		double color = to_linear(color_channel(surface.color, 2 - channel)), reflected[2];
		for (int is_metal = 0; is_metal < 2; is_metal++) {
			double head_on = is_metal ? color : 0.04, mean = head_on + (1 - head_on) / 21;
			reflected[is_metal] =
				(head_on * lobe[0] + lobe[1]) / (1 - (1 - lobe[0] - lobe[1]) * mean);
		}
		double dielectric =
			reflected[0] * radiance[channel] + (1 - reflected[0]) * color * irradiance[channel];
		light[channel] = surface.exposure * (surface.metal * reflected[1] * radiance[channel] +
		                                     (1 - surface.metal) * dielectric + surface.glow);
	}
	return displayed(light);
}

static int levels_apart(uint32_t a, uint32_t b)
{
	int most = 0;
	for (int channel = 0; channel < 3; channel++)
		most = max_int(most, abs(color_channel(a, channel) - color_channel(b, channel)));
	return most;
}

#define require_color(got, wanted, tolerance) \
	require_that(levels_apart(got, wanted) <= (tolerance), "%06x is not %06x", got, wanted)

#define UNDER_SKY PLAN "environment = sky.hdr\n"

static void spheres_match_the_statement(void **state UNUSED)
{
	static const struct sample samples[] = {
		{0xc03020, 0, 0.36, 1},   {0xe0e0e0, 0, 1, 0.5},  {0x101010, 0, 0.22, 2},
		{0xffc857, 1, 0.36, 1},   {0xffffff, 1, 0.12, 1}, {0x80a0ff, 1, 0.75, 1},
		{0x40c080, 0.5, 0.54, 1},
	};
	for (const struct sample *sample = samples; sample < samples + LENGTH_OF(samples); sample++) {
		struct surface picture = picture_of(
			VIEW, 0,
			UNDER_SKY "exposure = %g\nobjects = a\n[object a]\n"
					  "model = sphere\nscale = 2\ncolor = #%06x\nmetal = %g%%\nroughness = %g%%",
			sample->exposure, sample->color, 100 * sample->metal, 100 * sample->roughness);
		int sum = 0, count = 0;
		for (int y = 12; y < VIEW_SIDE; y += 25) {
			for (int x = 12; x < VIEW_SIDE; x += 25) {
				struct v3 normal = {(x - 99.5) / 100, (99.5 - y) / 100};
				if (dot(normal, normal) > 0.9)
					continue;
				normal.z = sqrt(1 - dot(normal, normal));
				uint32_t wanted = shade(*sample, normal);
				require_color(pixel_at(&picture, x, y), wanted, 10);
				sum += levels_apart(pixel_at(&picture, x, y), wanted);
				count++;
			}
		}
		/* Most of that is the blending between the few roughnesses that are integrated. */
		require_that(sum < 4.5 * count, "%06x is %g levels off", sample->color,
		             (double)sum / count);
		surface_finish(&picture);
	}
}

/* Its quarters lean right, up, left and not at all. */
static uint32_t leaning(int x, int y)
{
	return y < 8 ? (x < 8 ? 0xffcc80e6 : 0xff80cce6) : (x < 8 ? 0xff3380e6 : 0xff8080ff);
}

#define MATT "'pbrMetallicRoughness':{'metallicFactor':0}"

static void a_normal_map_has_x_to_the_right_and_y_up(void **state UNUSED)
{
	static const struct v3 normals[] = {{0.6, 0, 0.8}, {0, 0.6, 0.8}, {-0.6, 0, 0.8}, {0, 0, 1}};
	write_picture("leaning.png", (struct size){16, 16}, leaning);
	gltf_write_square(MATT ",'doubleSided':true,'normalTexture':{'index':0}", "leaning.png", "");
	struct surface front = picture_of(VIEW, 0, UNDER_SKY GLTF_OBJECT);
	struct surface mirrored = picture_of(VIEW, 0, UNDER_SKY GLTF_OBJECT "scale = -1 1 1");
	struct surface back = picture_of(VIEW, 0, UNDER_SKY GLTF_OBJECT "rotation = 0 180 0");
	const struct sample white = {0xffffff, 0, 1, 1};
	for (int i = 0; i < 4; i++) {
		double x = i % 2 - 0.5, y = i < 2 ? 0.5 : -0.5;
		struct v3 n = normals[i];
		require_color(plan_pixel(&front, x, y), shade(white, n), 6);
		require_color(plan_pixel(&mirrored, -x, y), shade(white, (struct v3){-n.x, n.y, n.z}), 6);
		require_color(plan_pixel(&back, -x, y), shade(white, (struct v3){n.x, -n.y, n.z}), 6);
	}
	surface_finish(&front);
	surface_finish(&mirrored);
	surface_finish(&back);
}

/* Occlusion, roughness and metal: open metal, open plastic, and plastic in a hole. */
static uint32_t packed_factors(int x, int y)
{
	return y >= 8 ? 0xff00ff00 : x < 8 ? 0xffff5cff : 0xffffff00;
}

static void maps_give_metal_roughness_occlusion_and_glow(void **state UNUSED)
{
	const struct v3 toward_eye = {0, 0, 1};
	write_picture("factors.png", (struct size){16, 16}, packed_factors);
	gltf_write_square("'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}},"
	                  "'occlusionTexture':{'index':0},'emissiveFactor':[0.1,0.1,0.1],"
	                  "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':2}}",
	                  "factors.png", "");
	struct surface picture = picture_of(VIEW, 0, UNDER_SKY GLTF_OBJECT);
	require_color(plan_pixel(&picture, -0.5, 0.5),
	              shade((struct sample){0xffffff, 1, 0.36, 1, 0.2}, toward_eye), 5);
	require_color(plan_pixel(&picture, 0.5, 0.5),
	              shade((struct sample){0xffffff, 0, 1, 1, 0.2}, toward_eye), 4);
	require_color(plan_pixel(&picture, 0.5, -0.5), displayed((double[]){0.2, 0.2, 0.2}), 1);
	surface_finish(&picture);
}

static uint32_t every_grey(int x, int y)
{
	return COLOR_BLACK | 0x010101 * (16 * y + x);
}

static void what_is_unlit_is_only_tone_mapped(void **state UNUSED)
{
	write_picture("greys.png", (struct size){16, 16}, every_grey);
	gltf_write_square(UNLIT ",'pbrMetallicRoughness':{'baseColorFactor':[1,0.2159,0.0513,1],"
	                        "'baseColorTexture':{'index':0}}",
	                  "greys.png", "'magFilter':9728");
	for (int exposure = 1; exposure < 10; exposure *= 4) {
		struct surface picture = picture_of(VIEW, 0, PLAN "exposure = %d\n" GLTF_OBJECT, exposure);
		for (int level = 0; level < 256; level++) {
			double light = exposure * to_linear(level);
			int row = level / 16;
			require_color(plan_pixel(&picture, (level % 16 - 7.5) / 8, (7.5 - row) / 8),
			              displayed((double[]){light, 0.2159 * light, 0.0513 * light}), 1);
		}
		surface_finish(&picture);
	}
}

static uint32_t compass(int x, int y UNUSED)
{
	static const uint32_t colors[] = {BLUE, COLOR_WHITE, RED, GREEN};
	return colors[(x + 8) / 16 % 4];
}

/* A mirror that faces the camera shows +Z, and one turned by 45 degrees shows +X or -X. */
static void any_picture_is_an_environment_fixed_in_the_world(void **state UNUSED)
{
#define MIRROR \
	PLAN "environment = compass.png\nstyle = chrome\nobjects = a\n[object a]\nmodel = plane\n"
	write_picture("compass.png", (struct size){64, 32}, compass);
	assert_int_equal(color_in(MIRROR, 0, 0) & 0x808080, 0x008000);
	assert_int_equal(color_in(MIRROR "rotation = 0 45 0", 0, 0) & 0x808080, 0x800000);
	assert_int_equal(color_in(MIRROR "rotation = 0 -45 0", 0, 0) & 0x808080, 0x000080);
}

static void a_bad_environment_is_named(void **state UNUSED)
{
	struct stage stage;
	struct error error;
	write_text("words.hdr", "These are words.");
	require(!stage_init(&stage, "model = cube\nenvironment = words.hdr", VIEW, 1, &error));
	require_that(strstr(error.message, "words.hdr: it is not a Radiance"), "%s", error.message);
}

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_sky();
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spheres_match_the_statement),
		cmocka_unit_test(a_normal_map_has_x_to_the_right_and_y_up),
		cmocka_unit_test(maps_give_metal_roughness_occlusion_and_glow),
		cmocka_unit_test(what_is_unlit_is_only_tone_mapped),
		cmocka_unit_test(any_picture_is_an_environment_fixed_in_the_world),
		cmocka_unit_test(a_bad_environment_is_named),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
