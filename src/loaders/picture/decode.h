#pragma once

#include "loaders/picture/document.h"

/* Answers PICTURE_DECODE. It may take over the document, which it then leaves closed. */
bool decode(struct task *task, struct document *document, struct error *error);

/* Closes the animations that were kept for their next frames. */
void decode_drop_animations(void);
