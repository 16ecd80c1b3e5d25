/* Prints the monotonic clock, which a request's deadline is on and a shell cannot read. */

#include <inttypes.h>
#include <stdio.h>

#include "base/time.h"

int main(void)
{
	return printf("%" PRId64 "\n", monotonic_ns() / NS_PER_MS) < 0;
}
