#pragma once

/* The kernels of light and reflection. */

#include "geometry/kernels/sweep_lanes.h"

/*
 * Lighting is one long chain of results that wait for each other. Cut into stages of this many
 * points, it lets a processor work on several vectors at once, and leaves it enough registers.
 */
#define STAGE_POINTS 128

static ALWAYS_INLINE struct vectors normal_at(const struct surface_rows *surface, int i)
{
	return (struct vectors){f_load(surface->normal[0] + i), f_load(surface->normal[1] + i),
	                        f_load(surface->normal[2] + i)};
}

static ALWAYS_INLINE struct vectors eye_at(const struct surface_rows *surface, int i)
{
	return (struct vectors){f_load(surface->to_eye[0] + i), f_load(surface->to_eye[1] + i),
	                        f_all(1)};
}

static ALWAYS_INLINE floats eye_dot(struct vectors eye, struct vectors other)
{
	return f_mul_add(eye.x, other.x, f_mul_add(eye.y, other.y, other.z));
}

/* The cosines between each lamp and the normal, and between two and the eye's reflection. */
struct cosines {
	float key[STAGE_POINTS], fill[STAGE_POINTS], rim[STAGE_POINTS], up[STAGE_POINTS];
	float eye[STAGE_POINTS];
	float mirrored_key[STAGE_POINTS], mirrored_fill[STAGE_POINTS];
};

struct inverse_lengths {
	float normal[STAGE_POINTS], eye[STAGE_POINTS];
};

static ALWAYS_INLINE void find_lengths(struct inverse_lengths *out,
                                       const struct surface_rows *surface, int first, int count)
{
	for (int i = 0; i < count; i += LANES) {
		struct vectors normal = normal_at(surface, first + i), eye = eye_at(surface, first + i);
		floats for_normal = f_inverse_root(v_square(normal));
		floats for_eye = f_inverse_root(eye_dot(eye, eye));
		f_store(out->normal + i, for_normal);
		f_store(out->eye + i, for_eye);
	}
}

static ALWAYS_INLINE void find_cosines(struct cosines *out, const struct inverse_lengths *lengths,
                                       const struct surface_rows *surface,
                                       const struct light_rig *rig, int first, int count)
{
	for (int i = 0; i < count; i += LANES) {
		struct vectors normal = v_scale(normal_at(surface, first + i), f_load(lengths->normal + i));
		struct vectors eye = eye_at(surface, first + i);
		floats for_eye = f_load(lengths->eye + i), from_eye = f_sub(f_all(0), for_eye);
		floats key = v_dot(normal, v_all(rig->key)), fill = v_dot(normal, v_all(rig->fill));
		floats facing = eye_dot(eye, normal), twice = f_add(facing, facing);
		f_store(out->key + i, key);
		f_store(out->fill + i, fill);
		f_store(out->rim + i, v_dot(normal, v_all(rig->rim)));
		f_store(out->up + i, normal.y);
		f_store(out->eye + i, f_mul(facing, for_eye));
		f_store(out->mirrored_key + i,
		        f_mul(f_mul_sub(twice, key, eye_dot(eye, v_all(rig->key))), from_eye));
		f_store(out->mirrored_fill + i,
		        f_mul(f_mul_sub(twice, fill, eye_dot(eye, v_all(rig->fill))), from_eye));
	}
}

static void bump(float *normals, ptrdiff_t stride, const uint32_t *slopes, float depth,
                 const struct face_planes *planes, const struct stretch *stretch)
{
	const floats scale = f_all(depth / SLOPE_STEPS / TANGENT_ONE);
	const ints level = i_all(SLOPE_LEVEL), byte = i_all(0xff);
	for (int i = 0; i < stretch->count; i += LANES) {
		uint32_t offsets[LANES];
		i_store(offsets, plane_offsets(i_load(stretch->ids + i)));
		ints texels = i_load(slopes + i);
		ints amounts = i_join_halves(i_sub(level, i_and(i_right(texels, 16), byte)),
		                             i_sub(i_and(i_right(texels, 8), byte), level));
		v_store(normals + i, stride,
		        v_scale_add(along_tangents(planes, offsets, amounts), scale,
		                    v_unit(v_load(normals + i, stride))));
	}
}

/* Close to the cosine to the power of `exponent`. The floor keeps denormals away. */
static ALWAYS_INLINE floats highlight(floats cosine, float exponent)
{
	floats base = f_mul_add(cosine, f_all(exponent / 8), f_all(1 - exponent / 8));
	return f_square(f_square(f_square(f_at_least(base, 0x1p-6f))));
}

