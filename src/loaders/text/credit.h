#pragma once

#include "loaders/text/typeface.h"

/* The small line under a text or a table that says whose data it shows. */

/* 0 if there is none. */
double credit_height_px(const struct text_parameters *wanted);
/* It shrinks to fit the width, as none of it may be lost. */
PangoLayout *credit_layout(const struct text_parameters *wanted, double width_px);
