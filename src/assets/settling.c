#include "assets/settling.h"

#include "media/address.h"
#include "media/path.h"

/* Changes that come further apart than this have nothing to do with each other. */
#define CALM_NS (3 * SETTLE_NS)

/*
 * A rename brings a whole file. A copy makes one grow, or fills one of its final size, which only
 * a picture's decoder can tell from a rewrite.
 */
static bool looks_whole(const char *path, const struct stamp *before, const struct stamp *now)
{
	return !before->error &&
	       (now->inode != before->inode || (now->size <= before->size && !path_names_video(path)));
}

bool history_add(struct file_history *history, const char *path, const struct stamp *stamp,
                 int64_t seen_ns)
{
	/* A long scan may report what a later look has overtaken. */
	if (seen_ns < history->seen_ns)
		return false;
	bool is_first = history->seen_ns == 0;
	history->seen_ns = seen_ns;
	if (stamp_equal(&history->stamp, stamp))
		return false;

	int64_t changed_ns = monotonic_ns();
	/* Copying tools set the time of modification back, but none can set that of the last change. */
	if (is_first)
		changed_ns -= max_int64(realtime_ns() - max_int64(stamp->changed_ns, 0), 0);
	if (is_first || changed_ns - history->steady_since_ns > CALM_NS)
		history->restless_since_ns = changed_ns;
	history->steady_since_ns = changed_ns;
	history->looks_whole = !is_first && looks_whole(path, &history->stamp, stamp);
	history->is_address = path_is_address(path);
	history->stamp = *stamp;
	return true;
}

int64_t history_settles_ns(const struct file_history *history, bool brief)
{
	if (history->is_address)
		return 0;
	/* `fetch-prices >file` empties the file at once, and fills it when the answer comes. */
	if (history->stamp.size == 0)
		return history->steady_since_ns + SETTLE_NS;
	return min_int64(history->steady_since_ns + (brief ? BRIEF_SETTLE_NS : SETTLE_NS),
	                 brief || history->looks_whole ? history->restless_since_ns + SETTLE_NS
	                                               : TIME_NEVER);
}

bool stamp_is_recent(const struct stamp *stamp)
{
	int64_t now_ns = realtime_ns();
	return stamp->changed_ns > now_ns - SETTLE_NS && stamp->changed_ns < now_ns + SETTLE_NS;
}
