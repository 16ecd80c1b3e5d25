#include "assets/assets.h"

#include <stdlib.h>

#include "assets/shared.h"
#include "assets/skipped.h"
#include "base/log.h"
#include "base/random.h"

#define THREAD_GRACE_NS (300 * NS_PER_MS)

struct assets *assets_create(const struct assets_options *options, struct error *error)
{
	struct assets *assets = allocate(1, sizeof(*assets), error);
	if (!assets)
		return NULL;
	assets->options = *options;
	pthread_mutex_init(&assets->lock, NULL);
	pthread_cond_init(&assets->changed, NULL);
	return assets;
}

void assets_cancel(struct assets *assets)
{
	assets->cancel.requested = true;
}

static void unlock_and_free_if_unused(struct assets *assets)
{
	bool unused = assets->destroyed && assets->thread_count == 0;
	pthread_mutex_unlock(&assets->lock);
	if (!unused)
		return;
	skipped_clear(assets);
	pthread_cond_destroy(&assets->changed);
	pthread_mutex_destroy(&assets->lock);
	free(assets);
}

void assets_destroy(struct assets *assets)
{
	if (!assets)
		return;
	int64_t deadline_ns = monotonic_ns() + THREAD_GRACE_NS;
	pthread_mutex_lock(&assets->lock);
	while (assets->thread_count > 0 && monotonic_ns() < deadline_ns)
		condition_wait_until(&assets->changed, &assets->lock, deadline_ns);
	assets->destroyed = true;
	unlock_and_free_if_unused(assets);
}

bool assets_start_thread(struct assets *assets, void *(*run)(void *), void *context,
                         struct error *error)
{
	if (!thread_start(NULL, run, context, error))
		return false;
	assets->thread_count++;
	return true;
}

void assets_end_thread(struct assets *assets)
{
	assets->thread_count--;
	pthread_cond_broadcast(&assets->changed);
	unlock_and_free_if_unused(assets);
}

void assets_notify(struct assets *assets)
{
	if (assets->options.wake)
		assets->options.wake(assets->options.context);
}

/* A slide is made anew for each turn, and gives the same warnings each time. */
void assets_log_warning(struct assets *assets, const char *warning)
{
	uint32_t hash = hash_text(warning);
	for (size_t i = 0; i < assets->logged_count && i < LOGGED_WARNINGS; i++) {
		if (assets->logged[i] == hash)
			return;
	}
	assets->logged[assets->logged_count++ % LOGGED_WARNINGS] = hash;
	if (assets->options.log)
		log_warning("%s", warning);
}
