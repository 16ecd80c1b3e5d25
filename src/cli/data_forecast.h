#pragma once

#include "timeline/media_snapshot.h"

/* Which of the data that a show requires will have rows, if it stays as it is now. It blocks. */
struct data_forecast;

struct data_forecast *data_forecast_create(const struct show *show, struct error *error);
void data_forecast_destroy(struct data_forecast *forecast);

/*
 * For a time that is no earlier than the last. Every file counts as good, but data that cannot be
 * read has no rows, and gets a warning. Lowers `until_ns` to when the answer may change.
 */
const struct media_snapshot *data_forecast_at(struct data_forecast *forecast, int64_t wall_ns,
                                              int64_t *until_ns);
