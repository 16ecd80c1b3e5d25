#include "bench.h"
#include "support/pictures.h"

static uint32_t ramp_at(int x, int y)
{
	return color_pack(255, x & 255, y & 255, (x + y) & 255);
}

/* A still slide is not drawn at all, so a moving one is set against the cheapest effect. */
void bench_content(void)
{
	static const char *const slides[][2] = {
		{"plasma", "effect = plasma"},
		{"panned photo", "image = photo.png\nfit = cover\nmotion = pan"},
		{"panned photo on a blurred fill", "image = photo.png\nfill = blur\nmotion = pan"},
		{"ticker", "text = A line of news that is long enough to fill the screen\nscroll = 10%"},
	};
	write_picture("photo.png", (struct size){1600, 1200}, ramp_at);
	struct rig *rigs[LENGTH_OF(slides)];
	struct contender contenders[LENGTH_OF(slides)];
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		rigs[i] = rig_create((struct rig_options){slides[i][1]});
		rigs[i]->step_ns = NS_PER_S / 60;
		contenders[i] = rig_contender(rigs[i]);
	}
	race(contenders, LENGTH_OF(slides));
	for (size_t i = 0; i < LENGTH_OF(slides); i++) {
		if (i > 0)
			report_cost(slides[i][0], contenders[i].median_ms, slides[0][0],
			            contenders[0].median_ms, 0);
		rig_destroy(rigs[i]);
	}
}
