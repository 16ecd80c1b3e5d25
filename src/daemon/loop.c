#include "daemon/loop.h"

#include "base/time.h"

#define TIMER_ACCURACY_US 10000

bool loop_check(int result, struct error *error)
{
	return result >= 0 || error_set_errno(error, -result, "event loop");
}

bool loop_add_timer(sd_event *loop, sd_event_source **timer, sd_event_time_handler_t handler,
                    void *context, struct error *error)
{
	return loop_check(sd_event_add_time(loop, timer, CLOCK_MONOTONIC, UINT64_MAX, TIMER_ACCURACY_US,
	                                    handler, context),
	                  error);
}

void loop_arm_timer(sd_event_source *timer, int64_t delay_ns)
{
	sd_event_source_set_time(timer, (uint64_t)(monotonic_ns() + delay_ns) / 1000);
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}
