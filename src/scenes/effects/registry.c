#include "scenes/registry.h"

// clang-format off
#define EFFECTS(ROW) \
	ROW(bokeh) \
	ROW(feedback) \
	ROW(flag) \
	ROW(formula) \
	ROW(gradient) \
	ROW(kaleidoscope) \
	ROW(lens) \
	ROW(metaballs) \
	ROW(morph) \
	ROW(planes) \
	ROW(plasma) \
	ROW(ripple) \
	ROW(rotozoom) \
	ROW(silk) \
	ROW(spotlight) \
	ROW(starfield) \
	ROW(tunnel) \
	ROW(wave)
// clang-format on

#define DECLARE(name) extern const struct scene_class effect_##name;
#define LIST(name) &effect_##name,

EFFECTS(DECLARE)

const struct scene_class *const effect_classes[] = {EFFECTS(LIST) NULL};
