#include "base/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/time.h"

#define NO_MEMORY_INTERVAL_NS (600 * NS_PER_S)

static bool to_journal;

/* Children of a service inherit JOURNAL_STREAM, so it counts only if it names standard error. */
static void find_journal(void)
{
	const char *stream = getenv("JOURNAL_STREAM");
	struct stat status;
	if (!stream || fstat(STDERR_FILENO, &status) != 0)
		return;
	char identity[48];
	snprintf(identity, sizeof(identity), "%ju:%ju", (uintmax_t)status.st_dev,
	         (uintmax_t)status.st_ino);
	to_journal = strcmp(stream, identity) == 0;
}

bool log_goes_to_journal(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, find_journal);
	return to_journal;
}

void blank_control_characters(char *text)
{
	for (; *text; text++) {
		if ((unsigned char)*text < ' ' || *text == '\x7f')
			*text = ' ';
	}
}

void log_message(enum log_level level, const char *format, ...)
{
	char line[2048];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);

	blank_control_characters(line);
	if (log_goes_to_journal())
		fprintf(stderr, "<%d>%s\n", level, line);
	else
		fprintf(stderr, "vitrine: %s%s\n", level == LOG_LEVEL_WARNING ? "warning: " : "", line);
}

void log_no_memory(void)
{
	static _Atomic int64_t quiet_until_ns;
	if (monotonic_ns() < quiet_until_ns)
		return;
	quiet_until_ns = monotonic_ns() + NO_MEMORY_INTERVAL_NS;
	log_warning("out of memory; parts of the show are late or missing");
}
