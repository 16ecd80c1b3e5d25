#pragma once

/* Arithmetic that is made of a tier's own, from the lanes_*.h that it includes first. */

#define ALL_LANES ((1u << LANES) - 1)

static ALWAYS_INLINE floats f_scale(floats a, float factor)
{
	return f_mul(a, f_all(factor));
}

/* a times b, less c times d; nearly exact however much of them cancels. */
static ALWAYS_INLINE floats f_cross(floats a, floats b, floats c, floats d)
{
	floats rounded = f_mul(c, d);
	return f_sub(f_mul_sub(c, d, rounded), f_mul_sub(a, b, rounded));
}

static ALWAYS_INLINE floats f_square(floats a)
{
	return f_mul(a, a);
}

/*
 * Limits that are not negative compare as integers do, which is quicker, and unlike processors'
 * own minimum and maximum treats NaN alike everywhere: as beyond the infinity of its sign.
 */
static ALWAYS_INLINE floats f_at_least(floats a, float limit)
{
	return f_from_bits(i_max(f_bits(a), f_bits(f_all(limit))));
}

static ALWAYS_INLINE floats f_at_most(floats a, float limit)
{
	return f_from_bits(i_min(f_bits(a), f_bits(f_all(limit))));
}

static ALWAYS_INLINE floats f_positive(floats a)
{
	return f_at_least(a, 0);
}

/* From 0 to 1. */
static ALWAYS_INLINE floats f_share(floats a)
{
	return f_at_most(f_positive(a), 1);
}

/* For these three, at most one of the two numbers is negative. */
static ALWAYS_INLINE floats f_min(floats a, floats b)
{
	return f_from_bits(i_min(f_bits(a), f_bits(b)));
}

static ALWAYS_INLINE floats f_max(floats a, floats b)
{
	return f_from_bits(i_max(f_bits(a), f_bits(b)));
}

static ALWAYS_INLINE ints f_above(floats a, float limit)
{
	return i_greater(f_bits(a), f_bits(f_all(limit)));
}

static ALWAYS_INLINE floats f_choose(ints mask, floats set, floats clear)
{
	return f_from_bits(i_choose(mask, f_bits(set), f_bits(clear)));
}

static ALWAYS_INLINE floats f_mix(floats from, floats to, floats share)
{
	return f_mul_add(f_sub(to, from), share, from);
}

static ALWAYS_INLINE floats f_abs(floats a)
{
	return f_from_bits(i_and(f_bits(a), i_all(0x7fffffff)));
}

/* `size` is not negative. */
static ALWAYS_INLINE floats f_with_sign(floats size, floats sign)
{
	return f_from_bits(i_or(f_bits(size), i_and(f_bits(sign), i_all(0x80000000))));
}

/* From the bits, since processors' own estimates differ, and one tuned step. */
#define ROOT_GUESS 0x5f1ffff9
#define ROOT_STEP 2.38924456f
#define ROOT_SCALE 0.703952253f

static ALWAYS_INLINE floats f_guess_inverse_root(floats a)
{
	return f_from_bits(i_sub(i_all(ROOT_GUESS), i_right(f_bits(a), 1)));
}

/* These two are good to 7e-4. */
static ALWAYS_INLINE floats f_rough_inverse_root(floats a)
{
	floats guess = f_guess_inverse_root(a);
	return f_mul(f_scale(guess, ROOT_SCALE), f_mul_sub(f_mul(a, guess), guess, f_all(ROOT_STEP)));
}

static ALWAYS_INLINE floats f_rough_root(floats a)
{
	floats guess = f_guess_inverse_root(a), root = f_mul(a, guess);
	return f_mul(f_scale(root, ROOT_SCALE), f_mul_sub(root, guess, f_all(ROOT_STEP)));
}

/* With a step of Newton's as well, it is good to 1e-6. */
static ALWAYS_INLINE floats f_inverse_root(floats a)
{
	floats root = f_rough_inverse_root(a);
	return f_mul(root, f_mul_sub(f_mul(f_scale(a, 0.5f), root), root, f_all(1.5f)));
}

/* Good to 0.09, since a float's bits are nearly its logarithm. */
static ALWAYS_INLINE floats f_rough_log2(floats a)
{
	return f_mul_add(f_from_ints(f_bits(a)), f_all(0x1p-23f), f_all(-127));
}

