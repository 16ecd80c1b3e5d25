#include "display/kms.h"

#include <errno.h>
#include <stdlib.h>

#include "display/kms_gamma.h"

static void destroy_buffers(struct kms_output *output)
{
	for (int i = 0; i < output->base.buffer_count; i++)
		kms_buffer_destroy(output->card->fd, &output->buffers[i], &output->base.buffers[i].target);
}

static int try_mode(struct kms_output *output, const struct mode *mode)
{
	output->base.mode = *mode;
	int code = 0;
	for (int i = 0; i < output->base.buffer_count && code == 0; i++)
		code = kms_buffer_create(output->card->fd, mode->size, &output->buffers[i],
		                         &output->base.buffers[i].target);
	if (code == 0)
		code = output->interface->try_mode(output);
	if (code != 0)
		destroy_buffers(output);
	return code;
}

static bool set_mode(struct kms_output *output, const struct panel *panel, bool may_shrink,
                     struct error *error)
{
	for (int i = 0; i < panel->mode_count; i++) {
		const struct mode *mode = &panel->modes[i];
		int code = try_mode(output, mode);
		if (code == 0)
			return true;
		if (i == 0)
			error_set_errno(error, code, "cannot set %dx%d", mode->size.width, mode->size.height);
		if (code != EINVAL && code != ERANGE && code != ENOSPC && !(code == ENOMEM && may_shrink))
			break;
	}
	return false;
}

/* Best is the one that feeds the connector already, then one that feeds no other. */
static int crtc_score(const struct kms_output *output, const drmModeRes *resources, uint32_t id)
{
	int score = 2;
	for (int i = 0; i < resources->count_connectors; i++) {
		if (kms_card_crtc_of(output->card, resources->connectors[i]) != id)
			continue;
		if (resources->connectors[i] == output->connector_id)
			return 3;
		score = 1;
	}
	return score;
}

static bool claim_crtc(struct kms_output *output, struct error *error)
{
	int fd = output->card->fd;
	drmModeRes *resources = drmModeGetResources(fd);
	drmModeConnector *connector = drmModeGetConnectorCurrent(fd, output->connector_id);
	uint32_t possible = connector ? drmModeConnectorGetPossibleCrtcs(fd, connector) : 0;
	int best = 0;
	uint32_t crtc_id = 0;
	for (int i = 0; resources && i < resources->count_crtcs; i++) {
		bool eligible = possible >> i & 1 && !kms_card_crtc_is_claimed(output->card, i);
		int score = eligible ? crtc_score(output, resources, resources->crtcs[i]) : 0;
		if (score > best) {
			best = score;
			crtc_id = resources->crtcs[i];
			output->crtc_index = i;
		}
	}
	drmModeFreeConnector(connector);
	drmModeFreeResources(resources);
	if (!crtc_id)
		return error_set(error, "the card has no CRTC left that can drive it");

	int slot_fd = kms_card_claim_crtc(output->card, output->crtc_index, crtc_id, error);
	if (slot_fd < 0)
		return false;
	output->crtc_id = crtc_id;
	output->base.event_fds[0] = fd;
	output->base.event_fds[1] = slot_fd;
	return true;
}

static int kms_commit(struct output *base, const struct commit *commit)
{
	struct kms_output *output = CONTAINER_OF(base, struct kms_output, base);
	output->card->changed = true;
	if (commit->kind == COMMIT_FLIP) {
		int code = output->interface->commit(output, commit);
		if (code == 0)
			kms_stack_note_committed(output, commit);
		return code;
	}

	pthread_mutex_lock(&output->card->modeset_lock);
	int code = output->interface->commit(output, commit);
	if (code == 0) {
		kms_stack_note_committed(output, commit);
		kms_stack_note_shown(output);
	}
	pthread_mutex_unlock(&output->card->modeset_lock);
	/* These wait for earlier flips, whose events must not be taken for the next one's. */
	kms_card_read_flip(output->card, output->crtc_index, &(struct flip){0});
	return code;
}

static bool kms_read_flip(struct output *base, struct flip *flip)
{
	struct kms_output *output = CONTAINER_OF(base, struct kms_output, base);
	if (!kms_card_read_flip(output->card, output->crtc_index, flip))
		return false;
	kms_stack_note_shown(output);
	return true;
}

static int kms_try_planes(struct output *base, const struct commit *commit)
{
	struct kms_output *output = CONTAINER_OF(base, struct kms_output, base);
	return output->card->atomic ? kms_stack_try(output, commit) : ENOTSUP;
}

static void kms_close(struct output *base)
{
	struct kms_output *output = CONTAINER_OF(base, struct kms_output, base);
	destroy_buffers(output);
	kms_stack_finish(output);
	kms_gamma_finish(output);
	kms_plane_release(output->card, &output->primary);
	pthread_mutex_lock(&output->card->modeset_lock);
	if (output->crtc_id)
		kms_card_release_crtc(output->card, output->crtc_index);
	pthread_mutex_unlock(&output->card->modeset_lock);
	kms_card_unref(output->card);
	free(output);
}

struct output *kms_open(const struct panel *panel, bool may_shrink, struct error *error)
{
	static const struct output_backend backend = {kms_commit, kms_read_flip, kms_close,
	                                              kms_try_planes};
	struct kms_output *output = allocate(1, sizeof(*output), error);
	if (!output)
		return NULL;
	output->card = kms_card_ref(panel->card);
	output->interface = output->card->atomic ? &kms_atomic : &kms_legacy;
	output->connector_id = panel->identity.connector_id;
	output->base = (struct output){
		.backend = &backend,
		.method = output->interface->name,
		.buffer_count = LENGTH_OF(output->buffers),
	};
	pthread_mutex_lock(&output->card->modeset_lock);
	bool opened = claim_crtc(output, error) && set_mode(output, panel, may_shrink, error);
	pthread_mutex_unlock(&output->card->modeset_lock);
	if (!opened) {
		kms_close(&output->base);
		return NULL;
	}
	kms_gamma_init(output);
	return &output->base;
}
