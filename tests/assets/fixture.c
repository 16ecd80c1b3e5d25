#include "assets/fixture.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "pixel/color.h"

static struct {
	char folder[PATH_MAX];
	struct arena arena;
	struct media_index *index;
	struct asset_deps *deps[512];
	size_t deps_count;
} fixture;

static atomic_int wakes;

int fixture_set_up(void **state UNUSED)
{
	char name[] = "case-XXXXXX";
	struct error error;
	fixture.index = media_index_create(&(struct media_index_options){0}, &error);
	wakes = 0;
	return fixture.index && mkdtemp(name) && chdir(name) == 0 && getcwd(fixture.folder, PATH_MAX)
	           ? 0
	           : -1;
}

int fixture_tear_down(void **state UNUSED)
{
	while (fixture.deps_count > 0)
		asset_deps_destroy(fixture.deps[--fixture.deps_count]);
	media_index_destroy(fixture.index);
	arena_finish(&fixture.arena);
	return chdir("..");
}

char *text_of(const char *format, ...)
{
	char *text;
	va_list arguments;
	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	require(length >= 0);
	struct error error;
	char *kept = arena_copy_text(&fixture.arena, text, (size_t)length, &error);
	free(text);
	require_ok(kept, error);
	return kept;
}

const char *here(const char *name)
{
	return text_of("%s/%s", fixture.folder, name);
}

void shell(const char *command)
{
	require_that(system(command) == 0, "failed: %s", command);
}

/* Readers rebuild the table of offsets that this leaves out. */
void write_pdf(const char *name, int page_count)
{
	FILE *file = fopen(name, "we");
	require(file);
	fprintf(file,
	        "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
	        "2 0 obj <</Type/Pages/Count %d/Kids[",
	        page_count);
	for (int page = 0; page < page_count; page++)
		fprintf(file, "%d 0 R ", 3 + 2 * page);
	fputs("]>> endobj\n", file);
	for (int page = 0; page < page_count; page++)
		fprintf(
			file,
			"%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents %d 0 R>> endobj\n"
			"%d 0 obj <</Length 25>> stream\n%d %d %d rg 0 0 200 100 re f\nendstream endobj\n",
			3 + 2 * page, 4 + 2 * page, 4 + 2 * page, page % 3 == 0, page % 3 == 1, page % 3 == 2);
	fputs("trailer <</Root 1 0 R>>\n%%EOF\n", file);
	require(fclose(file) == 0);
}

struct asset_deps *new_deps(const char *root)
{
	struct error error;
	require(fixture.deps_count < LENGTH_OF(fixture.deps));
	struct asset_deps *deps = asset_deps_create(fixture.index, root, &error);
	require_ok(deps, error);
	return fixture.deps[fixture.deps_count++] = deps;
}

static void count_wake(void *context UNUSED)
{
	wakes++;
}

struct media_index *follow_files(void)
{
	struct error error;
	media_index_destroy(fixture.index);
	fixture.index = media_index_create(
		&(struct media_index_options){.follow = true, .wake = count_wake}, &error);
	require_ok(fixture.index, error);
	return fixture.index;
}

struct media_index *case_index(void)
{
	return fixture.index;
}

int wake_count(void)
{
	return wakes;
}

static void count_skipped(void *count, const struct skipped_file *skipped UNUSED)
{
	++*(int *)count;
}

int skipped_count(void)
{
	int count = 0;
	media_index_visit_skipped(fixture.index, count_skipped, &count);
	return count;
}

struct surface reference_of(const char *arguments, struct size size)
{
	struct error error;
	size_t count = (size_t)size.width * size.height;
	uint32_t *pixels = arena_allocate(&fixture.arena, count + 1, sizeof(*pixels), &error);
	require_ok(pixels, error);
	FILE *pipe = popen(text_of("convert -quiet %s -alpha set -depth 8 bgra:-", arguments), "re");
	require(pipe);
	size_t got = fread(pixels, sizeof(*pixels), count + 1, pipe);
	pclose(pipe);
	require_that(got == count, "%s is not %dx%d", arguments, size.width, size.height);
	for (size_t i = 0; i < count; i++)
		pixels[i] = color_premultiply(pixels[i]);
	return (struct surface){pixels, size.width, size.height, size.width};
}

double mean_difference(const struct surface *a, const struct surface *b)
{
	require(size_equal(surface_size(a), surface_size(b)));
	int64_t sum = 0;
	for (int y = 0; y < a->height; y++) {
		for (int x = 0; x < a->width; x++) {
			for (int channel = 0; channel < 4; channel++)
				sum += abs(color_channel(surface_row(a, y)[x], channel) -
				           color_channel(surface_row(b, y)[x], channel));
		}
	}
	return (double)sum / (4.0 * a->width * a->height);
}

void require_color_near(uint32_t color, uint32_t expected, int tolerance)
{
	for (int channel = 0; channel < 4; channel++)
		require_that(abs(color_channel(color, channel) - color_channel(expected, channel)) <=
		                 tolerance,
		             "%08x is not %08x", color, expected);
}
