#pragma once

#include "loaders/model/draft.h"

bool threemf_convert(const struct source *source, struct model_draft *draft, struct error *error);
