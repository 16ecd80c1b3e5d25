#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

static struct node scene_node(const struct stage *stage)
{
	return (struct node){NODE_SCENE, rect_of_size(stage->scene->size), 255, .scene = stage->scene};
}

#define SPIN_NS (20 * NS_PER_MS)
#define SPIN_TRIES 10

static void spin(void *end_ns, int index UNUSED, struct scratch scratch UNUSED)
{
	while (monotonic_ns() < *(const int64_t *)end_ns)
		continue;
}

/* How many processors the pool's threads can keep busy at once. */
static double count_processors(struct pool *pool, int threads)
{
	double most = 0;
	for (int i = 0; i < SPIN_TRIES && most < threads - 0.1; i++) {
		clock_t before = clock();
		int64_t start_ns = monotonic_ns(), end_ns = start_ns + SPIN_NS;
		pool_run(pool, threads, spin, &end_ns);
		double busy_ns = (double)(clock() - before) * NS_PER_S / CLOCKS_PER_SEC;
		most = fmax(most, busy_ns / (double)(monotonic_ns() - start_ns));
	}
	return most;
}

struct rig *rig_create(struct rig_options options)
{
	struct size canvas = options.size.width ? options.size : FULL_HD;
	struct size panel = size_rotated(canvas, options.rotation);
	struct view view = view_centered(canvas, options.rotation, panel);
	struct error error;
	struct rig *rig = allocate(1, sizeof(*rig), &error);
	if (!rig ||
	    !stage_init(&rig->stages[0], options.slide, canvas, max_int(options.threads, 1), &error) ||
	    (options.next_slide &&
	     !stage_init(&rig->stages[1], options.next_slide, canvas, 1, &error)) ||
	    !surface_init(&rig->buffers[0], panel, &error) ||
	    !surface_init(&rig->buffers[1], panel, &error) ||
	    !(rig->compositor = compositor_create(&view, rig->stages[0].pool, true, &error)))
		bench_fail(&error);

	if (options.threads > 1) {
		double processors = count_processors(rig->stages[0].pool, options.threads);
		require_premise(processors > options.threads - 0.25, "%d threads got only %.1f processors",
		                options.threads, processors);
	}
	rig->percent = options.percent ? options.percent : 100;
	compositor_set_scale(rig->compositor, rig->percent);
	rig->step_ns = NS_PER_S / 4;
	struct frame *frame = &rig->frame;
	frame->wall_trusted = true;
	if (options.next_slide)
		frame->nodes[frame->node_count++] =
			(struct node){NODE_TRANSITION, rect_of_size(canvas), 255, 2,
		                  .transition = &stage_slide(&rig->stages[1])->transition};
	for (int i = 0; i < 2 && rig->stages[i].scene; i++)
		frame->nodes[frame->node_count++] = scene_node(&rig->stages[i]);
	return rig;
}

void rig_destroy(struct rig *rig)
{
	compositor_destroy(rig->compositor);
	for (int i = 0; i < 2; i++) {
		surface_finish(&rig->buffers[i]);
		stage_finish(&rig->stages[i]);
	}
	free(rig);
}

static void draw(void *context, int frame_number)
{
	struct rig *rig = context;
	for (int i = 0; i < rig->frame.node_count; i++) {
		rig->frame.nodes[i].time_ns = rig->step_ns * frame_number;
		rig->frame.nodes[i].progress = (float)(frame_number % 19 + 1) / 20;
	}
	const struct surface *buffer = &rig->buffers[frame_number % 2];
	struct target target = {(uint8_t *)buffer->pixels, surface_size(buffer),
	                        buffer->stride * sizeof(uint32_t)};
	struct frame_report report = compositor_prepare(rig->compositor, &rig->frame);
	require_premise(report.reduced == (rig->percent < 100), "a slide was not drawn at %d%%",
	                rig->percent);
	compositor_draw(rig->compositor, &target, NULL);
}

struct contender rig_contender(struct rig *rig)
{
	return (struct contender){draw, rig, rig->buffers};
}
