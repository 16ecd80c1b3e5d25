#include "assets/fetch_timing.h"

#include "base/random.h"

#define MINUTE_NS (60 * NS_PER_S)
#define HOUR_NS (60 * MINUTE_NS)

#define FIRST_RETRY_NS (2 * NS_PER_S)
#define MAX_DOUBLINGS 12
#define MAX_WAIT_S (6 * INT64_C(3600))

/* MET Norway also asks that clients do not all come at the same moment. */
#define EXPIRY_MIN_REST_NS (10 * MINUTE_NS)
#define EXPIRY_SPREAD_S 120

#define BORROWED_SAVES 3
#define LINK_SAVE_NS (10 * MINUTE_NS)
#define BORROWED_LINK_SAVES 50

static int64_t back_off_ns(const struct fetch_history *history, int64_t first_ns, int64_t most_ns)
{
	return min_int64(first_ns << min_int(history->failures - 1, MAX_DOUBLINGS), most_ns);
}

static int64_t own_rest_ns(const struct fetch_history *history, int64_t refresh_ns,
                           bool obeys_expiry)
{
	if (history->failures == 0)
		return obeys_expiry ? max_int64(refresh_ns, EXPIRY_MIN_REST_NS) : refresh_ns;
	/* A network that comes up after the daemon should be noticed soon. */
	int64_t most_ns = history->unreachable ? MINUTE_NS : 10 * MINUTE_NS;
	if (obeys_expiry && !history->unreachable)
		return back_off_ns(history, EXPIRY_MIN_REST_NS, HOUR_NS);
	return back_off_ns(history, FIRST_RETRY_NS,
	                   min_int64(max_int64(4 * refresh_ns, 30 * NS_PER_S), most_ns));
}

int64_t fetch_rest_ns(const struct fetch_history *history, int64_t refresh_ns, bool obeys_expiry)
{
	int64_t rest_ns = own_rest_ns(history, refresh_ns, obeys_expiry);
	if (obeys_expiry || history->failures > 0)
		rest_ns =
			max_int64(rest_ns, max_int64(min_int64(history->wait_s, MAX_WAIT_S), 0) * NS_PER_S);
	if (obeys_expiry && !history->unreachable)
		rest_ns += (1 + hash32(history->chance) % EXPIRY_SPREAD_S) * NS_PER_S;
	return rest_ns;
}

int64_t save_due_ns(const struct save_history *history, bool is_lasting)
{
	return history->paid_until_ns - (is_lasting ? BORROWED_SAVES * HOUR_NS : 0);
}

void save_history_add(struct save_history *history, int64_t now_ns)
{
	history->paid_until_ns = max_int64(history->paid_until_ns, now_ns) + HOUR_NS;
}

int64_t link_save_due_ns(const struct save_history *history)
{
	return history->paid_until_ns - BORROWED_LINK_SAVES * LINK_SAVE_NS;
}

void link_save_history_add(struct save_history *history, int64_t now_ns)
{
	history->paid_until_ns = max_int64(history->paid_until_ns, now_ns) + LINK_SAVE_NS;
}
