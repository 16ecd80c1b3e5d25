#pragma once

#include "assets/fixture.h"
#include "scenes/scene.h"

/* One scene at a time, made from `key=value` lines of which the first selects its class. */

#undef CASE
#define CASE(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, stage_tear_down)
int stage_tear_down(void **state);

struct stage {
	struct scene *scene;
	struct asset_claim *claim;
	struct surface surface; /* the latest frame */
	struct scene_report report;
};

extern struct stage stage;

/* Role and locale may be set in `setup`, besides the size. Returns false if a line is refused. */
bool stage_try(const char *lines, struct scene_setup setup, struct error *error);
void stage_open(const char *lines, int width, int height);

/*
 * Draws a frame, and requires what holds for every scene: that nothing outside its damage has
 * changed, and that any rectangle of it is the same when drawn alone. The viewport and pool are
 * filled in.
 */
void stage_draw_frame(struct scene_frame frame);
void stage_draw(double seconds);

uint32_t stage_pixel(int x, int y);
/* Around the bright pixels of part of the frame. */
struct rect stage_ink(struct rect part);
struct rect stage_all_ink(void);
uint32_t stage_hash(void);
void stage_save(const char *name);

/* From a local date and time. */
int64_t wall_ns_of(const char *date);
