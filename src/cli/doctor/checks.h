#pragma once

#include "cli/doctor/report.h"
#include "daemon/control.h"
#include "show/show.h"

/* Each adds its findings to the report. None disturbs a daemon that is playing. */

/* These read /proc, /sys, /run and /etc below `root`, which is empty but for tests. */
void check_board(struct report *report, const char *root);
void check_system(struct report *report, const char *root);
void check_memory(struct report *report, const char *root);
void check_temperature(struct report *report, const char *root);
void check_power(struct report *report, const char *root);
void check_input(struct report *report, const char *root);

/* `status` is the daemon's, or NULL if that does not answer. `show` may be NULL too. */
void check_clock(struct report *report, const char *root, const json_t *status);
void check_displays(struct report *report, const json_t *status, const struct show *show);
void check_cec(struct report *report, const json_t *status, const struct show *show);
void check_decoders(struct report *report);
void check_sound(struct report *report, const json_t *status, const struct show *show);
void check_addresses(struct report *report, const json_t *status, const struct show *show);
void check_confinement(struct report *report);
void check_permissions(struct report *report, const struct show *show);

/* These return what the other checks need, or NULL. `socket` is NULL for the usual ones. */
json_t *check_service(struct report *report, const char *socket);
struct show *check_configuration(struct report *report, const char *path);
