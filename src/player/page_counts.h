#pragma once

#include "player/show_media.h"

/*
 * A table's pages lengthen its slide. Under `sync = clock` the timetable needs every length before
 * anything plays, so this keeps a scene of each table, only to learn them.
 */
struct page_counts;

struct page_counts *page_counts_create(struct show *show, struct size canvas, struct error *error);
/* Takes NULL too. */
void page_counts_destroy(struct page_counts *counts);

/* Tells `media` what it has learnt. Returns whether each table has been tried by now. */
bool page_counts_update(struct page_counts *counts, struct builder *builder,
                        struct show_media *media, struct data_clock clock);
