#pragma once

#include "loaders/task.h"

/* The ways to set text. It is valid UTF-8 with no control characters but tabs and line feeds. */

/* Wrapped and shrunk to fit the box. */
bool set_block(struct task *task, const char *text, struct error *error);
/* As one endless line, of which a strip is drawn. */
bool set_strip(struct task *task, const char *text, struct error *error);
/* Frees the lines that were kept for their next strips. */
void strips_drop_all(void);

/* The two requests of media/text_table.h. */
task_handler lay_out_table, paint_table_page;
