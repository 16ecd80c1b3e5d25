#pragma once

/* Arithmetic that is made of a tier's own, from the lanes_*.h that it includes first. */

#define ALL_LANES ((1u << LANES) - 1)

static ALWAYS_INLINE floats f_scale(floats a, float factor)
{
	return f_mul(a, f_all(factor));
}

/* a times b, plus c; rounded twice. */
static ALWAYS_INLINE floats f_mul_add(floats a, floats b, floats c)
{
	return f_add(f_mul(a, b), c);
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

/* From the bits, since processors' own estimates differ, and one tuned step. Good to 7e-4. */
static ALWAYS_INLINE floats f_rough_inverse_root(floats a)
{
	floats root = f_from_bits(i_sub(i_all(0x5f1ffff9), i_right(f_bits(a), 1)));
	return f_mul(f_scale(root, 0.703952253f),
	             f_sub(f_all(2.38924456f), f_mul(f_mul(a, root), root)));
}

/* With a step of Newton's as well, it is good to 1e-6. */
static ALWAYS_INLINE floats f_inverse_root(floats a)
{
	floats root = f_rough_inverse_root(a);
	return f_mul(root, f_sub(f_all(1.5f), f_mul(f_mul(f_scale(a, 0.5f), root), root)));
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
