#pragma once

#include "loaders/model/draft.h"

bool threemf_convert(const struct model_input *input, struct model_draft *draft,
                     struct error *error);
