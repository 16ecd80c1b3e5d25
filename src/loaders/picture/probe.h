#pragma once

#include "loaders/task.h"

/* Answers PICTURE_PROBE. */
bool probe_files(struct task *task, struct error *error);
