#include "pixel/quantize.h"

#include <assert.h>

#include "pixel/color.h"

/* Later rounds gain less than a percent each. */
#define REFINING_ROUNDS 2

struct moments {
	int count;
	int sums[3];
};

/* A run of samples, and the cut that would lower its squared error the most. */
struct box {
	uint32_t *samples;
	struct moments moments;
	int cut_channel, cut_value;
	double cut_gain;
};

static void add_sample(struct moments *moments, uint32_t sample)
{
	moments->count++;
	for (int c = 0; c < 3; c++)
		moments->sums[c] += color_channel(sample, c);
}

static uint32_t mean_color(const struct moments *moments)
{
	assert(moments->count > 0);
	uint32_t mean = COLOR_BLACK;
	for (int c = 0; c < 3; c++)
		mean |= (uint32_t)((moments->sums[c] + moments->count / 2) / moments->count) << 8 * c;
	return mean;
}

/* How much squared error goes when `part` and the rest of `whole` each get their own mean. */
static double gain_of_cut(const struct moments *part, const struct moments *whole)
{
	double rest = whole->count - part->count, gap_squared = 0;
	for (int c = 0; c < 3; c++) {
		double gap = part->sums[c] * (double)whole->count - whole->sums[c] * (double)part->count;
		gap_squared += gap * gap;
	}
	return gap_squared / (part->count * rest * whole->count);
}

static struct box box_of(uint32_t *samples, int count)
{
	struct box box = {.samples = samples};
	struct moments by_value[3][256] = {0};
	for (int i = 0; i < count; i++) {
		add_sample(&box.moments, samples[i]);
		for (int c = 0; c < 3; c++)
			add_sample(&by_value[c][color_channel(samples[i], c)], samples[i]);
	}

	for (int channel = 0; channel < 3; channel++) {
		struct moments below = {0};
		for (int value = 0; value < 256; value++) {
			const struct moments *here = &by_value[channel][value];
			if (here->count == 0 || below.count + here->count == count)
				continue;
			below.count += here->count;
			for (int c = 0; c < 3; c++)
				below.sums[c] += here->sums[c];
			double gain = gain_of_cut(&below, &box.moments);
			if (gain > box.cut_gain) {
				box.cut_gain = gain;
				box.cut_channel = channel;
				box.cut_value = value;
			}
		}
	}
	return box;
}

/* Leaves the lower part in `box` and returns the upper. */
static struct box cut_box(struct box *box)
{
	uint32_t *samples = box->samples;
	int count = box->moments.count, lower = 0;
	for (int i = 0; i < count; i++) {
		uint32_t sample = samples[i];
		samples[i] = samples[lower];
		samples[lower] = sample;
		lower += color_channel(sample, box->cut_channel) <= box->cut_value;
	}
	*box = box_of(samples, lower);
	return box_of(samples + lower, count - lower);
}

static int split_into_boxes(uint32_t *means, int limit, uint32_t *samples, int sample_count)
{
	struct box boxes[NEAREST_MAX_COLORS] = {box_of(samples, sample_count)};
	int count = 1;
	while (count < limit) {
		struct box *best = boxes;
		for (int i = 1; i < count; i++) {
			if (boxes[i].cut_gain > best->cut_gain)
				best = &boxes[i];
		}
		if (best->cut_gain == 0)
			break;
		boxes[count++] = cut_box(best);
	}
	for (int i = 0; i < count; i++)
		means[i] = mean_color(&boxes[i].moments);
	return count;
}

int quantize(uint32_t *colors, int pinned, uint32_t *samples, int sample_count,
             struct nearest_finder *finder)
{
	if (sample_count == 0)
		return pinned;
	int count = pinned + split_into_boxes(colors + pinned, NEAREST_MAX_COLORS - pinned, samples,
	                                      sample_count);

	/* Lloyd's iteration: each colour moves to the mean of the samples that are nearest to it. */
	for (int round = 0; round < REFINING_ROUNDS; round++) {
		struct moments served[NEAREST_MAX_COLORS] = {0};
		nearest_finder_init(finder, colors, count);
		for (int i = 0; i < sample_count; i++)
			add_sample(&served[nearest_find(finder, samples[i])], samples[i]);
		for (int i = pinned; i < count; i++) {
			if (served[i].count > 0)
				colors[i] = mean_color(&served[i]);
		}
	}
	return count;
}
