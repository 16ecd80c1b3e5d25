#include "daemon/painter.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"

struct painter {
	struct pool *pool;
	struct compositor *compositor;
	struct layout layout; /* the compositor's */
	bool has_frame;
	bool failure_logged;
};

struct painter *painter_create(int threads, struct error *error)
{
	struct painter *painter = allocate(1, sizeof(*painter), error);
	if (painter && !(painter->pool = pool_create(threads, error))) {
		free(painter);
		return NULL;
	}
	return painter;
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
	struct view view = view_centered(rect_size(layout->viewport), layout->rotation, layout->panel);
	view.viewport = layout->viewport;
	painter->compositor = compositor_create(&view, painter->pool, false, &error);
	if (painter->compositor)
		painter->layout = *layout;
	else if (!painter->failure_logged)
		log_error("cannot draw: %s", error.message);
	painter->failure_logged = !painter->compositor;
}

bool painter_prepare(struct painter *painter, const struct frame *frame, struct size canvas,
                     const struct layout *layout, struct frame_report *report)
{
	if (size_equal(canvas, layout->canvas))
		adopt_layout(painter, layout);
	painter->has_frame = size_equal(painter->layout.canvas, canvas) &&
	                     size_equal(painter->layout.panel, layout->panel);
	if (painter->has_frame)
		*report = compositor_prepare(painter->compositor, frame);
	return painter->has_frame;
}

void painter_forget_frame(struct painter *painter)
{
	painter->has_frame = false;
}

bool painter_has_frame(const struct painter *painter)
{
	return painter->has_frame;
}

void painter_draw(struct painter *painter, const struct target *target, const struct region *region)
{
	compositor_draw(painter->compositor, target, region);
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
	if (painter->has_frame && size_equal(panel, painter->layout.panel))
		painter_draw(painter, &target, NULL);
	munmap(bytes, size_bytes);
	return fd;
}
