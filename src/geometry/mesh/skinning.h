#pragma once

#include "geometry/quad.h"
#include "geometry/vector.h"
#include "media/armature.h"

/* The columns of a transform. */
struct joint_matrix {
	quad columns[4];
};

/* An armature at one moment. Zero is none. */
struct skinning {
	struct armature_node *nodes;
	mat4s *to_world; /* of each node */
	struct joint_matrix *joints;
	float *weights;
};

/* Starts at rest. Finish it even if this fails. */
bool skinning_init(struct skinning *skinning, const struct armature *armature, struct error *error);
void skinning_finish(struct skinning *skinning);

/* Moves to a moment of the animation, which loops. */
void skinning_seek(struct skinning *skinning, const struct armature *armature, int64_t time_ns);

/* Sets a vertex's position and normal. `deltas` are those that the binding counts in. */
void skinning_apply(const struct skinning *skinning, const struct vertex_binding *binding,
                    const struct morph_delta *deltas, struct mesh_vertex *vertex);
