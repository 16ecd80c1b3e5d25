#pragma once

/*
 * Four floats for set-up code that all tiers share. The compiler uses whatever vectors the whole
 * build may assume, or none, and the results are the same.
 */
typedef float quad __attribute__((vector_size(4 * sizeof(float))));
