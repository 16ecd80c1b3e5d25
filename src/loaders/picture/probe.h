#pragma once

#include "loaders/job.h"

/* Answers PICTURE_PROBE. */
bool probe_files(struct job *job, struct error *error);
