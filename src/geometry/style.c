#include "geometry/style.h"

#include <stddef.h>

const char *const style_names[] = {
	"points", "wire", "hidden-line", "flat", "gouraud", "phong", "chrome", "pbr", NULL,
};
const char *const cull_names[] = {"auto", "back", "none", NULL};
const char *const solid_names[] = {"marble", "wood", "granite", "agate", "checker", NULL};
const char *const projection_names[] = {"perspective", "parallel", "oblique", "fan", NULL};
const char *const visibility_names[] = {"buffer", "sort", NULL};
const char *const mapping_names[] = {
	"exact", "affine", "triangles", "spans", "adaptive-spans", "constant-z", "quadratic", NULL,
};
