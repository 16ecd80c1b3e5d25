/* Marching squares, whose lines are then thinned to their corners and a few points along curves. */

#include "geometry/mesh/contours.h"

#include "pixel/color.h"

/* Cutting a polygon into triangles takes time by the square of this. */
#define MAX_POINTS 10000
#define LEAST_AREA 3.0f
/* In pixels. Smooth alpha places an edge exactly; without it, steps of a pixel must be ignored. */
#define TOLERANCE 0.2f
#define HARD_TOLERANCE 0.8f
#define MOST_TOLERANCE 1.7f
#define CORNER_COSINE 0.8f

struct tracer {
	const struct surface *picture;
	uint8_t *passed; /* of each pixel: whether a line has run along its left side */
	float tolerance;
	ARRAY_OF(vec2s) line;
	ARRAY_OF(size_t) kept;
};

/* Counted from the bottom, and clear outside. */
static int alpha_at(const struct surface *picture, int x, int y)
{
	bool inside = x >= 0 && y >= 0 && x < picture->width && y < picture->height;
	return inside ? color_alpha(surface_row(picture, picture->height - 1 - y)[x]) : 0;
}

static bool is_solid(const struct surface *picture, int x, int y)
{
	return alpha_at(picture, x, y) >= 128;
}

/* It walks between a solid pixel on its left and a clear one, which lies one step `out`. */
static bool follow(struct tracer *tracer, int start_x, int start_y)
{
	const struct surface *picture = tracer->picture;
	int x = start_x, y = start_y, out_x = -1, out_y = 0;
	tracer->line.count = 0;
	do {
		float inner = (float)alpha_at(picture, x, y),
			  outer = (float)alpha_at(picture, x + out_x, y + out_y);
		/* An edge that is upright lies as far out as the two pixels are covered. */
		float reach = clamp_float((inner + outer) / 255 - 0.5f, 0.02f, 0.98f);
		if (inner < 255 && outer > 0)
			reach = (inner - 127.5f) / (inner - outer);
		if (!ARRAY_APPEND(tracer->line,
		                  ((vec2s){{x + 0.5f + out_x * reach, y + 0.5f + out_y * reach}})))
			return false;
		tracer->passed[(size_t)y * picture->width + x] |= out_x < 0;
		int ahead_x = -out_y, ahead_y = out_x;
		if (!is_solid(picture, x + ahead_x, y + ahead_y)) {
			out_x = ahead_x;
			out_y = ahead_y;
		} else if (is_solid(picture, x + ahead_x + out_x, y + ahead_y + out_y)) {
			x += ahead_x + out_x;
			y += ahead_y + out_y;
			out_x = -ahead_x;
			out_y = -ahead_y;
		} else {
			x += ahead_x;
			y += ahead_y;
		}
	} while (x != start_x || y != start_y || out_x >= 0);
	return true;
}

static vec2s line_at(const struct tracer *tracer, size_t index)
{
	return tracer->line.items[index % tracer->line.count];
}

static vec2s direction(vec2s from, vec2s to)
{
	return glms_vec2_normalize(glms_vec2_sub(to, from));
}

/* The point between two that strays most from their chord, or from them if they are the same. */
static size_t farthest_between(const struct tracer *tracer, size_t from, size_t to, float *distance)
{
	vec2s start = line_at(tracer, from), chord = glms_vec2_sub(line_at(tracer, to), start);
	float scale = 1 / max_float(glms_vec2_norm2(chord), 1e-9f), most = 0;
	size_t farthest = from;
	for (size_t i = from + 1; i < to; i++) {
		vec2s offset = glms_vec2_sub(line_at(tracer, i), start);
		float along = clamp_float(glms_vec2_dot(offset, chord) * scale, 0, 1);
		float square = glms_vec2_distance2(offset, glms_vec2_scale(chord, along));
		farthest = square > most ? i : farthest;
		most = max_float(square, most);
	}
	*distance = sqrtf(most);
	return farthest;
}

/* Douglas and Peucker's method. It starts from a point that would be kept anyway. */
static bool thin(struct tracer *tracer)
{
	float distance;
	size_t from = farthest_between(tracer, 0, tracer->line.count, &distance);
	size_t end = from + tracer->line.count;
	ARRAY_OF(size_t) ends = {0};
	bool ok = ARRAY_APPEND(ends, end);
	tracer->kept.count = 0;
	while (ok && ends.count > 0) {
		size_t to = ends.items[ends.count - 1],
			   middle = farthest_between(tracer, from, to, &distance);
		if (distance > tracer->tolerance) {
			ok = ARRAY_APPEND(ends, middle);
		} else {
			ok = ARRAY_APPEND(tracer->kept, from);
			from = ends.items[--ends.count];
		}
	}
	free(ends.items);
	return ok;
}

static size_t kept_at(const struct tracer *tracer, size_t index)
{
	return tracer->kept.items[index % tracer->kept.count];
}

/*
 * Tracing cuts the tip off a corner. If kept points `i` and the next are that cut, finds the tip.
 */
