#include "geometry/mappers.h"

#define SPAN_PIXELS 16
/* Past this ratio of depths, a parabola runs backwards at its far end. */
#define PARABOLA_MAX_RATIO 3

/* A facet's first three planes, counted from its first corner's pixel to keep their precision. */
struct mapped_face {
	struct screen_point corners[3];
	int x, y;
	quad at, dx, dy;
	float least_q;
};

static struct mapped_face mapped_face_of(const struct block *block, uint32_t id)
{
	const struct face_planes *planes = &block->planes[id & ID_FACET];
	uint32_t name = block_facet(block, id)->name;
	const struct screen_vertex *corners[3];
	batch_corners(batch_named(block->renderer, name), name & FACE_MASK, corners);
	struct mapped_face face = {{corners[0]->at, corners[1]->at, corners[2]->at},
	                           corners[0]->at.x >> SUBPIXEL_BITS,
	                           corners[0]->at.y >> SUBPIXEL_BITS,
	                           quad_load(planes->at),
	                           quad_load(planes->dx),
	                           quad_load(planes->dy),
	                           planes->at[PLANE_LEAST]};
	face.at += face.dy * (float)face.y + face.dx * (float)face.x;
	return face;
}

static quad mapped_at(const struct mapped_face *face, int x, int y)
{
	return face->at + face->dy * (float)(y - face->y) + face->dx * (float)(x - face->x);
}

/* Neighbouring pixels of a row that show the same facet. */
struct run {
	const struct mapped_face *face;
	int x, count;
};

/* In 2^-16 of the texture's period. */
struct coordinates {
	double u, v;
};

/* A coordinate or a step with `bits` more of fraction, modulo 2^64. */
static uint64_t to_fixed(double value, int bits)
{
	double limit = (double)(INT64_C(1) << (62 - bits));
	value = value > -limit && value < limit ? value : 0;
	return (uint64_t)(int64_t)(value * (double)(INT64_C(1) << bits));
}

static float q_at(const struct mapped_face *face, int x, int y)
{
	return max_float(mapped_at(face, x, y)[PLANE_Q], face->least_q);
}

static struct coordinates divide_at(const struct mapped_face *face, int x, int y)
{
	quad uv = mapped_at(face, x, y) * (1 / q_at(face, x, y));
	return (struct coordinates){uv[PLANE_U], uv[PLANE_V]};
}

/* A run, and the whole row of its face. */
struct span {
	const struct mapped_face *face;
	int y;
	int left, last;      /* the face's first and last pixels */
	int start, end;      /* the run's */
	uint32_t *positions; /* for `start` */
};

static ALWAYS_INLINE void note_extent(void *context, int y UNUSED, int left, int right)
{
	struct span *span = context;
	span->left = left;
	span->last = right - 1;
}

static struct span span_of(uint32_t *positions, const struct run *run, int y)
{
	struct span span = {run->face, y, .start = run->x, .end = run->x + run->count, positions};
	struct rect row = {-GUARD_PIXELS, y, CANVAS_MAX_SIDE + 2 * GUARD_PIXELS, 1};
	scan_triangle(run->face->corners, row, note_extent, &span);
	return span;
}

/* Steps from `from` at pixel `x`, and keeps the run's share of the next `count` pixels. */
static void step_evenly(const struct span *span, int x, int count, struct coordinates from,
                        struct coordinates step)
{
	int start = max_int(x, span->start), end = min_int(x + count, span->end);
	uint32_t u_step = to_fixed(step.u, 16), v_step = to_fixed(step.v, 16), skipped = start - x;
	fill_kernels()->map_linear(
		span->positions + (start - span->start), to_fixed(from.u, 16) + skipped * u_step,
		to_fixed(from.v, 16) + skipped * v_step, u_step, v_step, end - start);
}

static void map_affine(uint32_t *positions, const struct run *run, int y)
{
	const struct mapped_face *face = run->face;
	uint32_t u_step = to_fixed(face->dx[PLANE_U], 16), v_step = to_fixed(face->dx[PLANE_V], 16);
	quad in_row = mapped_at(face, face->x, y);
	uint32_t columns = run->x - face->x;
	fill_kernels()->map_linear(positions, to_fixed(in_row[PLANE_U], 16) + columns * u_step,
	                           to_fixed(in_row[PLANE_V], 16) + columns * v_step, u_step, v_step,
	                           run->count);
}

/* Divides at `next`, steps there from `*from` at `x`, and moves `*from` on. */
static void step_to(const struct span *span, int x, int next, struct coordinates *from)
{
	int stop = min_int(next, span->last);
	struct coordinates to = divide_at(span->face, stop, span->y);
	double share = 1.0 / max_int(stop - x, 1);
	step_evenly(span, x, next - x, *from,
	            (struct coordinates){(to.u - from->u) * share, (to.v - from->v) * share});
	*from = to;
}

