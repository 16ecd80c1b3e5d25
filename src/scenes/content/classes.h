#pragma once

#include "scenes/scene.h"

extern const struct scene_class color_class, image_class, qr_class, table_class, text_class,
	text_file_class, video_class;
