#include "loaders/model/gltf_nodes.h"

#define MAX_NODE_DEPTH 256

#define IDENTITY                             \
	{                                        \
		[0] = 1, [5] = 1, [10] = 1, [15] = 1 \
	}

static bool place_node(struct gltf_nodes *nodes, const struct gltf *gltf, uint32_t index,
                       uint32_t parent, bool shown, int depth, struct error *error)
{
	const json_t *description = json_array_get(json_object_get(gltf->root, "nodes"), index);
	if (!description)
		return gltf_damaged(error, "it names a node that it does not have");
	if (depth > MAX_NODE_DEPTH)
		return error_set(error, "its nodes lie more than %d deep", MAX_NODE_DEPTH);
	struct node_record *record = &nodes->records[index];
	if (record->placed)
		return true;
	*record = (struct node_record){nodes->nodes.count, true, shown};

	struct armature_node node = {parent, IDENTITY, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
	numbers_in(description, "matrix", node.matrix, 16);
	numbers_in(description, "translation", node.translation, 3);
	numbers_in(description, "rotation", node.rotation, 4);
	numbers_in(description, "scale", node.scale, 3);
	if (!ARRAY_APPEND(nodes->nodes, node))
		return error_no_memory(error);
	const json_t *children = json_object_get(description, "children");
	for (size_t i = 0; i < json_array_size(children); i++)
		if (!place_node(nodes, gltf, index_of(json_array_get(children, i)), record->place, shown,
		                depth + 1, error))
			return false;
	return true;
}

/* What is not in the scene may still be a joint. A file without scenes shows all its nodes. */
static bool place_other_roots(struct gltf_nodes *nodes, const struct gltf *gltf, bool shown,
                              struct error *error)
{
	const json_t *all = json_object_get(gltf->root, "nodes");
	size_t count = json_array_size(all);
	bool *is_child = allocate(count + 1, sizeof(*is_child), error), ok = is_child;
	for (size_t i = 0; ok && i < count; i++) {
		const json_t *children = json_object_get(json_array_get(all, i), "children");
		for (size_t k = 0; k < json_array_size(children); k++)
			is_child[min_int64(index_of(json_array_get(children, k)), count)] = true;
	}
	for (size_t i = 0; ok && i < count; i++)
		ok = is_child[i] || place_node(nodes, gltf, i, NODE_NO_PARENT, shown, 0, error);
	free(is_child);
	return ok;
}

static bool add_skin(struct gltf_nodes *nodes, struct gltf *gltf, const json_t *skin,
                     struct node_record *record, struct error *error)
{
	const json_t *joints = json_object_get(skin, "joints");
	record->joint_count = json_array_size(joints);
	struct elements binds;
	if (!gltf_read_accessor(gltf, json_object_get(skin, "inverseBindMatrices"), &binds, error))
		return false;
	bool ok = true;
	for (size_t i = 0; ok && i < record->joint_count; i++) {
		uint32_t node = index_of(json_array_get(joints, i));
		if (node >= gltf_count(gltf, "nodes")) {
			ok = gltf_damaged(error, "a skin names a joint that it does not have");
			break;
		}
		struct armature_joint joint = {nodes->records[node].place, IDENTITY};
		if (i < binds.count && binds.width == 16)
			memcpy(joint.inverse_bind, binds.values + 16 * i, sizeof(joint.inverse_bind));
		ok = ARRAY_APPEND(nodes->joints, joint) || error_no_memory(error);
	}
	free(binds.values);
	return ok;
}

/* The node's own joint follows its skin's, for any primitive that is not skinned. */
static bool add_mesh_node(struct gltf_nodes *nodes, struct gltf *gltf, const json_t *node,
                          const json_t *mesh, struct node_record *record, struct error *error)
{
	record->first_joint = nodes->joints.count;
	if (!add_skin(nodes, gltf, gltf_item(gltf, "skins", json_object_get(node, "skin")), record,
	              error))
		return false;
	record->first_weight = nodes->weights.count;
	record->weight_count = json_array_size(
		json_object_get(json_array_get(json_object_get(mesh, "primitives"), 0), "targets"));
	if (nodes->joints.count > ARMATURE_MAX_ITEMS || nodes->weights.count > ARMATURE_MAX_ITEMS)
		return error_set(error, "it has more than %d joints or morph targets", ARMATURE_MAX_ITEMS);
	if (!ARRAY_APPEND(nodes->joints, ((struct armature_joint){record->place, IDENTITY})))
		return error_no_memory(error);
	const json_t *weights =
		json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
	for (uint32_t i = 0; i < record->weight_count; i++)
		if (!ARRAY_APPEND(nodes->weights, (float)json_number_value(json_array_get(weights, i))))
			return error_no_memory(error);
	return true;
}

bool gltf_read_nodes(struct gltf_nodes *nodes, struct gltf *gltf, struct error *error)
{
	*nodes = (struct gltf_nodes){0};
	const json_t *all = json_object_get(gltf->root, "nodes");
	if (!(nodes->records = allocate(json_array_size(all) + 1, sizeof(*nodes->records), error)))
		return false;
	const json_t *scene =
		json_array_get(json_object_get(gltf->root, "scenes"), size_in(gltf->root, "scene"));
	const json_t *roots = json_object_get(scene, "nodes");
	for (size_t i = 0; i < json_array_size(roots); i++)
		if (!place_node(nodes, gltf, index_of(json_array_get(roots, i)), NODE_NO_PARENT, true, 0,
		                error))
			return false;
	if (!place_other_roots(nodes, gltf, !scene, error))
		return false;
	for (size_t i = 0; i < json_array_size(all); i++) {
		const json_t *node = json_array_get(all, i);
		const json_t *mesh = gltf_item(gltf, "meshes", json_object_get(node, "mesh"));
		if (mesh && nodes->records[i].shown &&
		    !add_mesh_node(nodes, gltf, node, mesh, &nodes->records[i], error))
			return false;
	}
	return true;
}

void gltf_nodes_finish(struct gltf_nodes *nodes)
{
	free(nodes->records);
	free(nodes->nodes.items);
	free(nodes->joints.items);
	free(nodes->channels.items);
	free(nodes->bindings.items);
	free(nodes->deltas.items);
	free(nodes->weights.items);
	free(nodes->numbers.items);
}

struct armature gltf_nodes_armature(const struct gltf_nodes *nodes)
{
	return (struct armature){
		{nodes->nodes.count, nodes->joints.count, nodes->channels.count, nodes->bindings.count,
	     nodes->deltas.count, nodes->weights.count, nodes->numbers.count, nodes->seconds},
		nodes->nodes.items,
		nodes->joints.items,
		nodes->channels.items,
		nodes->bindings.items,
		nodes->deltas.items,
		nodes->weights.items,
		nodes->numbers.items,
	};
}
