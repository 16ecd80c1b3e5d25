#pragma once

#include <stdio.h>

#include "loaders/model/format.h"
#include "media/encoding.h"

/*
 * A quick pass over a file before assimp spends time and memory on it. It refuses too many
 * triangles, and mends what assimp would trip over, for which it may replace `*file` by a copy.
 */
bool precheck(FILE **file, enum format format, struct error *error);

bool refuse_triangle_count(uint64_t count, struct error *error);
