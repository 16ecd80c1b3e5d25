#pragma once

#include "loaders/picture/document.h"

/* Answers PICTURE_OVERVIEW. */
bool send_overview(struct task *task, struct document *document, struct error *error);
