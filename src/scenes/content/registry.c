#include "scenes/registry.h"

#include "scenes/content/classes.h"

const struct scene_class *const content_classes[] = {
	&image_class, &video_class, &text_class,  &text_file_class,
	&table_class, &qr_class,    &color_class, NULL,
};