static bool find_tip(const struct tracer *tracer, size_t i, vec2s *tip)
{
	vec2s p[4];
	for (size_t k = 0; k < 4; k++)
		p[k] = line_at(tracer, kept_at(tracer, i + tracer->kept.count + k - 1));
	const float longest_cut = 2.3f;
	vec2s in = direction(p[0], p[1]), out = direction(p[2], p[3]);
	float turn = glms_vec2_cross(in, out);
	if (glms_vec2_distance(p[1], p[2]) > longest_cut || fabsf(turn) < 0.4f ||
	    glms_vec2_distance(p[0], p[1]) < 2 * longest_cut ||
	    glms_vec2_distance(p[2], p[3]) < 2 * longest_cut)
		return false;
	float beyond = glms_vec2_cross(glms_vec2_sub(p[2], p[1]), out) / turn;
	*tip = glms_vec2_muladds(in, beyond, p[1]);
	return fabsf(beyond) < longest_cut;
}

/* A curve's normal comes from the traced line, which knows it better than its chords do. */
static struct contour_point kept_point(const struct tracer *tracer, size_t i)
{
	size_t own = kept_at(tracer, i), length = tracer->line.count;
	vec2s at = line_at(tracer, own),
		  before = line_at(tracer, kept_at(tracer, i + tracer->kept.count - 1));
	vec2s after = line_at(tracer, kept_at(tracer, i + 1));
	if (glms_vec2_dot(direction(before, at), direction(at, after)) < CORNER_COSINE)
		return (struct contour_point){at};
	size_t reach = min_int((int)(20 * tracer->tolerance), (int)length / 8 + 1);
	vec2s along = direction(line_at(tracer, own + length - reach), line_at(tracer, own + reach));
	return (struct contour_point){at, {{along.y, -along.x}}};
}

static bool keep_contour(struct tracer *tracer, struct contours *contours)
{
	struct contour contour = {contours->points.count};
	for (size_t i = 0; i < tracer->kept.count; i++) {
		vec2s tip;
		struct contour_point point = kept_point(tracer, i);
		if (find_tip(tracer, i + tracer->kept.count - 1, &tip))
			continue;
		if (find_tip(tracer, i, &tip))
			point = (struct contour_point){tip};
		if (!ARRAY_APPEND(contours->points, point))
			return false;
		contour.count++;
	}
	const struct contour_point *points = contours->points.items;
	for (size_t i = contour.first + 2; i < contours->points.count; i++)
		contour.area += glms_vec2_cross(glms_vec2_sub(points[i - 1].at, points[contour.first].at),
		                                glms_vec2_sub(points[i].at, points[contour.first].at)) /
		                2;
	if (fabsf(contour.area) >= LEAST_AREA)
		return ARRAY_APPEND(contours->all, contour);
	contours->points.count = contour.first;
	return true;
}

/* It gives up once there are too many points. */
static bool trace_all(struct tracer *tracer, struct contours *contours, struct error *error)
{
	const struct surface *picture = tracer->picture;
	tracer->passed = allocate(picture->width + 1, picture->height + 1, error);
	bool ok = tracer->passed;
	contours->points.count = contours->all.count = 0;
	for (int y = 0; ok && y < picture->height && contours->points.count <= MAX_POINTS; y++)
		for (int x = 0; ok && x < picture->width; x++)
			if (is_solid(picture, x, y) && !is_solid(picture, x - 1, y) &&
			    !tracer->passed[(size_t)y * picture->width + x])
				ok = (follow(tracer, x, y) && thin(tracer) && keep_contour(tracer, contours)) ||
				     error_no_memory(error);
	free(tracer->passed);
	return ok;
}

static bool has_smooth_edges(const struct surface *picture)
{
	for (int y = 0; y < picture->height; y++)
		for (int x = 0; x < picture->width; x++)
			if (color_alpha(surface_row(picture, y)[x]) % 255 != 0)
				return true;
	return false;
}

bool contours_trace(struct contours *contours, const struct surface *picture, struct error *error)
{
	*contours = (struct contours){0};
	struct tracer tracer = {picture,
	                        .tolerance = has_smooth_edges(picture) ? TOLERANCE : HARD_TOLERANCE};
	bool ok;
	while ((ok = trace_all(&tracer, contours, error)) && contours->points.count > MAX_POINTS) {
		if ((tracer.tolerance *= 2) > MOST_TOLERANCE) {
			ok = error_set(error, "its outline has more than %d corners", MAX_POINTS);
			break;
		}
	}
	free(tracer.line.items);
	free(tracer.kept.items);
	return ok;
}

void contours_finish(struct contours *contours)
{
	free(contours->points.items);
	free(contours->all.items);
}

void contours_bounds(const struct contours *contours, vec2s *low, vec2s *high)
{
	*low = *high = contours->points.items[0].at;
	for (size_t i = 1; i < contours->points.count; i++) {
		*low = glms_vec2_minv(*low, contours->points.items[i].at);
		*high = glms_vec2_maxv(*high, contours->points.items[i].at);
	}
}
