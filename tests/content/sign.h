#pragma once

#include "assets/fixture.h"
#include "scenes/scene.h"

/* One scene at a time, made from a slide's lines, on a clear background. */

#undef CASE
#define CASE(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, sign_tear_down)
int sign_tear_down(void **state);

struct sign {
	struct scene *scene;
	struct asset_deps *deps;
	struct surface surface; /* the latest frame */
	struct scene_report report;
};

extern struct sign sign;

/* Role and locale may be set in `setup`, besides the size. Returns false if a line is refused. */
bool sign_try(const char *lines, struct scene_setup setup, struct error *error);
void sign_open(const char *lines, int width, int height);

/*
 * Draws a frame, and requires what holds for every scene: that nothing outside its damage has
 * changed, and that any rectangle of it is the same when drawn alone. The viewport and pool are
 * filled in.
 */
void sign_draw_frame(struct scene_frame frame);
void sign_draw(double seconds);

uint32_t sign_pixel(int x, int y);
/* Around the bright pixels of part of the frame. */
struct rect sign_ink(struct rect part);
struct rect sign_all_ink(void);
uint32_t sign_hash(void);
void sign_save(const char *name);

/* From a local date and time. */
int64_t wall_ns_of(const char *date);
