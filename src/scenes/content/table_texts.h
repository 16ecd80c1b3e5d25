#pragma once

#include "assets/text_table.h"
#include "media/table.h"
#include "scenes/content/table_config.h"

/*
 * Fills in the cells of the rows, gathered by their groups. Where there are none, the text of
 * `empty` is the one row; without that key there is no row. Finish it even if this fails.
 */
bool table_texts_init(struct table_texts *texts, const struct table_config *config,
                      const struct table *table, const struct scene_setup *setup,
                      struct error *error);
void table_texts_finish(struct table_texts *texts);
