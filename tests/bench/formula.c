/* What a user's formulas cost beside the same in C, and the calm effects beside `plasma`. */

#include "bench.h"

#define WAVE_AS_FORMULAS                                                         \
	"effect = formula\n"                                                         \
	"texture = scales\n"                                                         \
	"let = p = 2 * pi * (0.35 * x + 1.05 * y + 0.19 * t)\n"                      \
	"let = q = 2 * pi * (0.95 * x - 0.3 * y - 0.13 * t)\n"                       \
	"let = c = 2 * pi * (0.6 * x + 0.55 * y + 0.11 * t)\n"                       \
	"let = d = 2 * pi * (-1.3 * x + 1.1 * y + 0.23 * t)\n"                       \
	"let = slope = clamp(0.4 * cos(p) + 0.35 * cos(q) + 0.25 * cos(d), -1, 1)\n" \
	"u = 0.5 + 0.92 * x + 0.035 * sin(p) + 0.02 * sin(c) + 0.03 * t\n"           \
	"v = 0.5 + 0.92 * y + 0.032 * sin(q) + 0.012 * sin(d) - 0.02 * t\n"          \
	"light = slope * (0.32 - 0.12 * slope)"

static void race_slides(const char *work, const char *slide, const char *peer,
                        const char *peer_slide, double target)
{
	struct rig *own = rig_create((struct rig_options){slide});
	struct rig *other = rig_create((struct rig_options){peer_slide});
	struct contender both[] = {rig_contender(own), rig_contender(other)};
	race(both, 2);
	report_cost(work, both[0].median_ms, peer, both[1].median_ms, target);
	rig_destroy(own);
	rig_destroy(other);
}

void bench_formula(void)
{
	race_slides("wave as formulas", WAVE_AS_FORMULAS, "wave", "effect = wave", 1.5);
	race_slides("gradient", "effect = gradient", "plasma", "effect = plasma", 1.1);
	race_slides("silk", "effect = silk", "plasma", "effect = plasma", 0);
	race_slides("bokeh", "effect = bokeh", "plasma", "effect = plasma", 0);
}
