#include "geometry/clip.h"

/* Each plane adds at most one corner to a convex polygon, but rounding may dent it. */
#define MAX_CORNERS 16
/* Never reached at any tolerance that the keys allow; it only bounds the work. */
#define MAX_SPLITS 20

static float between(float a, float b, double share)
{
	return (float)(a * (1 - share) + b * share);
}

static struct clip_corner corner_between(const struct clip_corner *a, const struct clip_corner *b,
                                         double share)
{
	struct clip_corner corner = {{
		between(a->point.x, b->point.x, share),
		between(a->point.y, b->point.y, share),
		between(a->point.w, b->point.w, share),
		between(a->point.distance, b->point.distance, share),
	}};
	for (int k = 0; k < 3; k++)
		corner.weights[k] = between(a->weights[k], b->weights[k], share);
	return corner;
}

static float clearance(const struct lens *lens, const struct clip_corner *corner, int plane)
{
	return lens_clearance(lens, corner->point, plane, GUARD_PIXELS);
}

/* Always from the inner end, so that both triangles on an edge get the same point. */
static struct clip_corner crossing(const struct lens *lens, const struct clip_corner *inner,
                                   const struct clip_corner *outer, int plane)
{
	double inside = clearance(lens, inner, plane);
	return corner_between(inner, outer, inside / (inside - clearance(lens, outer, plane)));
}

static int clip_polygon(const struct lens *lens, int plane, struct clip_corner *out,
                        const struct clip_corner *in, int count)
{
	int kept = 0;
	for (int i = 0; i < count && kept + 2 <= MAX_CORNERS; i++) {
		const struct clip_corner *from = &in[i], *to = &in[(i + 1) % count];
		bool inside = clearance(lens, from, plane) >= 0;
		if (inside)
			out[kept++] = *from;
		if (inside != (clearance(lens, to, plane) >= 0))
			out[kept++] =
				inside ? crossing(lens, from, to, plane) : crossing(lens, to, from, plane);
	}
	return kept;
}

struct splitter {
	float tolerance_pixels;
	piece_handler *handle;
	void *context;
};

static bool needs_split(const struct splitter *splitter, struct clip_point a, struct clip_point b)
{
	float across = a.x / a.w - b.x / b.w, down = a.y / a.w - b.y / b.w;
	float drift = sqrtf(across * across + down * down) * fabsf(a.w - b.w) / (2 * (a.w + b.w));
	return drift > splitter->tolerance_pixels;
}

static void split(const struct splitter *splitter, struct clip_corner a, struct clip_corner b,
                  struct clip_corner c, int splits_left)
{
	const struct clip_corner corners[] = {a, b, c, a, b};
	bool cut[5];
	int cut_count = 0;
	for (int k = 0; k < 3; k++) {
		cut[k] = splits_left > 0 && needs_split(splitter, corners[k].point, corners[k + 1].point);
		cut_count += cut[k];
	}
	if (cut_count == 0) {
		splitter->handle(splitter->context, corners);
		return;
	}

	/* Turn the triangle until its cut edges come first. */
	cut[3] = cut[0];
	cut[4] = cut[1];
	int first = 0;
	while (!cut[first] || (cut_count == 2 && !cut[first + 1]))
		first++;
	a = corners[first];
	b = corners[first + 1];
	c = corners[first + 2];
	struct clip_corner ab = corner_between(&a, &b, 0.5), bc = corner_between(&b, &c, 0.5);
	splits_left--;
	if (cut_count == 1) {
		split(splitter, a, ab, c, splits_left);
		split(splitter, ab, b, c, splits_left);
	} else if (cut_count == 2) {
		split(splitter, ab, b, bc, splits_left);
		split(splitter, a, ab, bc, splits_left);
		split(splitter, a, bc, c, splits_left);
	} else {
		struct clip_corner ca = corner_between(&c, &a, 0.5);
		split(splitter, ab, b, bc, splits_left);
		split(splitter, a, ab, ca, splits_left);
		split(splitter, ca, bc, c, splits_left);
		split(splitter, ab, bc, ca, splits_left);
	}
}

static bool is_finite(struct clip_point point)
{
	return isfinite(point.x + point.y + point.w + point.distance);
}

void clip_triangle(const struct lens *lens, const struct clip_point points[3],
                   float tolerance_pixels, piece_handler *handle, void *context)
{
	struct clip_corner corners[MAX_CORNERS], other[MAX_CORNERS];
	int count = 3;
	uint32_t outside = 0;
	for (int k = 0; k < 3; k++) {
		if (!is_finite(points[k]))
			return;
		corners[k] = (struct clip_corner){points[k]};
		corners[k].weights[k] = 1;
		outside |= lens_outcode(lens, points[k], GUARD_PIXELS);
	}
	for (int plane = 0; outside && plane < CLIP_PLANE_COUNT; plane += 2) {
		count = clip_polygon(lens, plane, other, corners, count);
		count = clip_polygon(lens, plane + 1, corners, other, count);
	}
	struct splitter splitter = {tolerance_pixels, handle, context};
	for (int i = 2; i < count; i++)
		split(&splitter, corners[0], corners[i - 1], corners[i], MAX_SPLITS);
}

bool clip_line(const struct lens *lens, struct clip_corner ends[2])
{
	if (!is_finite(ends[0].point) || !is_finite(ends[1].point))
		return false;
	/*
	 * A plane that has been dealt with is not tested again, since rounding could fail it for ever.
	 */
	for (uint32_t pending = (1 << CLIP_PLANE_COUNT) - 1;;) {
		uint32_t first = lens_outcode(lens, ends[0].point, GUARD_PIXELS) & pending;
		uint32_t second = lens_outcode(lens, ends[1].point, GUARD_PIXELS) & pending;
		if (first & second)
			return false;
		if (!(first | second))
			return true;
		int plane = __builtin_ctz(first | second), outer = (int)(second >> plane & 1);
		ends[outer] = crossing(lens, &ends[!outer], &ends[outer], plane);
		pending &= ~(1u << plane);
	}
}

bool faces_viewer(const struct clip_point points[3])
{
	double determinant = 0;
	for (int k = 0; k < 3; k++) {
		struct clip_point a = points[(k + 1) % 3], b = points[(k + 2) % 3];
		determinant += points[k].w * ((double)a.x * b.y - (double)a.y * b.x);
	}
	return determinant < 0;
}
