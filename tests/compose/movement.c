/* Nodes that move: their pixels against a statement in floating point, their damage, their keys. */

#include <string.h>

#include "base/random.h"
#include "compose/composing.h"

static const struct size canvas = {300, 200}, layer_size = {120, 80};

#define STANDING .opacity = 1, .pop = 1, .magnify = 1

struct fixture {
	struct stage ground, layer;
	struct frame frame;
};

static struct node *open_fixture(struct fixture *fixture, const char *layer_lines)
{
	fixture->ground = open_stage(canvas, "color = black");
	fixture->layer = open_stage(layer_size, "%s", layer_lines);
	struct frame *frame = &fixture->frame;
	*frame = (struct frame){.node_count = 1, .nodes = {{NODE_STACK, rect_of_size(canvas), 255, 2}}};
	add_scene(frame, &fixture->ground, 0, 0, 255);
	add_scene(frame, &fixture->layer, 70, 50, 255);
	return &frame->nodes[2];
}

static void close_fixture(struct fixture *fixture)
{
	stage_finish(&fixture->ground);
	stage_finish(&fixture->layer);
}

static void move(struct node *node, struct movement movement)
{
	node->opacity = 255;
	node_move(node, movement);
}

static double green_between(const struct surface *picture, double x, double y)
{
	double sum = 0;
	for (int row = (int)floor(y); row <= floor(y) + 1; row++) {
		for (int column = (int)floor(x); column <= floor(x) + 1; column++) {
			if (row >= 0 && row < picture->height && column >= 0 && column < picture->width)
				sum += color_green(pixel_at(picture, column, row)) * (1 - fabs(x - column)) *
				       (1 - fabs(y - row));
		}
	}
	return sum;
}

static void pixels_are_where_the_movement_puts_them(void **state UNUSED)
{
	static const struct movement cases[] = {
		{STANDING, .x = 7, .y = -60},
		{STANDING, .x = 0.25f, .y = -3.6f},
		{STANDING, .degrees = 90},
		{.opacity = 0.6f, .pop = 1, .magnify = 1.7f, .degrees = -33, .x = 40.5f},
		{.opacity = 1, .pop = 0.8f, .magnify = 1},
		{.opacity = 1, .pop = 1, .magnify = 60, .degrees = 5},
	};
	static struct fixture fixture;
	struct node *node = open_fixture(&fixture, "effect = rotozoom");
	struct surface own = copy_of(stage_draw(&fixture.layer, SECONDS(1)));
	for (const struct movement *each = cases; each < cases + LENGTH_OF(cases); each++) {
		move(node, *each);
		struct surface found = composed(&fixture.frame, fixture.ground.pool);
		double turn = each->degrees * M_PI / 180, scale = each->magnify * each->pop;
		for (int y = 0; y < canvas.height; y++) {
			for (int x = 0; x < canvas.width; x++) {
				double across = (x - 129.5 - each->x) / scale, down = (y - 89.5 - each->y) / scale;
				double wanted = each->opacity *
				                green_between(&own, 59.5 + across * cos(turn) + down * sin(turn),
				                              39.5 - across * sin(turn) + down * cos(turn));
				require_that(fabs(color_green(pixel_at(&found, x, y)) - wanted) < 4,
				             "case %d at %d, %d", (int)(each - cases), x, y);
			}
		}
		surface_finish(&found);
	}
	surface_finish(&own);
	close_fixture(&fixture);
}

static double green_sum(const struct surface *picture, struct rect area)
{
	double sum = 0;
	for (int y = area.y; y < rect_bottom(area); y++) {
		for (int x = area.x; x < rect_right(area); x++)
			sum += color_green(pixel_at(picture, x, y));
	}
	return sum;
}

static double green_in(struct fixture *fixture, struct rect area)
{
	struct surface found = composed(&fixture->frame, fixture->ground.pool);
	double sum = green_sum(&found, area);
	surface_finish(&found);
	return sum;
}

static void small_text_keeps_its_weight_as_it_moves(void **state UNUSED)
{
	static struct fixture fixture;
	struct node *node = open_fixture(&fixture, "text = lilli\nsize = 30px");
	double whole = green_in(&fixture, rect_of_size(canvas));
	for (int step = 0; step < 5; step++) {
		move(node, (struct movement){.opacity = 1, .pop = 1, .magnify = 0.2f, .x = 0.2f * step});
		require(fabs(green_in(&fixture, rect_of_size(canvas)) * 25 / whole - 1) < 0.03);
	}
	close_fixture(&fixture);
}

static struct movement random_movement(struct random *random)
{
	struct movement movement = {STANDING, .x = (float)random_below(random, 400) - 200};
	uint32_t kinds = random_bits(random);
	movement.y = kinds & 1 ? random_between(random, -50, 50) : 0;
	movement.opacity = kinds & 6 ? 1 : (float)random_below(random, 3) / 2;
	movement.magnify = kinds & 24 ? 1 : powf(random_between(random, 0, 1.5f), 3);
	movement.degrees = kinds & 96 ? 0 : random_between(random, -180, 180);
	movement.pop = kinds & 384 ? 1 : random_between(random, 0.5f, 1.1f);
	if (!(kinds & 1536))
		movement.reveal = (struct reveal){ENTRANCE_WIPE, random_between(random, 0, 1)};
	return movement;
}

