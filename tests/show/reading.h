#pragma once

#include <string.h>

#include "assets/fixture.h"
#include "show/show.h"

/* The show of a file named show.ini in /srv, which must be good. */
static inline struct show *show_of(const char *ini, const struct show_options *options)
{
	struct error error;
	struct show *show = show_parse(ini, strlen(ini), "show.ini", "/srv", options, &error);
	require_that(show, "%s\n%s", error.message, ini);
	return show;
}

static inline void add_problem(void *context, const char *file, int line, const char *cause)
{
	const char **problems = context;
	*problems = text_of("%s%s:%d: %s\n", *problems, file, line, cause);
}

/* A line for each problem of a file that must be refused. */
static inline const char *problems_of(const char *ini, size_t length)
{
	static const char *problems;
	problems = "";
	struct error error;
	struct show_options options = {.report = add_problem, .context = &problems};
	require_that(!show_parse(ini, length, "show.ini", "/srv", &options, &error), "accepted: %.200s",
	             ini);
	return problems;
}

/* The file has one problem, on that line, and the message has those words. */
static inline void require_refusal(const char *ini, int line, const char *words)
{
	const char *problems = problems_of(ini, strlen(ini)), *place = text_of("show.ini:%d: ", line);
	require_that(strncmp(problems, place, strlen(place)) == 0 && strstr(problems, words) &&
	                 strchr(problems, '\n')[1] == '\0',
	             "wanted only '%s%s', but got:\n%s", place, words, problems);
}
