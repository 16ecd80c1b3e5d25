#pragma once

#include "base/util.h"

/* The values are syslog's. */
enum log_level {
	LOG_LEVEL_ERROR = 3,
	LOG_LEVEL_WARNING = 4,
	LOG_LEVEL_INFO = 6,
};

/* Whether standard error is systemd's journal. */
bool log_goes_to_journal(void);

/* Turns them into spaces, so that a user's text cannot forge a line or drive a terminal. */
void blank_control_characters(char *text);

/* Writes one line to standard error, from any thread. Control characters become spaces. */
void log_message(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_error(...) log_message(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_message(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_message(LOG_LEVEL_INFO, __VA_ARGS__)

/* For a lack of memory that the caller works round. It may recur each frame, so is said seldom. */
void log_no_memory(void);
