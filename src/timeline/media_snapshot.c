#include "timeline/media_snapshot.h"

static enum availability worse(enum availability a, enum availability b)
{
	return a < b ? a : b;
}

const struct data_config *media_missing_rows(const struct media_snapshot *media,
                                             const struct data_list *requirements)
{
	for (size_t i = 0; i < requirements->count; i++) {
		if (!media->data[requirements->items[i]->index].has_rows)
			return requirements->items[i];
	}
	return NULL;
}

size_t media_item_count(const struct media_snapshot *media, const struct slide *slide)
{
	const struct listing *listing = media_of(media, slide)->listing;
	return listing ? listing->count : !slide->items.path;
}

static enum availability own_availability(const struct media_snapshot *media,
                                          const struct slide *slide)
{
	const struct slide_media *own = media_of(media, slide);
	if (media_missing_rows(media, &slide->requirements))
		return MEDIA_BROKEN;
	if ((slide->items.path || slide->each) && !own->answered)
		return MEDIA_PENDING;
	size_t good = media_item_count(media, slide) - (own->listing ? own->listing->broken_count : 0);
	if (own->broken || good == 0)
		return MEDIA_BROKEN;
	return own->slow || (good == 1 && own->late_item) ? MEDIA_SLOW : MEDIA_READY;
}

static enum availability best_of_layers(const struct media_snapshot *media,
                                        const struct layer_list *layers)
{
	enum availability best = MEDIA_BROKEN;
	for (size_t i = 0; i < layers->count; i++) {
		if (media_missing_rows(media, &layers->items[i]->content.requirements))
			continue;
		const struct playlist_list *playlists = &layers->items[i]->playlists;
		for (size_t j = 0; j < playlists->count; j++) {
			if (media_missing_rows(media, &playlists->items[j]->requirements))
				continue;
			const struct slide_list *slides = &playlists->items[j]->slides;
			for (size_t k = 0; k < slides->count && best < MEDIA_READY; k++) {
				enum availability each = media_availability(media, slides->items[k]);
				best = each > best ? each : best;
			}
		}
	}
	return best;
}

enum availability media_availability(const struct media_snapshot *media, const struct slide *slide)
{
	if (slide_needed_layers(slide) == 0)
		return own_availability(media, slide);
	struct slide_media *own = &media->slides[slide->index];
	if (own->judged_version != media->version) {
		own->layers = best_of_layers(media, &slide->zone_layers);
		own->judged_version = media->version;
	}
	return worse(own_availability(media, slide), own->layers);
}

enum availability media_item_availability(const struct media_snapshot *media,
                                          const struct slide *slide, const struct media_item *item)
{
	const struct slide_media *own = media_of(media, slide);
	enum availability availability = media_availability(media, slide);
	if (!own->listing)
		return availability;
	const struct media_item *listed = item ? listing_find(own->listing, item) : NULL;
	if (!listed || listed->broken)
		return MEDIA_BROKEN;
	return media_items_equal(listed, own->late_item) ? worse(availability, MEDIA_SLOW)
	                                                 : availability;
}

bool media_has_clips(const struct media_snapshot *media, const struct slide *slide)
{
	const struct listing *listing = media_of(media, slide)->listing;
	return listing && listing->has_lengths && slide_plays_clips_whole(slide);
}

static int64_t longest_pages_ns(const struct media_snapshot *media, const struct slide *slide);

/* When the last of the tables ends that begin while the playlist is on for `duration_ns` anyway. */
static int64_t end_of_pages_ns(const struct media_snapshot *media, const struct playlist *playlist,
                               int64_t duration_ns)
{
	int64_t start_ns = 0, end_ns = 0;
	for (size_t i = 0; i < playlist->slides.count && start_ns < max_int64(duration_ns, end_ns);
	     i++) {
		const struct slide *slide = playlist->slides.items[i];
		if (media_missing_rows(media, &slide->requirements))
			continue;
		int64_t pages_ns = longest_pages_ns(media, slide);
		if (pages_ns > 0)
			end_ns = max_int64(end_ns, start_ns + pages_ns);
		/* In a shuffled playlist, any slide may be the first. */
		if (playlist->order != PLAYLIST_SHUFFLE)
			start_ns += media_total_ns(media, slide);
	}
	return end_ns;
}

/* Of its own table, and of those in the layers and zones that may go away with it. */
static int64_t longest_pages_ns(const struct media_snapshot *media, const struct slide *slide)
{
	struct slide_media *own = &media->slides[slide->index];
	if (own->measured_version == media->version)
		return own->longest_pages_ns;
	const struct layer_list *layers = slide->in_zone ? &slide->zone_layers : &slide->layers;
	int64_t longest_ns = own->pages_ns;
	for (size_t i = 0; i < layers->count; i++) {
		const struct layer *layer = layers->items[i];
		if ((!slide->in_zone && layer->never_leaves) ||
		    media_missing_rows(media, &layer->content.requirements))
			continue;
		for (size_t k = 0; k < layer->playlists.count; k++) {
			const struct playlist *playlist = layer->playlists.items[k];
			int64_t duration_ns = max_int64(slide->duration_ns, longest_ns);
			if (!media_missing_rows(media, &playlist->requirements))
				longest_ns = max_int64(longest_ns, end_of_pages_ns(media, playlist, duration_ns));
		}
	}
	own->measured_version = media->version;
	return own->longest_pages_ns = min_int64(longest_ns, SHOW_MAX_DURATION_S * NS_PER_S);
}

int64_t media_duration_ns(const struct media_snapshot *media, const struct slide *slide,
                          const struct media_item *item)
{
	if (!item || item->length_ns == 0 || !slide_plays_clips_whole(slide))
		return max_int64(slide->duration_ns, longest_pages_ns(media, slide));
	return max_int64(min_int64(item->length_ns, SHOW_MAX_DURATION_S * NS_PER_S),
	                 (int64_t)(SHOW_MIN_DURATION_S * NS_PER_S));
}

int64_t media_total_ns(const struct media_snapshot *media, const struct slide *slide)
{
	if (!media_has_clips(media, slide))
		return max_int64((int64_t)media_item_count(media, slide), 1) *
		       media_duration_ns(media, slide, NULL);
	const struct listing *listing = media_of(media, slide)->listing;
	int64_t total_ns = 0;
	for (size_t i = 0; i < listing->count; i++)
		total_ns += media_duration_ns(media, slide, &listing->items[i]);
	return total_ns;
}
