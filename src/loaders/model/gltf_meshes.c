/* Turns the primitives of a glTF scene into one mesh at rest, and the armature that moves it. */

#include "geometry/mesh/skinning.h"
#include "geometry/placement.h"
#include "loaders/model/gltf_material.h"
#include "loaders/model/gltf_nodes.h"
#include "loaders/model/gltf_primitive.h"
#include "loaders/model/precheck.h"
#include "pixel/srgb.h"

enum mode {
	MODE_POINTS,
	MODE_LINES,
	MODE_LINE_LOOP,
	MODE_LINE_STRIP,
	MODE_TRIANGLES,
	MODE_TRIANGLE_STRIP,
	MODE_TRIANGLE_FAN,
};

/* A primitive, where a node puts it. */
struct placed_primitive {
	const json_t *description;
	const struct node_record *node;
	enum mode mode;
	uint32_t material;
	bool faceted;
	size_t order;
};

struct conversion {
	struct gltf *gltf;
	struct model_draft *draft;
	struct gltf_nodes nodes;
	struct skinning rest;
	ARRAY_OF(struct placed_primitive) placed;
	uint64_t triangle_count;
};

static bool place_primitive(struct conversion *conversion, const json_t *description,
                            const struct node_record *node, struct error *error)
{
	const json_t *attributes = json_object_get(description, "attributes");
	const json_t *counted = json_object_get(description, "indices");
	uint32_t mode =
		json_object_get(description, "mode") ? size_in(description, "mode") : MODE_TRIANGLES;
	if (mode > MODE_TRIANGLE_FAN)
		return gltf_damaged(error, "a primitive is of no known kind");
	uint64_t corners =
		size_in(gltf_item(conversion->gltf, "accessors",
	                      counted ? counted : json_object_get(attributes, "POSITION")),
	            "count");
	if (mode >= MODE_TRIANGLES && corners >= 3)
		conversion->triangle_count += mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
	struct placed_primitive placed = {description,
	                                  node,
	                                  mode,
	                                  index_of(json_object_get(description, "material")),
	                                  !json_object_get(attributes, "NORMAL"),
	                                  conversion->placed.count};
	return !refuse_triangle_count(conversion->triangle_count, error) &&
	       (ARRAY_APPEND(conversion->placed, placed) || error_no_memory(error));
}

static bool place_primitives(struct conversion *conversion, struct error *error)
{
	const json_t *nodes = json_object_get(conversion->gltf->root, "nodes");
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		const struct node_record *record = &conversion->nodes.records[i];
		const json_t *index = json_object_get(json_array_get(nodes, i), "mesh");
		const json_t *list =
			json_object_get(gltf_item(conversion->gltf, "meshes", index), "primitives");
		for (size_t k = 0; record->shown && k < json_array_size(list); k++)
			if (!place_primitive(conversion, json_array_get(list, k), record, error))
				return false;
	}
	return true;
}

static bool share_a_part(const struct placed_primitive *a, const struct placed_primitive *b)
{
	return a->material == b->material && a->faceted == b->faceted;
}

static int compare_parts(const void *first, const void *second)
{
	const struct placed_primitive *a = first, *b = second;
	if (share_a_part(a, b))
		return a->order < b->order ? -1 : 1;
	return a->material == b->material  ? a->faceted - b->faceted
	       : a->material < b->material ? -1
	                                   : 1;
}

/* One primitive while it is added. */
struct reading {
	struct conversion *conversion;
	const struct placed_primitive *placed;
	const struct gltf_material *material;
	struct primitive primitive;
	struct morph_target {
		struct elements positions, normals;
	} * targets;        /* one for each of the node's weights */
	uint32_t *vertices; /* the builder's number for each of the primitive's */
};

static bool read_targets(struct reading *reading, struct error *error)
{
	const json_t *list = json_object_get(reading->placed->description, "targets");
	uint32_t count = reading->placed->node->weight_count;
	struct gltf *gltf = reading->conversion->gltf;
	if (!(reading->targets = allocate(count + 1, sizeof(*reading->targets), error)))
		return false;
	for (uint32_t i = 0; i < count; i++) {
		const json_t *description = json_array_get(list, i);
		struct morph_target *target = &reading->targets[i];
		if (!gltf_read_accessor(gltf, json_object_get(description, "POSITION"), &target->positions,
		                        error) ||
		    !gltf_read_accessor(gltf, json_object_get(description, "NORMAL"), &target->normals,
		                        error))
			return false;
	}
	return true;
}

/* Returns whether it is other than zero. */
static bool copy_vector(float out[3], const struct elements *elements, size_t index)
{
	const float *in = elements->width >= 3 ? element_at(elements, index) : NULL;
	if (in)
		memcpy(out, in, 3 * sizeof(*out));
	return in && (in[0] != 0 || in[1] != 0 || in[2] != 0);
}

