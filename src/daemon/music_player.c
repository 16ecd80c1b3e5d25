#include "daemon/music_player.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/collection.h"
#include "assets/music_decoder.h"
#include "base/jobs.h"
#include "base/log.h"
#include "timeline/shuffle.h"

#define FEED_NS NS_PER_S
#define SHORT_REST_NS (100 * NS_PER_MS)
/* After every track has failed. */
#define RETRY_NS (5 * NS_PER_S)
#define MAX_QUEUED 32

struct order {
	struct show *show; /* with a reference; NULL for silence */
	const struct music_config *config;
	struct sound_route route;
};

struct queued_track {
	const struct listing *listing; /* with a reference */
	const struct media_item *item;
	int64_t start; /* as a music_info counts */
};

struct music_player {
	struct job job;
	const struct mailbox *mailbox;
	struct cancel cancel;

	pthread_mutex_t lock;
	struct order posted;
	struct music_status published;

	/* The job's own. */
	struct order order; /* of the tracks that are queued */
	struct collection *collection;
	struct music_decoder decoder;
	struct music_info info;
	bool fades; /* out; nothing more is queued until that is over */
	struct error trouble;

	struct queued_track queue[MAX_QUEUED]; /* the first is being heard */
	int queue_length;
	struct queued_track last; /* that was chosen, or last heard before a silence */
	uint32_t round, seed;
	size_t step, failures;
};

static void set_order(struct order *order, struct order from)
{
	if (from.show)
		show_ref(from.show);
	show_unref(order->show);
	*order = from;
}

static void set_track(struct queued_track *track, struct queued_track from)
{
	listing_ref(from.listing);
	listing_unref(track->listing);
	*track = from;
}

static void dequeue(struct music_player *player)
{
	listing_unref(player->queue[0].listing);
	memmove(player->queue, player->queue + 1,
	        (size_t)--player->queue_length * sizeof(*player->queue));
	player->queue[player->queue_length] = (struct queued_track){0};
}

/* The tracks that were queued and never heard come again. */
static void forget_queue(struct music_player *player)
{
	if (player->queue_length > 0)
		set_track(&player->last, player->queue[0]);
	while (player->queue_length > 0)
		dequeue(player);
}

static bool has_same_source(const struct order *a, const struct order *b)
{
	return a->config && b->config && strcmp(a->config->path, b->config->path) == 0 &&
	       a->show->confined == b->show->confined;
}

static void note_trouble(struct music_player *player, const char *trouble)
{
	if (*trouble && strcmp(trouble, player->trouble.message) != 0)
		log_warning("there is no music: %s", trouble);
	error_set(&player->trouble, "%s", trouble);
}

static void note_loader_gone(struct music_player *player)
{
	while (player->queue_length > 0)
		dequeue(player);
	player->info = (struct music_info){.wants_track = true};
	player->fades = false;
}

static void feed(struct music_player *player)
{
	const struct music_config *config = player->order.config;
	struct music_parameters parameters = {player->order.route, !player->fades,
	                                      config->volume_percent, config->duck_percent};
	struct error error;
	if (!music_decoder_feed(&player->decoder, &parameters, &player->info, &error)) {
		note_loader_gone(player);
		return;
	}
	note_trouble(player, player->info.trouble);
	while (player->queue_length > 1 && player->queue[1].start <= player->info.played)
		dequeue(player);
}

static const struct media_item *choose_track(struct music_player *player,
                                             const struct listing *listing)
{
	if (player->order.config->order != PLAYLIST_SHUFFLE) {
		size_t index = player->last.item ? listing_index_after(listing, player->last.item) : 0;
		return &listing->items[index % listing->count];
	}
	if (player->step >= listing->count) {
		player->step = 0;
		player->round++;
	}
	return &listing->items[shuffled(player->step++, listing->count, player->round, player->seed)];
}

/* Returns how long to rest before another is tried. */
static int64_t open_next_track(struct music_player *player, const struct listing *listing)
{
	set_track(&player->last,
	          (struct queued_track){listing, choose_track(player, listing), player->info.queued});
	struct error error;
	if (music_decoder_open(&player->decoder, player->last.item->path, player->order.show->root,
	                       &error)) {
		set_track(&player->queue[player->queue_length++], player->last);
		player->failures = 0;
		feed(player);
		return music_decoder_is_sounding(&player->decoder) ? 0 : FEED_NS;
	}
	if (!music_decoder_is_sounding(&player->decoder))
		note_loader_gone(player);
	/* Any stretch of a shuffle that is twice as long as a round holds every track. */
	if (++player->failures < 2 * listing->count)
		return 0;
	player->failures = 0;
	player->trouble = error;
	return RETRY_NS;
}

/* Within a minute, whatever positions the loader has claimed. */
static int64_t ns_until(const struct music_player *player, int64_t position)
{
	int64_t samples = max_int64(position - player->info.played, 0);
	return min_int64(samples, INT64_C(60) * SOUND_RATE) * NS_PER_S / SOUND_RATE;
}

