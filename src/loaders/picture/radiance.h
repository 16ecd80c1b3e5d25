#pragma once

#include "loaders/task.h"

/* Answers PICTURE_RADIANCE. */
bool read_radiance(struct task *task, struct error *error);
