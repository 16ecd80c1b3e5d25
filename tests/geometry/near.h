#pragma once

#include <math.h>

#include "support/test.h"

#define require_near(value, wanted, tolerance)                                                \
	require_that(fabs((double)(value) - (wanted)) <= (tolerance), "%s is %g, not %g", #value, \
	             (double)(value), (double)(wanted))