/* A turned view of part of the canvas is drawn in other tiles, and only where it is damaged. */
static void damage_and_tiles_change_no_pixel(void **state UNUSED)
{
	static struct fixture fixture;
	struct node *node = open_fixture(&fixture, "model = torus\nbackground = clear");
	struct frame *frame = &fixture.frame;
	struct stage inner = open_stage((struct size){30, 20}, "color = lime");
	frame->nodes[3] = *node;
	frame->nodes[3].area = rect_of_size(layer_size);
	*node = (struct node){NODE_STACK, node->area, 255, 2};
	frame->nodes[0].descendants = 4;
	frame->node_count = 4;
	add_scene(frame, &inner, 10, 10, 255);

	struct rect part = {37, 21, 230, 160};
	struct view view = view_of_part(canvas, part, ROTATION_180, rect_size(part));
	struct compositor *compositor = new_compositor(&view, fixture.ground.pool);
	struct surface kept = new_surface(view.panel);
	struct target target = target_of(&kept);
	struct random random = {5};
	for (int step = 0; step < 150; step++) {
		if (step >= 75 && step % 10 == 5)
			node->outline = (struct outline){(int)random_below(&random, 40),
			                                 (int)random_below(&random, 3) * 4, 0xc0c06000};
		uint32_t what = random_below(&random, 4);
		if (what < 2)
			move(node, random_movement(&random));
		else if (what == 2)
			move(&frame->nodes[4],
			     (struct movement){STANDING, .x = random_between(&random, 0, 99)});
		frame->nodes[3].time_ns += step % 5 == 0 ? SECONDS(1) : 0;
		struct frame_report report = compositor_prepare(compositor, frame);
		compositor_draw(compositor, &target, &report.damage);

		struct surface fresh = composed(frame, fixture.ground.pool);
		for (int y = 0; y < part.height; y++) {
			for (int x = 0; x < part.width; x++)
				require_that(pixel_at(&kept, part.width - 1 - x, part.height - 1 - y) ==
				                 pixel_at(&fresh, part.x + x, part.y + y),
				             "step %d at %d, %d", step, x, y);
		}
		surface_finish(&fresh);
		/* The other compositor has prepared the scenes since. */
		compositor_prepare(compositor, frame);
	}
	surface_finish(&kept);
	compositor_destroy(compositor);
	stage_finish(&inner);
	close_fixture(&fixture);
}

static void only_where_it_was_and_is_is_repainted(void **state UNUSED)
{
	static struct fixture fixture;
	struct node *node = open_fixture(&fixture, "color = lime");
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	struct compositor *compositor = new_compositor(&view, fixture.ground.pool);
	move(node, (struct movement){STANDING, .still_ns = 7});
	assert_int_equal(compositor_prepare(compositor, &fixture.frame).still_ns, 7);

	move(node, (struct movement){STANDING, .x = 10.5f});
	struct region damage = compositor_prepare(compositor, &fixture.frame).damage;
	require(damage.count == 1 && rect_contains((struct rect){68, 48, 136, 85}, damage.rects[0]));
	assert_int_equal(compositor_prepare(compositor, &fixture.frame).damage.count, 0);

	move(node, (struct movement){STANDING});
	compositor_prepare(compositor, &fixture.frame);
	node->opacity = 100;
	damage = compositor_prepare(compositor, &fixture.frame).damage;
	require(damage.count == 1 && rect_equal(damage.rects[0], node->area));
	compositor_destroy(compositor);
	close_fixture(&fixture);
}

static void entrances_start_unseen_and_come_to_rest(void **state UNUSED)
{
	struct movement_config config = {0};
	movement_config_init(&config);
	config.delay_ns = config.enter_ns = SECONDS(1);
	for (config.enter = ENTRANCE_FADE; config.enter <= ENTRANCE_WORDS; config.enter++) {
		config.exit = config.enter;
		struct movement waiting = movement_at(&config, SECONDS(0.25), SECONDS(9), canvas);
		require(waiting.opacity == 0 && waiting.still_ns == SECONDS(0.75));
		struct movement first = movement_at(&config, SECONDS(1), SECONDS(9), canvas);
		require((first.opacity == 0 || first.reveal.coming == 1) && first.still_ns == 0);
		struct movement resting = movement_at(&config, SECONDS(2), SECONDS(9), canvas);
		require(resting.opacity == 1 && resting.pop == 1 && resting.x == 0 && resting.y == 0 &&
		        !resting.reveal.kind && resting.still_ns == SECONDS(6));
		struct movement last = movement_at(&config, SECONDS(8.999), SECONDS(9), canvas);
		require(last.opacity < 0.01f || last.reveal.gone > 0.99f);
		require(movement_at(&config, SECONDS(9), SECONDS(9), canvas).opacity == 0);
		require(movement_at(&config, SECONDS(99), 0, canvas).still_ns == TIME_NEVER);
	}
	config.enter = config.exit = ENTRANCE_RISE;
	require(movement_at(&config, SECONDS(1.3), SECONDS(9), canvas).y > 1);
	require(movement_at(&config, SECONDS(8.7), SECONDS(9), canvas).y < -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pixels_are_where_the_movement_puts_them),
		cmocka_unit_test(small_text_keeps_its_weight_as_it_moves),
		cmocka_unit_test(damage_and_tiles_change_no_pixel),
		cmocka_unit_test(only_where_it_was_and_is_is_repainted),
		cmocka_unit_test(entrances_start_unseen_and_come_to_rest),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
