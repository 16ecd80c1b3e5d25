/* Measures Vitrine beside its peers in one process. Only ratios from one run mean anything. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cpu.h"
#include "bench.h"
#include "support/pictures.h"

static const struct {
	const char *name;
	void (*run)(void);
} groups[] = {
	{"rotozoom", bench_rotozoom}, {"crossfade", bench_crossfade},
	{"plasma", bench_plasma},     {"formula", bench_formula},
	{"effects", bench_effects},   {"transitions", bench_transitions},
	{"scaling", bench_scaling},   {"palette", bench_palette},
	{"content", bench_content},   {"torus", bench_torus},
	{"products", bench_products}, {"layers", bench_layers},
	{"loop", bench_loop},         {"quality", bench_quality},
	{"starved", bench_starved},   {"yuv", bench_yuv},
};

static int missed_targets;

static void end_row(const char *bound, double target, bool met)
{
	if (target > 0) {
		printf("  (%s %g: %s)", bound, target, met ? "met" : "MISSED");
		missed_targets += !met;
	}
	putchar('\n');
	fflush(stdout);
}

void report_speedup(const char *work, double own_ms, const char *peer, double peer_ms, double least)
{
	printf("%-34s %6.2f ms  %5.2f times as fast as %s, %.2f ms", work, own_ms, peer_ms / own_ms,
	       peer, peer_ms);
	end_row("at least", least, peer_ms / own_ms >= least);
}

void report_cost(const char *work, double own_ms, const char *base, double base_ms, double most)
{
	printf("%-34s %6.2f ms  %5.2f times as long as %s, %.2f ms", work, own_ms, own_ms / base_ms,
	       base, base_ms);
	end_row("at most", most, own_ms / base_ms <= most);
}

void bench_fail(const struct error *error)
{
	fprintf(stderr, "vitrine-bench: %s\n", error->message);
	exit(EXIT_FAILURE);
}

void require_premise(bool holds, const char *cause_format, ...)
{
	if (holds)
		return;
	va_list arguments;
	va_start(arguments, cause_format);
	fputs("vitrine-bench: no figure, because ", stderr);
	vfprintf(stderr, cause_format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	exit(EXIT_FAILURE);
}

/* Some groups fork, which would lose the threads that an earlier one has started. */
static bool run_apart(void (*run)(void))
{
	fflush(stdout);
	pid_t child = fork();
	if (child == 0) {
		run();
		exit(missed_targets ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	int status;
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool run_group(const char *name)
{
	for (size_t i = 0; i < LENGTH_OF(groups); i++) {
		if (strcmp(name, groups[i].name) == 0)
			return run_apart(groups[i].run);
	}
	fputs("usage: vitrine-bench [GROUP]...\ngroups:", stderr);
	for (size_t i = 0; i < LENGTH_OF(groups); i++)
		fprintf(stderr, " %s", groups[i].name);
	fputc('\n', stderr);
	exit(2);
}

int main(int argc, char **argv)
{
	struct error error;
	if (!cpu_choose_tier_from_environment(&error))
		bench_fail(&error);
	printf("Median time of a frame; %s kernels; 1920x1080 and one thread unless stated.\n",
	       cpu_tier_name(cpu_tier()));
	require(enter_scratch_folder(NULL) == 0);
	bool all_met = true;
	for (int i = 1; i < argc; i++)
		all_met &= run_group(argv[i]);
	for (size_t i = 0; argc == 1 && i < LENGTH_OF(groups); i++)
		all_met &= run_apart(groups[i].run);
	leave_scratch_folder(NULL);
	return all_met ? EXIT_SUCCESS : EXIT_FAILURE;
}
