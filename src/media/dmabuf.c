#include "media/dmabuf.h"

#include <stdlib.h>
#include <unistd.h>

struct dmabuf_frame *dmabuf_frame_ref(struct dmabuf_frame *frame)
{
	frame->references++;
	return frame;
}

void dmabuf_frame_unref(struct dmabuf_frame *frame)
{
	if (!frame || --frame->references > 0)
		return;
	for (int i = 0; i < frame->fd_count; i++)
		close(frame->fds[i]);
	free(frame);
}
