#pragma once

#include "pixel/yuv.h"

/* Both keep the even rows, and so give a picture for each frame rather than for each field. */

/* Each odd row becomes the mean of the rows around it. */
void deinterlace_all(const struct yuv_format *format, const struct yuv_frame *frame);

/* The same only where the picture moves or is combed, so that what stands still stays sharp. */
void deinterlace_moving(const struct yuv_format *format, const struct yuv_frame *frame,
                        const struct yuv_frame *next, const struct yuv_frame *out);