static ALWAYS_INLINE void sum_lamps(float *diffuse, float *gloss, const struct cosines *cosines,
                                    const struct light_rig *rig, struct sheen sheen, int count)
{
	for (int i = 0; i < count; i += LANES) {
		/* A broad lamp reaches a little past the terminator; the curve stands in for gamma. */
		floats key = f_positive(f_mul_add(f_load(cosines->key + i), f_all(0.85f), f_all(0.15f)));
		floats lit =
			f_mul(key, f_mul_add(key, f_all(-0.3f * rig->key_power), f_all(1.3f * rig->key_power)));
		floats fill = f_scale(f_positive(f_load(cosines->fill + i)), rig->fill_power);
		floats ambient = f_mul_add(f_load(cosines->up + i), f_all(rig->sky), f_all(rig->ambient));
		floats rim = f_mul(f_square(f_sub(f_all(1), f_positive(f_load(cosines->eye + i)))),
		                   f_positive(f_load(cosines->rim + i)));

		floats toward_key = f_load(cosines->mirrored_key + i);
		floats haze = f_scale(f_square(f_square(f_positive(toward_key))), 0.12f);
		floats shine = f_mul(f_add(highlight(toward_key, sheen.shininess), haze),
		                     f_at_most(f_scale(key, 3), 1));
		shine = f_mul_add(highlight(f_load(cosines->mirrored_fill + i), sheen.shininess),
		                  f_all(rig->fill_power), shine);
		f_store(diffuse + i, f_add(f_add(lit, rim), f_add(fill, ambient)));
		f_store(gloss + i, f_mul_add(shine, f_all(sheen.gloss), f_scale(rim, 0.55f)));
	}
}

static void light(float *diffuse, float *gloss, const struct surface_rows *given_surface,
                  const struct light_rig *given_rig, struct sheen sheen, int count)
{
	const struct surface_rows surface = *given_surface;
	const struct light_rig rig = *given_rig;
	for (int first = 0; first < count; first += STAGE_POINTS) {
		_Alignas(64) struct inverse_lengths lengths;
		_Alignas(64) struct cosines cosines;
		int some = min_int(count - first, STAGE_POINTS);
		find_lengths(&lengths, &surface, first, some);
		find_cosines(&cosines, &lengths, &surface, &rig, first, some);
		sum_lamps(diffuse + first, gloss + first, &cosines, &rig, sheen, some);
	}
}

/* A mirror ball shows a direction where its normal lies halfway between that and the Z axis. */
static void reflect(uint32_t *positions, const struct surface_rows *given_surface, int count)
{
	/* Just inside the picture's edge, so that filtering does not wrap round. */
	const float middle = 0x1p15f, radius = 0.99f * middle;
	const struct surface_rows surface = *given_surface;
	for (int first = 0; first < count; first += STAGE_POINTS) {
		_Alignas(64) float halfway[3][STAGE_POINTS];
		int some = min_int(count - first, STAGE_POINTS);
		for (int i = 0; i < some; i += LANES) {
			struct vectors normal = normal_at(&surface, first + i),
						   eye = eye_at(&surface, first + i);
			floats eye_square = eye_dot(eye, eye), square = v_dot(normal, normal);
			floats facing = eye_dot(eye, normal);
			eye.z = f_sub(eye.z, f_mul(eye_square, f_rough_inverse_root(eye_square)));
			struct vectors out = v_scale(normal, f_add(facing, facing)), in = v_scale(eye, square);
			f_store(halfway[0] + i, f_sub(out.x, in.x));
			f_store(halfway[1] + i, f_sub(out.y, in.y));
			f_store(halfway[2] + i, f_sub(out.z, in.z));
		}
		for (int i = 0; i < some; i += LANES) {
			struct vectors way = {f_load(halfway[0] + i), f_load(halfway[1] + i),
			                      f_load(halfway[2] + i)};
			floats scale = f_scale(f_rough_inverse_root(v_square(way)), radius);
			i_store(positions + first + i, position_of(f_mul_add(way.x, scale, f_all(middle)),
			                                           f_sub(f_all(middle), f_mul(way.y, scale))));
		}
	}
}

/* Times 256 to the power of `channel`, which saves a shift. */
static ALWAYS_INLINE floats channel_of(ints colors, int channel)
{
	return f_from_ints(i_and(colors, i_all(0xffu << 8 * channel)));
}

static const float channel_units[] = {1, 0x1p-8f, 0x1p-16f};

static void apply_light(uint32_t *out, const uint32_t *colors, const float *diffuse,
                        const float *gloss, const struct tint *tint, int count)
{
	floats shadow[3], gain[3];
	for (int channel = 0; channel < 3; channel++) {
		shadow[channel] = f_all(tint->shadow[channel] * channel_units[channel]);
		gain[channel] = f_all(tint->lit[channel] * channel_units[channel]);
	}
	for (int i = 0; i < count; i += LANES) {
		floats lit = f_load(diffuse + i), shine = f_scale(f_load(gloss + i), 255), values[3];
		ints color = i_load(colors + i);
		for (int channel = 0; channel < 3; channel++)
			values[channel] = f_mul_add(channel_of(color, channel),
			                            f_mul_add(lit, gain[channel], shadow[channel]), shine);
		i_store(out + i, i_pixels(values[0], values[1], values[2]));
	}
}

static void polish(uint32_t *out, const uint32_t *colors, uint32_t metal, int count)
{
	floats own[3], lacking[3];
	for (int channel = 0; channel < 3; channel++) {
		float share = (float)(metal >> 8 * channel & 0xff) / 255;
		own[channel] = f_all(share * channel_units[channel]);
		lacking[channel] = f_all(0.8f * 255 * (1 - share));
	}
	for (int i = 0; i < count; i += LANES) {
		ints color = i_load(colors + i);
		floats glare = f_positive(f_mul_add(channel_of(color, 0), f_all(3 / 255.0f), f_all(-2)));
		floats values[3];
		glare = f_square(glare);
		for (int channel = 0; channel < 3; channel++)
			values[channel] =
				f_mul_add(channel_of(color, channel), own[channel], f_mul(glare, lacking[channel]));
		i_store(out + i, i_pixels(values[0], values[1], values[2]));
	}
}
