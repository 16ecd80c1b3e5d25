#include "media/armature.h"

#include <string.h>

#include "media/ranges.h"

uint64_t armature_bytes(const struct armature_header *header)
{
	return sizeof(*header) + (uint64_t)header->node_count * sizeof(struct armature_node) +
	       (uint64_t)header->joint_count * sizeof(struct armature_joint) +
	       (uint64_t)header->channel_count * sizeof(struct armature_channel) +
	       (uint64_t)header->binding_count * sizeof(struct vertex_binding) +
	       (uint64_t)header->delta_count * sizeof(struct morph_delta) +
	       ((uint64_t)header->weight_count + header->number_count) * sizeof(float);
}

static void *put(void *out, const void *items, size_t count, size_t size)
{
	return count ? mempcpy(out, items, count * size) : out;
}

void armature_pack(const struct armature *armature, void *block)
{
	const struct armature_header *header = &armature->header;
	block = put(block, header, 1, sizeof(*header));
	block = put(block, armature->nodes, header->node_count, sizeof(*armature->nodes));
	block = put(block, armature->joints, header->joint_count, sizeof(*armature->joints));
	block = put(block, armature->channels, header->channel_count, sizeof(*armature->channels));
	block = put(block, armature->bindings, header->binding_count, sizeof(*armature->bindings));
	block = put(block, armature->deltas, header->delta_count, sizeof(*armature->deltas));
	block = put(block, armature->weights, header->weight_count, sizeof(float));
	put(block, armature->numbers, header->number_count, sizeof(float));
}

static bool range_fits(uint32_t first, uint64_t count, uint32_t limit)
{
	return count <= limit && first <= limit - count;
}

static bool channel_is_valid(const struct armature_header *header,
                             const struct armature_channel *channel)
{
	bool target_fits = channel->path == CHANNEL_WEIGHTS
	                       ? range_fits(channel->target, channel->width, header->weight_count)
	                       : channel->target < header->node_count &&
	                             channel->width == (channel->path == CHANNEL_ROTATION ? 4 : 3);
	int values_in_key = channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1;
	return target_fits && channel->path <= CHANNEL_WEIGHTS &&
	       channel->interpolation <= INTERPOLATION_CUBIC && channel->key_count > 0 &&
	       range_fits(channel->times, channel->key_count, header->number_count) &&
	       range_fits(channel->values,
	                  (uint64_t)channel->key_count * channel->width * values_in_key,
	                  header->number_count);
}

static bool binding_is_valid(const struct armature_header *header,
                             const struct vertex_binding *binding)
{
	for (int k = 0; k < VERTEX_JOINTS; k++)
		if (binding->joints[k] >= header->joint_count)
			return false;
	return range_fits(binding->first_delta, binding->delta_count, header->delta_count);
}

/* Its floats may be anything, since a posed vertex is kept within the limits of a mesh. */
static bool indices_valid(const struct armature *armature, const struct mesh *mesh)
{
	const struct armature_header *header = &armature->header;
	bool valid = true;
	for (uint32_t i = 0; i < header->node_count; i++)
		valid &= armature->nodes[i].parent < i || armature->nodes[i].parent == NODE_NO_PARENT;
	for (uint32_t i = 0; i < header->joint_count; i++)
		valid &= armature->joints[i].node < header->node_count;
	for (uint32_t i = 0; i < header->channel_count; i++)
		valid &= channel_is_valid(header, &armature->channels[i]);
	for (uint32_t i = 0; i < header->binding_count; i++)
		valid &= binding_is_valid(header, &armature->bindings[i]);
	for (uint32_t i = 0; i < header->delta_count; i++)
		valid &= armature->deltas[i].weight < header->weight_count;
	for (uint32_t i = 0; i < mesh->header.vertex_count; i++)
		valid &= mesh->vertices[i].binding < header->binding_count;
	return valid;
}

bool armature_open(struct armature *armature, const void *block, size_t bytes,
                   const struct mesh *mesh, struct error *error)
{
	const struct armature_header *header = block;
	if (bytes < sizeof(*header) || bytes != armature_bytes(header) ||
	    header->node_count > ARMATURE_MAX_NODES || header->weight_count > ARMATURE_MAX_ITEMS ||
	    !all_between(&header->seconds, 1, 0, ARMATURE_MAX_SECONDS))
		return error_set(error, "the animation's counts do not match its size");
	armature->header = *header;
	armature->nodes = (const struct armature_node *)(header + 1);
	armature->joints = (const struct armature_joint *)(armature->nodes + header->node_count);
	armature->channels = (const struct armature_channel *)(armature->joints + header->joint_count);
	armature->bindings =
		(const struct vertex_binding *)(armature->channels + header->channel_count);
	armature->deltas = (const struct morph_delta *)(armature->bindings + header->binding_count);
	armature->weights = (const float *)(armature->deltas + header->delta_count);
	armature->numbers = armature->weights + header->weight_count;
	return indices_valid(armature, mesh) ||
	       error_set(error, "the animation names something that it does not have");
}