/* From a level times `unit` to light from 0 to 1. It is within a sixth of a level of sRGB. */
static ALWAYS_INLINE floats f_srgb_to_linear(floats a, float unit)
{
	const float x = 1 / (255 * unit);
	floats curve = f_mul_add(a, f_all(-0.10912f * x * x * x * x), f_all(0.51176148f * x * x * x));
	curve = f_mul_add(f_mul_add(curve, a, f_all(0.56972981f * x * x)), a, f_all(0.02648079f * x));
	return f_choose(f_above(a, 0.04045f / x), f_mul_add(curve, a, f_all(0.00114243f)),
	                f_scale(a, x / 12.92f));
}

static ALWAYS_INLINE ints i_is_zero(ints a)
{
	return i_equal(a, i_all(0));
}

static ALWAYS_INLINE bool i_all_are(ints a, uint32_t value)
{
	return i_lane_bits(i_equal(a, i_all(value))) == ALL_LANES;
}

static ALWAYS_INLINE bool i_any_negative(ints a)
{
	return i_lane_bits(i_right_signed(a, 31));
}

static ALWAYS_INLINE ints i_ramp(uint32_t start, uint32_t step)
{
	return i_add(i_all(start), i_mul(i_lane_numbers(), i_all(step)));
}

/* See texture.h. Whatever is too large to be a coordinate gives 0. */
static ALWAYS_INLINE ints position_of(floats u, floats v)
{
	return i_join_halves(f_truncate(f_at_most(u, 0x1p30f)), f_truncate(f_at_most(v, 0x1p30f)));
}

/* A vector in space in each lane. */
struct vectors {
	floats x, y, z;
};

static ALWAYS_INLINE struct vectors v_all(const float xyz[3])
{
	return (struct vectors){f_all(xyz[0]), f_all(xyz[1]), f_all(xyz[2])};
}

static ALWAYS_INLINE struct vectors v_of(const floats xyz[3])
{
	return (struct vectors){xyz[0], xyz[1], xyz[2]};
}

static ALWAYS_INLINE struct vectors v_load(const float *rows, ptrdiff_t stride)
{
	return (struct vectors){f_load(rows), f_load(rows + stride), f_load(rows + 2 * stride)};
}

static ALWAYS_INLINE void v_store(float *rows, ptrdiff_t stride, struct vectors a)
{
	f_store(rows, a.x);
	f_store(rows + stride, a.y);
	f_store(rows + 2 * stride, a.z);
}

static ALWAYS_INLINE struct vectors v_sub(struct vectors a, struct vectors b)
{
	return (struct vectors){f_sub(a.x, b.x), f_sub(a.y, b.y), f_sub(a.z, b.z)};
}

static ALWAYS_INLINE struct vectors v_scale(struct vectors a, floats factor)
{
	return (struct vectors){f_mul(a.x, factor), f_mul(a.y, factor), f_mul(a.z, factor)};
}

/* a times the factor, plus b. */
static ALWAYS_INLINE struct vectors v_scale_add(struct vectors a, floats factor, struct vectors b)
{
	return (struct vectors){f_mul_add(a.x, factor, b.x), f_mul_add(a.y, factor, b.y),
	                        f_mul_add(a.z, factor, b.z)};
}

/* By a matrix, given by its columns. */
static ALWAYS_INLINE struct vectors v_turned(const float columns[3][3], struct vectors a)
{
	return v_scale_add(v_all(columns[0]), a.x,
	                   v_scale_add(v_all(columns[1]), a.y, v_scale(v_all(columns[2]), a.z)));
}

static ALWAYS_INLINE floats v_dot(struct vectors a, struct vectors b)
{
	return f_mul_add(a.x, b.x, f_mul_add(a.y, b.y, f_mul(a.z, b.z)));
}

/* Never zero, so that it can be divided by. */
static ALWAYS_INLINE floats v_square(struct vectors a)
{
	return f_mul_add(a.x, a.x, f_mul_add(a.y, a.y, f_mul_add(a.z, a.z, f_all(1e-30f))));
}

static ALWAYS_INLINE struct vectors v_unit(struct vectors a)
{
	return v_scale(a, f_rough_inverse_root(v_square(a)));
}
