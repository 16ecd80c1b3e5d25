/* Keyframes, morph targets and linear blend skinning, as glTF defines them. */

#include "geometry/mesh/skinning.h"

#include <stdlib.h>
#include <string.h>

#include "base/time.h"

static mat4s matrix_of(const float columns[16])
{
	mat4s matrix;
	memcpy(&matrix, columns, sizeof(matrix));
	return matrix;
}

static mat4s local_matrix(const struct armature_node *node)
{
	versors rotation;
	memcpy(rotation.raw, node->rotation, sizeof(node->rotation));
	mat4s matrix =
		glms_scale(glms_quat_mat4(glms_quat_normalize(rotation)), vector_of(node->scale));
	matrix.col[3] = glms_vec4(vector_of(node->translation), 1);
	return glms_mat4_mul(matrix_of(node->matrix), matrix);
}

static void place_joints(struct skinning *skinning, const struct armature *armature)
{
	for (uint32_t i = 0; i < armature->header.node_count; i++) {
		const struct armature_node *node = &skinning->nodes[i];
		mat4s local = local_matrix(node);
		skinning->to_world[i] = node->parent == NODE_NO_PARENT
		                            ? local
		                            : glms_mat4_mul(skinning->to_world[node->parent], local);
	}
	for (uint32_t i = 0; i < armature->header.joint_count; i++) {
		const struct armature_joint *joint = &armature->joints[i];
		mat4s matrix =
			glms_mat4_mul(skinning->to_world[joint->node], matrix_of(joint->inverse_bind));
		memcpy(&skinning->joints[i], &matrix, sizeof(matrix));
	}
}

bool skinning_init(struct skinning *skinning, const struct armature *armature, struct error *error)
{
	const struct armature_header *header = &armature->header;
	*skinning = (struct skinning){
		allocate(header->node_count + 1, sizeof(*skinning->nodes), error),
		allocate(header->node_count + 1, sizeof(*skinning->to_world), error),
		allocate(header->joint_count + 1, sizeof(*skinning->joints), error),
		allocate(header->weight_count + 1, sizeof(*skinning->weights), error),
	};
	if (!skinning->nodes || !skinning->to_world || !skinning->joints || !skinning->weights)
		return false;
	for (uint32_t i = 0; i < header->node_count; i++)
		skinning->nodes[i] = armature->nodes[i];
	for (uint32_t i = 0; i < header->weight_count; i++)
		skinning->weights[i] = armature->weights[i];
	place_joints(skinning, armature);
	return true;
}

void skinning_finish(struct skinning *skinning)
{
	free(skinning->weights);
	free(skinning->joints);
	free(skinning->to_world);
	free(skinning->nodes);
	*skinning = (struct skinning){0};
}

/* The last key that is not after the moment, or else the first. */
static uint32_t key_before(const float *times, uint32_t count, float seconds)
{
	uint32_t low = 0, high = count;
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;
		*(times[middle] <= seconds ? &low : &high) = middle;
	}
	return low;
}

/* The shorter way round, at an even pace. */
static void mix_rotations(float out[4], const float from[4], const float to[4], float share)
{
	float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
	float of_from = 1 - share, of_to = share;
	if (fabsf(cosine) < 0.9999f) {
		float angle = acosf(fabsf(cosine));
		of_from = sinf(angle * of_from) / sinf(angle);
		of_to = sinf(angle * of_to) / sinf(angle);
	}
	for (int i = 0; i < 4; i++)
		out[i] = of_from * from[i] + copysignf(of_to, cosine) * to[i];
}

