#include <stdio.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "cli/cli.h"
#include "cli/offline_render.h"
#include "scenes/models/mapper_trial.h"

/* Runs of consecutive frames, spread over the slide: its cost changes as it moves. */
#define RUNS 5
#define RUN_FRAMES 6
#define FRAME_NS (NS_PER_S / 60)

struct bench_options {
	struct size size;
	const char *display;
	int threads;
	bool json;
};

struct slide_cost {
	double load_ms, frame_ms, slowest_ms;
	bool plays;
};

static double draw_ms(struct offline_render *render, int64_t time_ns)
{
	int64_t start_ns = monotonic_ns();
	offline_render_draw(render, time_ns);
	return (double)(monotonic_ns() - start_ns) / NS_PER_MS;
}

static int compare_times(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;
	return (first > second) - (first < second);
}

static struct slide_cost measure_slide(struct offline_render *render, const struct slide *slide)
{
	struct slide_cost cost = {.load_ms = draw_ms(render, 0)};
	struct player_status status;
	player_get_status(render->player, &status);
	cost.plays = !status.standby;

	double times_ms[RUNS * RUN_FRAMES];
	int64_t spacing_ns = max_int64(slide->duration_ns / RUNS, (RUN_FRAMES + 1) * FRAME_NS);
	for (int run = 0; run < RUNS; run++) {
		/* Jumping here may cost what no frame of a playing slide does. */
		offline_render_draw(render, run * spacing_ns);
		for (int i = 0; i < RUN_FRAMES; i++)
			times_ms[run * RUN_FRAMES + i] = draw_ms(render, run * spacing_ns + (i + 1) * FRAME_NS);
	}
	qsort(times_ms, LENGTH_OF(times_ms), sizeof(times_ms[0]), compare_times);
	cost.frame_ms = times_ms[LENGTH_OF(times_ms) / 2];
	cost.slowest_ms = times_ms[LENGTH_OF(times_ms) - 1];
	return cost;
}

static void print_slide(const char *name, struct slide_cost cost)
{
	if (cost.plays)
		printf("%9.2f %9.2f %8.0f%% %9.0f  %s\n", cost.frame_ms, cost.slowest_ms,
		       100 * cost.frame_ms * NS_PER_MS / FRAME_NS, cost.load_ms, name);
	else
		printf("%39s  %s\n", "cannot play", name);
	fflush(stdout);
}

static json_t *describe_slide(const char *name, struct slide_cost cost)
{
	if (!cost.plays)
		return json_pack("{s:s, s:b}", "name", name, "plays", false);
	return json_pack("{s:s, s:b, s:f, s:f, s:f}", "name", name, "plays", true, "frame_ms",
	                 cost.frame_ms, "slowest_ms", cost.slowest_ms, "load_ms", cost.load_ms);
}

/* Like bench_mappers, it prints each row as it comes or, given an array, appends it. */
static bool bench_slides(struct offline_render_options setup, json_t **rows, struct error *error)
{
	if (!rows)
		printf("%9s %9s %9s %9s  %s\n", "frame ms", "slowest", "of 60 Hz", "load ms", "slide");
	for (size_t i = 0; i < setup.show->slides.count; i++) {
		const struct slide *slide = setup.show->slides.items[i];
		setup.slide = slide->heading.name;
		struct offline_render *render = offline_render_create(&setup, error);
		if (!render)
			return false;
		struct slide_cost cost = measure_slide(render, slide);
		offline_render_destroy(render);
		if (rows)
			cli_append(rows, describe_slide(setup.slide, cost));
		else
			print_slide(setup.slide, cost);
	}
	return true;
}

static void print_mapper(const struct mapper_result *result)
{
	printf("%9.2f %9.3f %9.3f  %s", result->frame_ms, result->mean_error_texels,
	       result->worst_error_texels, result->mapping);
	if (result->tolerance_pixels > 0)
		printf(":%g", result->tolerance_pixels);
	putchar('\n');
}

static json_t *describe_mapper(const struct mapper_result *result)
{
	return json_pack("{s:s, s:o, s:f, s:f, s:f}", "mapping", result->mapping, "tolerance",
	                 result->tolerance_pixels > 0 ? json_real(result->tolerance_pixels)
	                                              : json_null(),
	                 "frame_ms", result->frame_ms, "mean_error_texels", result->mean_error_texels,
	                 "worst_error_texels", result->worst_error_texels);
}

static bool bench_mappers(const struct offline_render_options *setup, json_t **rows,
                          struct error *error)
{
	struct mapper_result results[MAPPER_TRIAL_COUNT];
	struct pool *pool = pool_create(setup->threads, error);
	bool ran = pool && mapper_trial_run(results, setup->panel, pool, error);
	pool_destroy(pool);
	if (ran && !rows)
		printf("\nTexture mappers on a tilted face, with their errors in texels\n%9s %9s %9s  %s\n",
		       "frame ms", "mean", "worst", "mapping");
	for (int i = 0; ran && i < MAPPER_TRIAL_COUNT; i++) {
		if (rows)
			cli_append(rows, describe_mapper(&results[i]));
		else
			print_mapper(&results[i]);
	}
	return ran;
}

static int bench_show(struct show *show, const struct bench_options *options, bool with_mappers)
{
	struct error error;
	struct offline_render_options setup = {
		.show = show,
		.display = show_find_display(show, options->display, &error),
		.panel = options->size,
		.threads = options->threads ? options->threads : min_int(cpu_count(), POOL_MAX_THREADS),
		.start_wall_ns = realtime_ns(),
	};
	if (!setup.display)
		return cli_fail(&error);
	const char *tier = cpu_tier_name(cpu_tier());
	if (!options->json)
		printf("%dx%d, %d thread%s, %s kernels\n", setup.panel.width, setup.panel.height,
		       setup.threads, setup.threads == 1 ? "" : "s", tier);

	json_t *slides = json_array(), *mappers = json_array();
	int status = EXIT_SUCCESS;
	if (!bench_slides(setup, options->json ? &slides : NULL, &error) ||
	    (with_mappers && !bench_mappers(&setup, options->json ? &mappers : NULL, &error)))
		status = cli_fail(&error);
	else if (options->json)
		status =
			cli_print_json(json_pack("{s:i, s:i, s:i, s:s, s:O, s:O}", "width", setup.panel.width,
		                             "height", setup.panel.height, "threads", setup.threads,
		                             "kernels", tier, "slides", slides, "mappers", mappers));
	json_decref(slides);
	json_decref(mappers);
	return status;
}

static int bench(const void *options, char **operands)
{
	struct error error;
	struct show *show = operands[0] ? cli_load_show(operands[0]) : show_load_default(&error);
	if (!show)
		return operands[0] ? EXIT_FAILURE : cli_fail(&error);
	int status = bench_show(show, options, !operands[0]);
	show_unref(show);
	return status;
}

#define AT(member) offsetof(struct bench_options, member)

static const struct key options[] = {
	{"size", &key_size, AT(size), "1920x1080", "the size of the screen", 1, CANVAS_MAX_SIDE},
	{"display", &key_string, AT(display), NULL, "which [display NAME] (default: the first)"},
	OPTION_THREADS(struct bench_options, threads),
	OPTION_JSON(struct bench_options, json),
	{0},
};

const struct command command_bench = {
	.name = "bench",
	.operands = "[CONFIG]",
	.max_operands = 1,
	.summary = "measure what each slide costs on this machine",
	.options = options,
	.options_size = sizeof(struct bench_options),
	.run = bench,
};