/* Not while videos are heard through it. Returns whether the loader has gone. */
static bool stop_when_idle(struct music_player *player)
{
	if (player->info.played < player->info.queued || player->info.serves_videos)
		return false;
	music_decoder_stop(&player->decoder);
	note_loader_gone(player);
	return true;
}

/* These return how long to rest. */
static int64_t queue_more(struct music_player *player)
{
	const struct listing *listing = collection_listing(player->collection);
	int64_t rest_ns = listing ? FEED_NS : SHORT_REST_NS;
	if (listing && listing->count > 0)
		rest_ns = open_next_track(player, listing);
	else if (listing)
		error_set(&player->trouble, "%s", listing->problem);
	listing_unref(listing);
	if (rest_ns > 0)
		stop_when_idle(player);
	return rest_ns;
}

static int64_t play(struct music_player *player)
{
	if (music_decoder_is_sounding(&player->decoder))
		feed(player);
	if (player->info.wants_track && player->queue_length < MAX_QUEUED)
		return queue_more(player);
	int64_t rest_ns = min_int64(FEED_NS, ns_until(player, player->info.queued) / 2);
	if (player->queue_length > 1)
		rest_ns = min_int64(rest_ns, ns_until(player, player->queue[1].start));
	return *player->info.trouble ? FEED_NS : max_int64(rest_ns, SHORT_REST_NS);
}

static bool change_source(struct music_player *player, struct order order)
{
	collection_close(player->collection);
	set_track(&player->last, (struct queued_track){0});
	player->step = player->failures = 0;
	player->seed = (uint32_t)(realtime_ns() / NS_PER_MS);
	*player->trouble.message = '\0';
	struct collection_request request = {order.config->path, order.show->root, .is_music = true};
	player->collection = collection_open(player->decoder.index, &request, &player->trouble);
	return player->collection;
}

static int64_t follow(struct music_player *player, struct order order)
{
	bool goes_on = player->collection && has_same_source(&order, &player->order);
	if (music_decoder_is_sounding(&player->decoder) && (!goes_on || player->fades)) {
		player->fades = true;
		forget_queue(player);
		feed(player);
		if (player->info.played < player->info.queued)
			return SHORT_REST_NS;
	}
	if (!order.config)
		return stop_when_idle(player) ? TIME_NEVER : FEED_NS;
	player->fades = false;
	if (!goes_on && !change_source(player, order))
		return RETRY_NS;
	set_order(&player->order, order);
	return play(player);
}

static void publish(struct music_player *player, const struct music_config *config)
{
	struct music_status status = {0};
	if (config) {
		snprintf(status.name, sizeof(status.name), "%s", config->heading.name);
		snprintf(status.file, sizeof(status.file), "%s",
		         player->queue_length > 0 ? player->queue[0].item->path : "");
		error_set(&status.trouble, "%s", player->trouble.message);
	}
	pthread_mutex_lock(&player->lock);
	bool is_news = memcmp(&status, &player->published, sizeof(status)) != 0;
	player->published = status;
	pthread_mutex_unlock(&player->lock);
	if (is_news)
		mailbox_post(player->mailbox);
}

static void run(struct job *job)
{
	struct music_player *player = CONTAINER_OF(job, struct music_player, job);
	struct order order = {0};
	pthread_mutex_lock(&player->lock);
	set_order(&order, player->posted);
	pthread_mutex_unlock(&player->lock);

	int64_t rest_ns = follow(player, order);
	publish(player, order.config);
	show_unref(order.show);
	if (rest_ns != TIME_NEVER)
		job_submit_at(job, monotonic_ns() + rest_ns);
}

struct music_player *music_player_create(struct media_index *index, const struct mailbox *mailbox,
                                         struct error *error)
{
	struct music_player *player = allocate(1, sizeof(*player), error);
	if (!player)
		return NULL;
	player->job = (struct job){JOB_STREAM, run};
	player->mailbox = mailbox;
	pthread_mutex_init(&player->lock, NULL);
	music_decoder_init(&player->decoder, index, &player->cancel);
	note_loader_gone(player);
	return player;
}

void music_player_destroy(struct music_player *player)
{
	if (!player)
		return;
	player->cancel.requested = true;
	job_stop(&player->job);
	music_decoder_stop(&player->decoder);
	forget_queue(player);
	listing_unref(player->last.listing);
	collection_close(player->collection);
	show_unref(player->order.show);
	show_unref(player->posted.show);
	pthread_mutex_destroy(&player->lock);
	free(player);
}

void music_player_play(struct music_player *player, struct show *show,
                       const struct music_config *config, const struct sound_route *route)
{
	pthread_mutex_lock(&player->lock);
	bool is_news = config != player->posted.config ||
	               (config && memcmp(route, &player->posted.route, sizeof(*route)) != 0);
	set_order(&player->posted, (struct order){config ? show : NULL, config, *route});
	pthread_mutex_unlock(&player->lock);
	if (is_news)
		job_submit(&player->job);
}

void music_player_get_status(struct music_player *player, struct music_status *status)
{
	pthread_mutex_lock(&player->lock);
	*status = player->published;
	pthread_mutex_unlock(&player->lock);
}
