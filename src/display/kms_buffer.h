#pragma once

#include "pixel/target.h"

/* A dumb buffer, mapped, with an opaque framebuffer. Zero is none. */
struct kms_buffer {
	uint32_t handle, framebuffer_id;
	uint32_t translucent_id; /* the same pixels with their alpha; 0 until asked for */
	size_t size_bytes;
};

/* Both return 0 or an errno value. Destroy the buffer even if they fail. */
int kms_buffer_create(int fd, struct size size, struct kms_buffer *buffer, struct target *target);
int kms_buffer_add_translucent(int fd, struct kms_buffer *buffer, const struct target *target);

void kms_buffer_destroy(int fd, struct kms_buffer *buffer, struct target *target);