static void bind_joints(struct vertex_binding *binding, const struct reading *reading, size_t index)
{
	const struct node_record *node = reading->placed->node;
	const float *joints = element_at(&reading->primitive.attributes[ATTRIBUTE_JOINTS], index);
	const float *weights = element_at(&reading->primitive.attributes[ATTRIBUTE_WEIGHTS], index);
	int count = 0;
	float sum = 0;
	for (int k = 0; joints && weights && k < VERTEX_JOINTS; k++) {
		if (weights[k] > 0 && joints[k] >= 0 && joints[k] < (float)node->joint_count) {
			binding->joints[count] = node->first_joint + (uint32_t)joints[k];
			sum += binding->shares[count++] = weights[k];
		}
	}
	for (int k = 0; k < count; k++)
		binding->shares[k] /= sum;
	if (count == 0) {
		binding->joints[0] = node->first_joint + node->joint_count;
		binding->shares[0] = 1;
	}
}

static bool bind_vertex(struct vertex_binding *binding, const struct reading *reading, size_t index,
                        struct error *error)
{
	struct gltf_nodes *nodes = &reading->conversion->nodes;
	const struct node_record *node = reading->placed->node;
	*binding = (struct vertex_binding){.first_delta = nodes->deltas.count};
	copy_vector(binding->position, &reading->primitive.attributes[ATTRIBUTE_POSITION], index);
	copy_vector(binding->normal, &reading->primitive.attributes[ATTRIBUTE_NORMAL], index);
	bind_joints(binding, reading, index);
	for (uint32_t i = 0; i < node->weight_count; i++) {
		struct morph_delta delta = {node->first_weight + i};
		bool moves = copy_vector(delta.position, &reading->targets[i].positions, index);
		bool turns = copy_vector(delta.normal, &reading->targets[i].normals, index);
		if ((moves || turns) && !ARRAY_APPEND(nodes->deltas, delta))
			return error_no_memory(error);
	}
	binding->delta_count = nodes->deltas.count - binding->first_delta;
	return nodes->deltas.count <= ARMATURE_MAX_ITEMS ||
	       error_set(error, "its morph targets move more than %d vertices", ARMATURE_MAX_ITEMS);
}

static void paint_vertex(struct mesh_vertex *vertex, const struct reading *reading, size_t index)
{
	const struct elements *attributes = reading->primitive.attributes;
	const float *uv = element_at(&attributes[ATTRIBUTE_UV], index);
	const float *second = element_at(&attributes[ATTRIBUTE_SECOND_UV], index);
	const float *color = element_at(&attributes[ATTRIBUTE_COLOR], index);
	for (int axis = 0; axis < 2; axis++) {
		const float *row = reading->material->uv_transform[axis];
		float first = uv ? row[0] * uv[0] + row[1] * uv[1] + row[2] : 0;
		vertex->uv[axis] = uv && axis == 1 ? 1 - first : first;
		vertex->second_uv[axis] = !second ? 0 : axis == 1 ? 1 - second[1] : second[0];
	}
	vertex->color =
		!color ? COLOR_WHITE
			   : color_from_linear(color, attributes[ATTRIBUTE_COLOR].width == 4 ? color[3] : 1);
	/* What belongs to no face belongs to no part either, so it carries its material's colour. */
	if (reading->placed->mode < MODE_TRIANGLES)
		vertex->color = color_product(vertex->color, reading->material->material.color);
}

static bool add_vertices(struct reading *reading, struct error *error)
{
	struct conversion *conversion = reading->conversion;
	struct gltf_nodes *nodes = &conversion->nodes;
	size_t count = reading->primitive.attributes[ATTRIBUTE_POSITION].count;
	if (!(reading->vertices = allocate(count + 1, sizeof(*reading->vertices), error)))
		return false;
	for (size_t i = 0; i < count && !conversion->draft->builder.failed; i++) {
		struct vertex_binding binding;
		struct mesh_vertex vertex = {.binding = nodes->bindings.count};
		if (!bind_vertex(&binding, reading, i, error))
			return false;
		skinning_apply(&conversion->rest, &binding, nodes->deltas.items, &vertex);
		paint_vertex(&vertex, reading, i);
		reading->vertices[i] = mesh_builder_add_vertex(&conversion->draft->builder, vertex);
		if (nodes->channels.count == 0)
			nodes->deltas.count = 0;
		else if (!ARRAY_APPEND(nodes->bindings, binding))
			return error_no_memory(error);
	}
	return true;
}

/* Where among a primitive's `count` indices a face has its corners. Returns how many it has. */
static int corners_of(enum mode mode, size_t face, size_t count, size_t corners[3])
{
	switch (mode) {
	case MODE_POINTS:
		return 0;
	case MODE_LINES:
	case MODE_LINE_STRIP:
	case MODE_LINE_LOOP:
		corners[0] = mode == MODE_LINES ? 2 * face : face;
		corners[1] = mode == MODE_LINE_LOOP && face + 1 == count ? 0 : corners[0] + 1;
		return corners[0] < count && corners[1] < count ? 2 : 0;
	default:
		corners[2] = (mode == MODE_TRIANGLES ? 3 * face : face) + 2;
		corners[0] = mode == MODE_TRIANGLE_FAN ? 0 : corners[2] - 2;
		corners[1] = corners[2] - 1;
		if (mode == MODE_TRIANGLE_STRIP && face % 2)
			corners[0]++, corners[1]--;
		return corners[2] < count ? 3 : 0;
	}
}

