#pragma once

#include "assets/catalog.h"
#include "assets/scan.h"

/* The pages of a scan's listed files, with one reference. NULL without memory. */
const struct listing *listing_create(const struct scan *scan, const char *problem);
bool listing_equal(const struct listing *a, const struct listing *b);
