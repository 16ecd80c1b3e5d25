#pragma once

#include "loaders/model/draft.h"

bool imported_convert(const struct model_input *input, struct model_draft *draft,
                      struct error *error);
