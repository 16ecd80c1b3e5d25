#pragma once

#include "assets/load.h"
#include "assets/picture.h"

/* The steps of picture_load, for the other loads in this folder that give pictures. */

/* The load points to `parameters`, which this fills, and to `info`. */
struct load picture_describe_load(const struct picture_request *request,
                                  struct picture_parameters *parameters, struct picture_info *info);

/* These take over the blob, and finish it if it is not what was asked for. */
bool picture_from_load(struct picture *picture, const struct load *load, struct error *error);
/* `size` may be empty, and may not exceed `limit`. */
bool picture_adopt(struct picture *picture, struct blob blob, struct size size, struct size limit,
                   struct error *error);
