/* Chooses one of a file's animations, and reads its channels. */

#include <strings.h>

#include "loaders/model/gltf_nodes.h"

static void warn_of_name(const struct gltf *gltf, const json_t *all, const char *wanted)
{
	char names[256] = "none";
	for (size_t i = 0, length = 0; i < json_array_size(all) && length < sizeof(names); i++) {
		const char *name = text_in(json_array_get(all, i), "name");
		length += snprintf(names + length, sizeof(names) - length, "%s%zu%s%s", i ? ", " : "",
		                   i + 1, *name ? " " : "", name);
	}
	task_warn(gltf->input->task, "it has no animation '%s'; it has %s", wanted, names);
}

static const json_t *choose_animation(const struct gltf *gltf)
{
	const char *wanted =
		((const struct model_parameters *)gltf->input->task->parameters)->animation;
	const json_t *all = json_object_get(gltf->root, "animations");
	if (strcasecmp(wanted, "none") == 0)
		return NULL;
	if (!*wanted)
		return json_array_get(all, 0);
	for (size_t i = 0; i < json_array_size(all); i++)
		if (strcasecmp(text_in(json_array_get(all, i), "name"), wanted) == 0)
			return json_array_get(all, i);
	char *end;
	const json_t *numbered = json_array_get(all, strtoul(wanted, &end, 10) - 1);
	if (numbered && !*end)
		return numbered;
	warn_of_name(gltf, all, wanted);
	return json_array_get(all, 0);
}

/* Returns whether the channel moves anything that is drawn. */
static bool find_target(struct armature_channel *channel, const struct node_record *record,
                        const char *path)
{
	static const char *const paths[] = {
		[CHANNEL_TRANSLATION] = "translation",
		[CHANNEL_ROTATION] = "rotation",
		[CHANNEL_SCALE] = "scale",
		[CHANNEL_WEIGHTS] = "weights",
	};
	while (channel->path < LENGTH_OF(paths) && strcmp(path, paths[channel->path]) != 0)
		channel->path++;
	bool morphs = channel->path == CHANNEL_WEIGHTS;
	channel->target = morphs ? record->first_weight : record->place;
	channel->width = morphs ? record->weight_count : channel->path == CHANNEL_ROTATION ? 4 : 3;
	return channel->path < LENGTH_OF(paths) && channel->width > 0 && record->placed;
}

static bool add_keys(struct gltf_nodes *nodes, struct armature_channel channel,
                     struct elements times, struct elements values, struct error *error)
{
	uint64_t value_count = (uint64_t)times.count * channel.width *
	                       (channel.interpolation == INTERPOLATION_CUBIC ? 3 : 1);
	if (times.count == 0 || times.width != 1 || values.count * values.width < value_count)
		return gltf_damaged(error, "an animation has too few values for its times");
	if (!(times.values[times.count - 1] <= ARMATURE_MAX_SECONDS))
		return error_set(error, "its animation is longer than %.0f seconds", ARMATURE_MAX_SECONDS);
	channel.key_count = times.count;
	channel.times = nodes->numbers.count;
	channel.values = channel.times + times.count;
	size_t total = channel.values + value_count;
	if (total > ARMATURE_MAX_ITEMS)
		return error_set(error, "its animation has more than %d numbers", ARMATURE_MAX_ITEMS);
	if (!ARRAY_RESERVE(nodes->numbers, total) || !ARRAY_APPEND(nodes->channels, channel))
		return error_no_memory(error);
	memcpy(nodes->numbers.items + channel.times, times.values, times.count * sizeof(float));
	memcpy(nodes->numbers.items + channel.values, values.values, value_count * sizeof(float));
	nodes->numbers.count = total;
	nodes->seconds = max_float(times.values[times.count - 1], nodes->seconds);

	/* The mesh is built at rest, where a part that grows from nothing would lose its faces. */
	for (int axis = 0; channel.path == CHANNEL_SCALE && axis < 3; axis++)
		if (nodes->nodes.items[channel.target].scale[axis] == 0)
			nodes->nodes.items[channel.target].scale[axis] = 1;
	return true;
}

static bool add_channel(struct gltf_nodes *nodes, struct gltf *gltf, const json_t *target,
                        const json_t *sampler, struct error *error)
{
	const char *method = text_in(sampler, "interpolation");
	struct armature_channel channel = {
		.interpolation = strcmp(method, "STEP") == 0          ? INTERPOLATION_STEP
	                     : strcmp(method, "CUBICSPLINE") == 0 ? INTERPOLATION_CUBIC
	                                                          : INTERPOLATION_LINEAR,
	};
	uint32_t node = index_of(json_object_get(target, "node"));
	if (node >= gltf_count(gltf, "nodes") ||
	    !find_target(&channel, &nodes->records[node], text_in(target, "path")))
		return true;
	struct elements times = {0}, values = {0};
	bool ok = gltf_read_accessor(gltf, json_object_get(sampler, "input"), &times, error) &&
	          gltf_read_accessor(gltf, json_object_get(sampler, "output"), &values, error) &&
	          add_keys(nodes, channel, times, values, error);
	free(times.values);
	free(values.values);
	return ok;
}

bool gltf_read_animation(struct gltf_nodes *nodes, struct gltf *gltf, struct error *error)
{
	const json_t *animation = choose_animation(gltf);
	const json_t *channels = json_object_get(animation, "channels");
	if (animation && nodes->nodes.count > ARMATURE_MAX_NODES) {
		task_warn(gltf->input->task, "it stands still, since it has more than %d nodes",
		          ARMATURE_MAX_NODES);
		return true;
	}
	for (size_t i = 0; i < json_array_size(channels); i++) {
		const json_t *channel = json_array_get(channels, i);
		const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
		                                       index_of(json_object_get(channel, "sampler")));
		if (!add_channel(nodes, gltf, json_object_get(channel, "target"), sampler, error))
			return false;
	}
	return true;
}