static void map_spans(const struct span *span)
{
	int x = span->start - (span->start - span->left) % SPAN_PIXELS;
	struct coordinates from = divide_at(span->face, x, span->y);
	for (; x < span->end; x += SPAN_PIXELS)
		step_to(span, x, x + SPAN_PIXELS, &from);
}

/* Over n pixels, even steps stray by n^2 |dq| / 4q pixels. */
static int adaptive_length(const struct span *span, int x, float tolerance_pixels)
{
	float slope = span->face->dx[PLANE_Q], most = (float)(span->last + 1 - x);
	float room = 4 * tolerance_pixels / max_float(fabsf(slope), 1e-20f);
	int length = (int)clamp_float(sqrtf(room * q_at(span->face, x, span->y)), 1, most);
	/* The far end decides. */
	if (slope < 0)
		length = (int)clamp_float(sqrtf(room * q_at(span->face, x + length, span->y)), 1, most);
	return length;
}

static void map_adaptive_spans(const struct span *span, float tolerance_pixels)
{
	int x = span->left, next;
	while ((next = x + adaptive_length(span, x, tolerance_pixels)) <= span->start)
		x = next;
	struct coordinates from = divide_at(span->face, x, span->y);
	for (;; x = next, next += adaptive_length(span, x, tolerance_pixels)) {
		step_to(span, x, next, &from);
		if (next >= span->end)
			return;
	}
}

/* Forward differences, with 32 more bits of fraction than a position has. */
struct parabola {
	uint64_t value, step, bend;
};

/* Through three values at 0, `middle` and `length`, and then moved on by `skipped` pixels. */
static struct parabola parabola_through(double first, double second, double third, int middle,
                                        int length, uint64_t skipped)
{
	double early = (second - first) / max_int(middle, 1);
	double whole = (third - first) / max_int(length, 1);
	double square = middle > 0 ? (whole - early) / (length - middle) : 0;
	uint64_t step = to_fixed(whole - square * (length - 1), 32), bend = to_fixed(2 * square, 32);
	return (struct parabola){to_fixed(first, 32) + skipped * step +
	                             skipped * (skipped - 1) / 2 * bend,
	                         step + skipped * bend, bend};
}

static void map_quadratic(const struct span *span, int left, int last)
{
	int start = max_int(left, span->start), end = min_int(last + 1, span->end);
	if (start >= end)
		return;
	int length = last - left, middle = length / 2;
	float q_left = q_at(span->face, left, span->y), q_last = q_at(span->face, last, span->y);
	if (max_float(q_left, q_last) > PARABOLA_MAX_RATIO * min_float(q_left, q_last)) {
		map_quadratic(span, left, left + middle);
		map_quadratic(span, left + middle + 1, last);
		return;
	}

	struct coordinates a = divide_at(span->face, left, span->y);
	struct coordinates b = divide_at(span->face, left + middle, span->y);
	struct coordinates c = divide_at(span->face, last, span->y);
	struct parabola u = parabola_through(a.u, b.u, c.u, middle, length, start - left);
	struct parabola v = parabola_through(a.v, b.v, c.v, middle, length, start - left);
	uint32_t *out = span->positions + (start - span->start);
	for (int i = 0; i < end - start; i++) {
		out[i] = texture_position(u.value >> 32, v.value >> 32);
		u.value += u.step;
		u.step += u.bend;
		v.value += v.step;
		v.step += v.bend;
	}
}

static void map_run(uint32_t *positions, const struct run *run, int y, struct mapper mapper)
{
	if (mapper.mapping == MAPPING_AFFINE || mapper.mapping == MAPPING_TRIANGLES) {
		map_affine(positions, run, y);
		return;
	}
	struct span span = span_of(positions, run, y);
	if (mapper.mapping == MAPPING_SPANS)
		map_spans(&span);
	else if (mapper.mapping == MAPPING_ADAPTIVE_SPANS)
		map_adaptive_spans(&span, mapper.tolerance_pixels);
	else
		map_quadratic(&span, span.left, span.last);
}

void map_stretch(uint32_t *positions, const struct block *block, const struct stretch *stretch,
                 int *changes)
{
	int count = fill_kernels()->find_changes(changes, stretch->ids, UINT32_MAX, stretch->count);
	changes[count] = stretch->count;
	for (int i = 0, start = 0; i <= count; start = changes[i++]) {
		struct mapped_face face = mapped_face_of(block, stretch->ids[start]);
		map_run(positions + start, &(struct run){&face, stretch->x + start, changes[i] - start},
		        stretch->y, block->renderer->params.mapper);
	}
}

