/* What drawing smaller saves. */

#include <stdio.h>

#include "bench.h"

static void race_sizes(const char *name, const char *slide)
{
	static const int percents[] = {100, 75, 50, 33, 25};
	struct rig *rigs[LENGTH_OF(percents)];
	struct contender contenders[LENGTH_OF(percents)];
	for (size_t i = 0; i < LENGTH_OF(percents); i++) {
		rigs[i] = rig_create((struct rig_options){slide, .percent = percents[i]});
		contenders[i] = rig_contender(rigs[i]);
	}
	race(contenders, LENGTH_OF(percents));
	for (size_t i = 0; i < LENGTH_OF(percents); i++) {
		char work[64];
		snprintf(work, sizeof(work), "%s at %d%%, in software", name, percents[i]);
		if (i > 0)
			report_cost(work, contenders[i].median_ms, "full size", contenders[0].median_ms,
			            percents[i] == 50 ? 0.45 : 0);
		rig_destroy(rigs[i]);
	}
}

void bench_quality(void)
{
	race_sizes("tunnel", "effect = tunnel");
	race_sizes("planes", "effect = planes");
	race_sizes("knot", "model = knot");
}
