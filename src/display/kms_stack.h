#pragma once

#include "display/kms_buffer.h"
#include "display/kms_plane.h"
#include "display/output.h"

/* A decoder's frame as a framebuffer. Zero is none. */
struct kms_import {
	struct dmabuf_frame *frame;
	uint32_t framebuffer_id;
};

/* All of a `struct planes` that a driver's verdict depends on. Zero for a single plane. */
struct kms_geometry {
	uint32_t format;
	uint64_t modifier;
	struct rect source, place, overlay;
};

/* What an output needs to show `struct planes`. It acquires these when they are first asked for. */
struct kms_stack {
	struct kms_plane overlay;
	struct kms_buffer underlays[2];

	/* A frame is held from its test until its successor is on the panel. */
	struct kms_import tested, committed, replaced;

	struct kms_geometry geometry; /* as last committed */
	struct kms_geometry refused;
	int64_t refused_until_ns;
};

struct kms_output;

/* Acquires what the commit's planes need, and asks the driver. Returns 0 or an errno value. */
int kms_stack_try(struct kms_output *output, const struct commit *commit);

void kms_stack_note_committed(struct kms_output *output, const struct commit *commit);
/* The latest commit is on the panel, so what only earlier ones used is given back. */
void kms_stack_note_shown(struct kms_output *output);
void kms_stack_finish(struct kms_output *output);
