#pragma once

#include "media/mesh.h"

/*
 * What moves a mesh: a tree of nodes, joints that hang on them, morph targets, and one animation
 * of these. A rigid part is simply a part whose vertices have one joint.
 */

#define ARMATURE_MAX_NODES 65535
#define ARMATURE_MAX_ITEMS (1 << 24) /* of any other kind */
#define ARMATURE_MAX_SECONDS 1e6f
#define NODE_NO_PARENT UINT32_MAX
#define VERTEX_JOINTS 4

struct armature_node {
	uint32_t parent;  /* an earlier node */
	float matrix[16]; /* by columns, and applied after the rest */
	float translation[3], rotation[4], scale[3];
};

struct armature_joint {
	uint32_t node;
	float inverse_bind[16];
};

enum channel_path {
	CHANNEL_TRANSLATION,
	CHANNEL_ROTATION,
	CHANNEL_SCALE,
	CHANNEL_WEIGHTS,
};

enum interpolation {
	INTERPOLATION_LINEAR,
	INTERPOLATION_STEP,
	INTERPOLATION_CUBIC, /* each key has three values: a tangent in, its own, and a tangent out */
};

struct armature_channel {
	uint32_t path, interpolation;
	uint32_t target; /* a node, or the first of the weights */
	uint32_t width;  /* the numbers in a value */
	uint32_t key_count;
	uint32_t times, values; /* where they start among the numbers */
};

/* A vertex before it is morphed and skinned. A mesh_vertex names one as its `binding`. */
struct vertex_binding {
	float position[3], normal[3];
	uint32_t joints[VERTEX_JOINTS];
	float shares[VERTEX_JOINTS]; /* the first that is 0 ends them */
	uint32_t first_delta, delta_count;
};

/* What one morph target adds to one vertex. */
struct morph_delta {
	uint32_t weight; /* which of the weights says how much */
	float position[3], normal[3];
};

/* An armature is one block of memory: this, then its arrays in order. */
struct armature_header {
	uint32_t node_count, joint_count, channel_count, binding_count, delta_count;
	uint32_t weight_count, number_count;
	float seconds; /* after which the animation starts again */
};

struct armature {
	struct armature_header header;
	const struct armature_node *nodes;
	const struct armature_joint *joints;
	const struct armature_channel *channels;
	const struct vertex_binding *bindings;
	const struct morph_delta *deltas;
	const float *weights; /* at rest */
	const float *numbers;
};

uint64_t armature_bytes(const struct armature_header *header);

/* Copies it into a block of that many bytes. */
void armature_pack(const struct armature *armature, void *block);

/* Points `armature` into a block, after checking every count and index in it and in its mesh. */
bool armature_open(struct armature *armature, const void *block, size_t bytes,
                   const struct mesh *mesh, struct error *error);
