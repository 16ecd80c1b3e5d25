#include "media/picture.h"

#include <math.h>

struct size size_contained(double width, double height, struct size box)
{
	double scale = fmin(box.width / width, box.height / height);
	return (struct size){clamp_int((int)lround(width * scale), 1, box.width),
	                     clamp_int((int)lround(height * scale), 1, box.height)};
}
