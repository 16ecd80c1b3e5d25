#pragma once

#include <unistd.h>

#include "assets/picture.h"
#include "base/time.h"
#include "support/pictures.h"

/* Each case runs in an empty folder of its own, inside the group's scratch folder. */
#define CASE(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, fixture_tear_down)
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

#define require_mention(text, part) \
	require_that(strstr(text, part), "'%s' does not say '%s'", text, part)

/* Text that lasts until the case ends. */
char *text_of(const char *format, ...) PRINTF_LIKE(1, 2);
/* The absolute path of a file in the case's folder. */
const char *here(const char *name);
/* Runs a command, which must succeed. */
void shell(const char *command);
/* Pages of 200 by 100 points, each filled with one of red, green and blue in turn. */
void write_pdf(const char *name, int page_count);

/* New dependencies, in an index that lasts until the case ends. */
struct asset_deps *new_deps(const char *root);
/* Replaces the case's index by one that follows files. */
struct media_index *follow_files(void);
struct media_index *case_index(void);
int wake_count(void);
int skipped_count(void);

/* What ImageMagick makes of its arguments, which must be this large. */
struct surface reference_of(const char *arguments, struct size size);
/* Over all four channels, from 0 to 255. */
double mean_difference(const struct surface *a, const struct surface *b);
void require_color_near(uint32_t color, uint32_t expected, int tolerance);