/* The classic styles need normals that move, even where the file gives none. */
static void add_face_normal(struct vertex_binding *bindings, const uint32_t indices[3])
{
	vec3s normal = triangle_normal(vector_of(bindings[indices[0]].position),
	                               vector_of(bindings[indices[1]].position),
	                               vector_of(bindings[indices[2]].position));
	for (int k = 0; k < 3; k++)
		glm_vec3_add(bindings[indices[k]].normal, normal.raw, bindings[indices[k]].normal);
}

static bool add_faces(struct reading *reading, struct error *error)
{
	struct conversion *conversion = reading->conversion;
	const struct placed_primitive *placed = reading->placed;
	const struct elements *given = &reading->primitive.indices;
	size_t vertex_count = reading->primitive.attributes[ATTRIBUTE_POSITION].count;
	size_t count = given->values ? given->count : vertex_count, places[3];
	bool mirrored = placed->node->joint_count == 0 &&
	                transform_mirrors(&conversion->rest.to_world[placed->node->place]);
	int sides;
	for (size_t face = 0; vertex_count > 0 && !conversion->draft->builder.failed &&
	                      (sides = corners_of(placed->mode, face, count, places)) > 0;
	     face++) {
		uint32_t indices[3], corners[3];
		for (int k = 0; k < sides; k++) {
			float index = given->values ? *element_at(given, places[k]) : (float)places[k];
			if (!(index >= 0 && index < (double)vertex_count))
				return error_set(error, "a face names a vertex that it does not have");
			indices[k] = (uint32_t)index;
			corners[mirrored ? sides - 1 - k : k] = reading->vertices[indices[k]];
		}
		mesh_builder_add_polygon(&conversion->draft->builder, corners, sides);
		if (sides == 3 && placed->faceted && conversion->nodes.channels.count > 0)
			add_face_normal(conversion->nodes.bindings.items + conversion->nodes.bindings.count -
			                    vertex_count,
			                indices);
	}
	return true;
}

static bool add_primitive(struct conversion *conversion, const struct placed_primitive *placed,
                          const struct gltf_material *material, struct error *error)
{
	struct reading reading = {conversion, placed, material};
	bool ok = primitive_read(&reading.primitive, conversion->gltf, placed->description,
	                         material->uv_sets, error) &&
	          read_targets(&reading, error) && add_vertices(&reading, error) &&
	          add_faces(&reading, error);
	for (uint32_t i = 0; reading.targets && i < placed->node->weight_count; i++) {
		free(reading.targets[i].positions.values);
		free(reading.targets[i].normals.values);
	}
	free(reading.targets);
	free(reading.vertices);
	primitive_finish(&reading.primitive);
	return ok;
}

static bool add_parts(struct conversion *conversion, struct error *error)
{
	struct placed_primitive *all = conversion->placed.items;
	if (conversion->placed.count > 0)
		qsort(all, conversion->placed.count, sizeof(*all), compare_parts);
	struct gltf_material material;
	for (size_t i = 0; i < conversion->placed.count; i++) {
		if (i == 0 || !share_a_part(&all[i], &all[i - 1])) {
			const json_t *index = json_object_get(all[i].description, "material");
			material = gltf_read_material(conversion->gltf,
			                              gltf_item(conversion->gltf, "materials", index),
			                              &conversion->draft->textures);
			material.material.flags |= all[i].faceted ? MATERIAL_FACETED : 0;
			if (conversion->triangle_count > 0)
				mesh_builder_begin_part(&conversion->draft->builder, &material.material);
		}
		if (!add_primitive(conversion, &all[i], &material, error))
			return false;
	}
	return true;
}

static bool pose_at_rest(struct conversion *conversion, struct error *error)
{
	struct armature armature = gltf_nodes_armature(&conversion->nodes);
	return skinning_init(&conversion->rest, &armature, error);
}

static bool pack_armature(const struct gltf_nodes *nodes, struct owned_bytes *out,
                          struct error *error)
{
	if (nodes->channels.count == 0)
		return true;
	struct armature armature = gltf_nodes_armature(nodes);
	out->count = armature_bytes(&armature.header);
	if (!(out->data = allocate(1, out->count, error)))
		return false;
	armature_pack(&armature, out->data);
	return true;
}

bool gltf_convert(struct gltf *gltf, struct model_draft *draft, struct error *error)
{
	struct conversion conversion = {gltf, draft};
	draft->builder.guess_quads = draft->builder.keeps_winding = true;
	bool ok = gltf_read_nodes(&conversion.nodes, gltf, error) &&
	          gltf_read_animation(&conversion.nodes, gltf, error) &&
	          place_primitives(&conversion, error) && pose_at_rest(&conversion, error) &&
	          add_parts(&conversion, error) &&
	          pack_armature(&conversion.nodes, &draft->armature, error);
	free(conversion.placed.items);
	skinning_finish(&conversion.rest);
	gltf_nodes_finish(&conversion.nodes);
	return ok;
}
