#pragma once

#include "loaders/model/gltf.h"

/* What is known of one of the file's nodes. */
struct node_record {
	uint32_t place;       /* among the armature's nodes */
	bool placed, shown;   /* shown: it is in the scene */
	uint32_t first_joint; /* of its skin's joints, or else its own */
	uint32_t joint_count; /* of its skin; 0 if it has none */
	uint32_t first_weight, weight_count;
};

/* The file's nodes, skins and one animation, on their way to an armature. Zero is empty. */
struct gltf_nodes {
	struct node_record *records; /* in the file's order */
	ARRAY_OF(struct armature_node) nodes;
	ARRAY_OF(struct armature_joint) joints;
	ARRAY_OF(struct armature_channel) channels;
	ARRAY_OF(struct vertex_binding) bindings;
	ARRAY_OF(struct morph_delta) deltas;
	ARRAY_OF(float) weights, numbers;
	float seconds;
};

/* Reads all but the bindings and deltas. Finish them even if this fails. */
bool gltf_read_nodes(struct gltf_nodes *nodes, struct gltf *gltf, struct error *error);
void gltf_nodes_finish(struct gltf_nodes *nodes);

/* Adds the channels of the animation that the task asks for. */
bool gltf_read_animation(struct gltf_nodes *nodes, struct gltf *gltf, struct error *error);

/* It points into the arrays as they are now. */
struct armature gltf_nodes_armature(const struct gltf_nodes *nodes);
