#include "daemon/painter.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"

struct painter {
	struct pool *pool;
	struct governor *governor;
	struct compositor *compositor;
	struct layout layout; /* the compositor's */
	bool has_frame;
	int dimming;
	bool failure_logged;
	struct painter_status status;
};

struct painter *painter_create(int threads, struct error *error)
{
	struct painter *painter = allocate(1, sizeof(*painter), error);
	if (painter && (painter->governor = governor_create(error)) &&
	    (painter->pool = pool_create(threads, error)))
		return painter;
	painter_destroy(painter);
	return NULL;
}

static void drop_compositor(struct painter *painter)
{
	if (painter->compositor)
		compositor_destroy(painter->compositor);
	painter->compositor = NULL;
	painter->layout = (struct layout){0};
}

void painter_destroy(struct painter *painter)
{
	if (!painter)
		return;
	drop_compositor(painter);
	pool_destroy(painter->pool);
	governor_destroy(painter->governor);
	free(painter);
}

static void adopt_layout(struct painter *painter, const struct layout *layout)
{
	const struct layout *old = &painter->layout;
	if (size_equal(old->canvas, layout->canvas) && size_equal(old->panel, layout->panel) &&
	    old->rotation == layout->rotation && rect_equal(old->viewport, layout->viewport))
		return;
	drop_compositor(painter);
	struct error error;
	struct view view =
		view_of_part(layout->canvas, layout->viewport, layout->rotation, layout->panel);
	painter->compositor = compositor_create(&view, painter->pool, false, &error);
	if (painter->compositor)
		painter->layout = *layout;
	else if (!painter->failure_logged)
		log_error("cannot draw: %s", error.message);
	painter->failure_logged = !painter->compositor;
}

static struct quality choose_quality(struct painter *painter, const struct display *display,
                                     const struct painting *painting)
{
	struct rect viewport = painter->layout.viewport;
	struct governor_setup setup = {mode_period_ns(&display_status(display)->mode),
	                               min_int(viewport.width, viewport.height),
	                               painting->fixed_percent};
	governor_set_up(painter->governor, &setup);
	if (painting->paused)
		return (struct quality){setup.fixed_percent ? setup.fixed_percent : 100, 1};
	return governor_choose(painter->governor, painting->slide,
	                       frame_has_transition(painting->frame));
}

/* Returns whether there is anything new to present. */
static bool draw(struct painter *painter, struct display *display, struct region *damage)
{
	struct compositor *compositor = painter->compositor;
	struct planes planes;
	bool changed;
	bool on_planes = compositor_offer_planes(compositor, &planes, &changed) &&
	                 display_use_planes(display, &planes, changed);
	compositor_settle_planes(compositor, on_planes, damage);
	painter->status.video_on_plane = on_planes && planes.video;
	painter->status.enlarged_by_plane = on_planes && !planes.video;

	const struct output_buffer *buffer = display_acquire(display, damage);
	if (buffer && on_planes)
		compositor_draw_planes(compositor, &buffer->target, &buffer->damage, &buffer->underlay);
	else if (buffer)
		compositor_draw(compositor, &buffer->target, &buffer->damage);
	return buffer;
}

int64_t painter_paint(struct painter *painter, struct display *display,
                      const struct painting *painting)
{
	if (size_equal(painting->canvas, painting->layout.canvas))
		adopt_layout(painter, &painting->layout);
	painter->has_frame = size_equal(painter->layout.canvas, painting->canvas) &&
	                     size_equal(painter->layout.panel, painting->layout.panel);
	if (!painter->has_frame)
		return TIME_NEVER;

	int64_t began_ns = monotonic_ns();
	struct quality quality = choose_quality(painter, display, painting);
	compositor_set_scale(painter->compositor, quality.percent);
	painter->dimming = painting->dimming;
	painter->status.dimmer = display_dim(display, painting->dimming);
	compositor_set_dimming(painter->compositor,
	                       painter->status.dimmer == DIMMER_NONE ? painting->dimming : 0);
	struct frame_report report = compositor_prepare(painter->compositor, painting->frame);
	bool drawn = draw(painter, display, &report.damage);
	bool moves = report.still_ns < MOTION_MAX_STILL_NS && !painting->paused;
	struct frame_cost cost = {drawn && moves ? monotonic_ns() - began_ns : 0, report.reducible};
	if (report.reduced)
		cost.enlarger = painter->status.enlarged_by_plane ? ENLARGER_PLANE : ENLARGER_SOFTWARE;

	struct quality next = painting->paused ? quality : governor_note(painter->governor, cost);
	if (!moves)
		next.interval = 1;
	display_set_interval(display, next.interval);
	if (drawn)
		display_present(display);
	painter->status.quality =
		(struct quality){report.reduced ? quality.percent : 100, next.interval};
	/* What has come to rest while it was small is drawn once more, at full size. */
	return next.percent == quality.percent ? report.still_ns : 0;
}

struct painter_status painter_status(const struct painter *painter)
{
	return painter->status;
}

void painter_forget_frame(struct painter *painter)
{
	painter->has_frame = false;
}

bool painter_has_frame(const struct painter *painter)
{
	return painter->has_frame;
}

int painter_draw_to_memfd(struct painter *painter, struct size panel, struct error *error)
{
	struct target target = {.size = panel, .pitch_bytes = (size_t)panel.width * sizeof(uint32_t)};
	size_t size_bytes = target.pitch_bytes * (size_t)panel.height;
	int fd = memfd_create("screenshot", MFD_CLOEXEC);
	void *bytes = fd >= 0 && ftruncate(fd, (off_t)size_bytes) == 0
	                  ? mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
	                  : MAP_FAILED;
	if (bytes == MAP_FAILED) {
		error_set_errno(error, errno, "cannot make room for a screenshot");
		if (fd >= 0)
			close(fd);
		return -1;
	}
	target.bytes = bytes;
	if (painter->has_frame && size_equal(panel, painter->layout.panel)) {
		compositor_set_dimming(painter->compositor, painter->dimming);
		compositor_draw(painter->compositor, &target, NULL);
	}
	munmap(bytes, size_bytes);
	return fd;
}
