#pragma once

#include "daemon/head_list.h"
#include "daemon/state_list.h"

/* Keeps each display's places in its folders from one run to the next. */

/* So that a machine which is switched off at the wall still gets through a long folder. */
#define BOOKMARK_INTERVAL_NS (3600 * NS_PER_S)

/* For a head that has yet to be given a show. */
void bookmarks_restore(const struct state_list *file, const struct head *head);
/* Unless some round takes longer than `least_round_ns`, it leaves the file as it is. */
void bookmarks_save(struct state_list *file, const struct head_list *heads, int64_t least_round_ns);
