#pragma once

/* What the fake decoder appends to each frame's "dmabuf". */
struct fake_report {
	int opens; /* of hardware decoders, by this process */
	int capture_buffers, input_buffers;
};
