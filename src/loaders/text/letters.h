#pragma once

#include "loaders/text/paint.h"

/* Fills in the page's letters from its pieces. */
void page_find_letters(struct page *page);