static void sample_channel(float *out, const struct armature_channel *channel, const float *numbers,
                           float seconds)
{
	const float *times = numbers + channel->times;
	uint32_t key = key_before(times, channel->key_count, seconds);
	size_t width = channel->width;
	bool cubic = channel->interpolation == INTERPOLATION_CUBIC;
	const float *from = numbers + channel->values + (cubic ? 3 * key + 1 : key) * width;
	if (key + 1 == channel->key_count || seconds <= times[key] ||
	    channel->interpolation == INTERPOLATION_STEP) {
		memcpy(out, from, width * sizeof(*out));
		return;
	}

	float span = times[key + 1] - times[key], t = (seconds - times[key]) / span, s = 1 - t;
	const float *to = from + (cubic ? 3 : 1) * width;
	if (cubic) {
		const float *leaving = from + width, *arriving = to - width;
		for (size_t i = 0; i < width; i++)
			out[i] = s * s * ((1 + 2 * t) * from[i] + t * span * leaving[i]) +
			         t * t * ((1 + 2 * s) * to[i] - s * span * arriving[i]);
	} else if (channel->path == CHANNEL_ROTATION) {
		mix_rotations(out, from, to, t);
	} else {
		for (size_t i = 0; i < width; i++)
			out[i] = s * from[i] + t * to[i];
	}
}

static float *target_of(struct skinning *skinning, const struct armature_channel *channel)
{
	if (channel->path == CHANNEL_WEIGHTS)
		return skinning->weights + channel->target;
	struct armature_node *node = &skinning->nodes[channel->target];
	return channel->path == CHANNEL_TRANSLATION ? node->translation
	       : channel->path == CHANNEL_ROTATION  ? node->rotation
	                                            : node->scale;
}

void skinning_seek(struct skinning *skinning, const struct armature *armature, int64_t time_ns)
{
	int64_t length_ns = max_int64(llround((double)armature->header.seconds * NS_PER_S), 1);
	float seconds = (float)((double)((time_ns % length_ns + length_ns) % length_ns) / NS_PER_S);
	for (uint32_t i = 0; i < armature->header.channel_count; i++) {
		const struct armature_channel *channel = &armature->channels[i];
		sample_channel(target_of(skinning, channel), channel, armature->numbers, seconds);
	}
	place_joints(skinning, armature);
}

static struct joint_matrix blend_joints(const struct skinning *skinning,
                                        const struct vertex_binding *binding)
{
	struct joint_matrix sum = {0};
	for (int k = 0; k < VERTEX_JOINTS && binding->shares[k] != 0; k++)
		for (int column = 0; column < 4; column++)
			sum.columns[column] +=
				skinning->joints[binding->joints[k]].columns[column] * binding->shares[k];
	return sum;
}

static quad cross(quad a, quad b)
{
	return (quad){a[1], a[2], a[0]} * (quad){b[2], b[0], b[1]} -
	       (quad){a[2], a[0], a[1]} * (quad){b[1], b[2], b[0]};
}

void skinning_apply(const struct skinning *skinning, const struct vertex_binding *binding,
                    const struct morph_delta *deltas, struct mesh_vertex *vertex)
{
	vec3s at = vector_of(binding->position), normal = vector_of(binding->normal);
	for (uint32_t i = 0; i < binding->delta_count; i++) {
		const struct morph_delta *delta = &deltas[binding->first_delta + i];
		float weight = skinning->weights[delta->weight];
		at = glms_vec3_muladds(vector_of(delta->position), weight, at);
		normal = glms_vec3_muladds(vector_of(delta->normal), weight, normal);
	}

	struct joint_matrix matrix = blend_joints(skinning, binding);
	const quad *c = matrix.columns;
	quad position = c[0] * at.x + c[1] * at.y + c[2] * at.z + c[3];
	/* Cofactors carry normals rightly under any scale, and need no inverse. */
	quad first = cross(c[1], c[2]), volume = first * c[0];
	quad turned = first * normal.x + cross(c[2], c[0]) * normal.y + cross(c[0], c[1]) * normal.z;
	if (volume[0] + volume[1] + volume[2] < 0)
		turned = -turned;
	normal = vector_unit((vec3s){{turned[0], turned[1], turned[2]}});
	for (int axis = 0; axis < 3; axis++) {
		vertex->position[axis] = position[axis];
		vertex->normal[axis] = normal.raw[axis];
	}
}