/* One direction of the canvas, counted from the face's own pixel. */
struct axis {
	int start, end;
	ptrdiff_t stride;
	quad gradients;
};

/*
 * Line k holds the pixel k + drift(i) across for each i along. Every pixel is on exactly one line,
 * so there are no holes.
 */
struct slant {
	struct axis along, across;
	int32_t slope_q16;
	ptrdiff_t origin; /* of the face's own pixel in the buffer */
};

static int drift(const struct slant *slant, int along)
{
	return (slant->slope_q16 * along + 0x8000) >> 16;
}

static struct slant slant_for(const struct depth_buffer *buffer, const struct mapped_face *face,
                              struct rect box)
{
	box = rect_moved(box, -face->x, -face->y);
	struct axis x = {box.x, rect_right(box), 1, face->dx};
	struct axis y = {box.y, rect_bottom(box), buffer->stride, face->dy};
	bool level = fabsf(face->dx[PLANE_Q]) <= fabsf(face->dy[PLANE_Q]);
	struct slant slant = {level ? x : y, level ? y : x, 0,
	                      depth_buffer_offset(buffer, face->x, face->y)};
	float steepest = slant.across.gradients[PLANE_Q];
	if (steepest != 0)
		slant.slope_q16 =
			(int32_t)lrintf(clamp_float(-slant.along.gradients[PLANE_Q] / steepest, -1, 1) * 65536);
	return slant;
}

static void walk_line(uint32_t *positions, const uint32_t *ids, uint32_t id,
                      const struct mapped_face *face, const struct slant *restrict slant, int line,
                      int start, int end)
{
	quad along = slant->along.gradients, across = slant->across.gradients;
	double slope = slant->slope_q16 / 65536.0;
	double w = 1 / max_float(face->at[PLANE_Q] + across[PLANE_Q] * line, face->least_q / 2);
	/*
	 * A pixel lies up to half a pixel beside the true line, which would serrate the texture's
	 * edges. `beside` is how the coordinates change that way, and it too steps evenly.
	 */
	uint32_t at[2], step[2], beside[2], beside_step[2];
	for (int plane = PLANE_U; plane <= PLANE_V; plane++) {
		double first = (face->at[plane] + (double)across[plane] * line) * w;
		double each = (along[plane] + across[plane] * slope) * w;
		step[plane] = to_fixed(each, 16);
		at[plane] = to_fixed(first, 16) + step[plane] * (uint32_t)start;
		beside[plane] =
			to_fixed((across[plane] - (first + each * start) * across[PLANE_Q]) * w, 16);
		beside_step[plane] = to_fixed(-each * across[PLANE_Q] * w, 16);
	}
	for (int i = start; i < end; i++) {
		ptrdiff_t pixel = slant->origin + i * slant->along.stride +
		                  (line + drift(slant, i)) * slant->across.stride;
		if (ids[pixel] == id) {
			uint32_t off_q8 = (uint32_t)(drift(slant, i) * 256 - (slant->slope_q16 * i >> 8));
			positions[pixel] =
				texture_position((at[PLANE_U] + off_q8 * ((int32_t)beside[PLANE_U] >> 8)) >> 16,
			                     (at[PLANE_V] + off_q8 * ((int32_t)beside[PLANE_V] >> 8)) >> 16);
		}
		for (int plane = PLANE_U; plane <= PLANE_V; plane++) {
			at[plane] += step[plane];
			beside[plane] += beside_step[plane];
		}
	}
}

static bool crosses_box(const struct slant *slant, int line, int along)
{
	int across = line + drift(slant, along);
	return across >= slant->across.start && across < slant->across.end;
}

void map_constant_z(const struct block *block, uint32_t id)
{
	const struct depth_buffer *buffer = &block->buffer;
	const struct mapped_face face = mapped_face_of(block, id);
	const struct screen_point *corners = face.corners;
	struct rect box =
		rect_intersection(pixels_around(corners[0], corners[1], corners[2]), buffer->area);
	if (rect_empty(box))
		return;
	struct slant slant = slant_for(buffer, &face, box);

	/*
	 * Taken in this order, each line's part in the box starts and ends no earlier than the last's.
	 */
	int start = slant.along.start, end = start;
	int order = slant.slope_q16 < 0 ? 1 : -1;
	int line = (order > 0 ? slant.across.start : slant.across.end - 1) - drift(&slant, start);
	for (;; line += order) {
		while (start < slant.along.end && !crosses_box(&slant, line, start))
			start++;
		if (start == slant.along.end)
			return;
		for (end = max_int(end, start); end < slant.along.end && crosses_box(&slant, line, end);)
			end++;
		walk_line(block->positions, buffer->ids, id, &face, &slant, line, start, end);
	}
}
