#include "media/picture.h"

#include <math.h>

struct size size_contained(double width, double height, struct size box)
{
	double scale = fmin(box.width / width, box.height / height);
	return (struct size){clamp_int((int)lround(width * scale), 1, box.width),
	                     clamp_int((int)lround(height * scale), 1, box.height)};
}

int frame_at(struct frame_times times, int64_t time_ns, int64_t *from_ns, int64_t *until_ns)
{
	time_ns = max_int64(time_ns, 0);
	int64_t round_ns = time_ns - time_ns % times.starts_ns[times.count];
	int index = 0;
	while (round_ns + times.starts_ns[index + 1] <= time_ns)
		index++;
	*from_ns = round_ns + times.starts_ns[index];
	*until_ns = round_ns + times.starts_ns[index + 1];
	return index;
}

int64_t loop_bytes(struct size size, int frame_count)
{
	return (int64_t)sizeof(int64_t) * (frame_count + INT64_C(1)) +
	       (int64_t)sizeof(uint32_t) * size.width * size.height * frame_count;
}
