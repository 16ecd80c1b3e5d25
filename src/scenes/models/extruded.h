#pragma once

#include "assets/model.h"
#include "scenes/models/object.h"

/* Makes a model of a source's words, or of its picture's outline. It blocks. */
bool extruded_model_load(struct model *model, const struct model_source *source,
                         const struct scene_setup *setup, struct error *error);
