#pragma once

#include "loaders/job.h"

/* Answers PICTURE_RADIANCE. */
bool read_radiance(struct job *job, struct error *error);
