#pragma once

#include "base/util.h"

/*
 * Which of `count` things comes at `position` of a round. Each comes once in every round, and none
 * twice in a row. It needs no memory, so any round can be entered anywhere.
 */
size_t shuffled(size_t position, size_t count, uint32_t round, uint32_t seed);
