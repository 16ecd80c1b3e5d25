#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"

/* Turns the result of an sd-event call into an error. */
bool loop_check(int result, struct error *error);

/* A timer on the monotonic clock, which fires once each time that it is armed. */
bool loop_add_timer(sd_event *loop, sd_event_source **timer, sd_event_time_handler_t handler,
                    void *context, struct error *error);
void loop_arm_timer(sd_event_source *timer, int64_t delay_ns);
