/*
 * Linked into vitrine, this lets a trial meddle through the environment:
 *
 *   TRIAL_FAIL=N    the Nth request for memory, a thread or a descriptor fails, and says so
 *   TRIAL_HASTE=N   the show's clocks run N times as fast
 *   TRIAL_TIMERS=N  so do the event loop's timers of a minute or more
 *   TRIAL_STALL=F   while the file F exists, a look at anything under `remote` hangs
 */

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/stamp.h"
#include "daemon/loop.h"
#include "player/player.h"

static long doomed_request;
static _Thread_local bool spared;
static int64_t haste, origin_ns;

__attribute__((constructor)) static void read_environment(void)
{
	const char *fail = getenv("TRIAL_FAIL"), *faster = getenv("TRIAL_HASTE");
	doomed_request = fail ? atol(fail) : 0;
	haste = faster ? atol(faster) : 1;
	origin_ns = monotonic_ns();
}

static bool is_doomed(void)
{
	static atomic_long requests;
	if (spared || ++requests != doomed_request)
		return false;
	fputs("TRIAL: this one fails\n", stderr);
	errno = ENOMEM;
	return true;
}

#define FALLIBLE(type, name, failure, parameters, arguments)      \
	type __real_##name parameters;                                \
	type __wrap_##name parameters;                                \
	type __wrap_##name parameters                                 \
	{                                                             \
		return is_doomed() ? (failure) : __real_##name arguments; \
	}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* clang-format off */
FALLIBLE(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
FALLIBLE(void *, calloc, NULL, (size_t count, size_t size), (count, size))
FALLIBLE(void *, malloc, NULL, (size_t size), (size))
FALLIBLE(void *, realloc, NULL, (void *old, size_t size), (old, size))
FALLIBLE(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
FALLIBLE(char *, strdup, NULL, (const char *text), (text))
FALLIBLE(char *, strndup, NULL, (const char *text, size_t length), (text, length))
FALLIBLE(int, eventfd, -1, (unsigned value, int flags), (value, flags))
FALLIBLE(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
FALLIBLE(int, socketpair, -1, (int domain, int type, int protocol, int fds[2]),
         (domain, type, protocol, fds))
FALLIBLE(void *, mmap64, MAP_FAILED,
         (void *address, size_t size, int protection, int flags, int fd, off_t offset),
         (address, size, protection, flags, fd, offset))
FALLIBLE(int, pthread_create, EAGAIN,
         (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *context),
         (thread, attributes, run, context))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

int __wrap_asprintf(char **text, const char *format, ...) PRINTF_LIKE(2, 3);
int __wrap_asprintf(char **text, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	int length = is_doomed() ? -1 : vasprintf(text, format, arguments);
	va_end(arguments);
	return length;
}

__typeof__(show_builtin) __real_show_builtin, __wrap_show_builtin;

/* Its hundreds of requests would repeat what the reading of the trial's own show has tried. */
struct show *__wrap_show_builtin(struct error *error)
{
	if (is_doomed()) {
		error_no_memory(error);
		return NULL;
	}
	spared = true;
	struct show *show = __real_show_builtin(error);
	spared = false;
	return show;
}

__typeof__(player_frame) __real_player_frame, __wrap_player_frame;

struct player_report __wrap_player_frame(struct player *player, const struct player_clock *clock,
                                         struct frame *frame)
{
	int64_t lead_ns = (clock->now_ns - origin_ns) * (haste - 1);
	struct player_clock hasty = {clock->now_ns + lead_ns, clock->wall_ns + lead_ns,
	                             clock->wall_trusted};
	struct player_report report = __real_player_frame(player, &hasty, frame);
	if (report.next_ns != TIME_NEVER)
		report.next_ns = clock->now_ns + (report.next_ns - hasty.now_ns) / haste;
	return report;
}

__typeof__(loop_arm_timer) __real_loop_arm_timer, __wrap_loop_arm_timer;

void __wrap_loop_arm_timer(sd_event_source *timer, int64_t delay_ns)
{
	const char *faster = getenv("TRIAL_TIMERS");
	__real_loop_arm_timer(timer,
	                      faster && delay_ns >= 60 * NS_PER_S ? delay_ns / atol(faster) : delay_ns);
}

__typeof__(stamp_of) __real_stamp_of, __wrap_stamp_of;

struct stamp __wrap_stamp_of(const char *path)
{
	const char *stall = getenv("TRIAL_STALL");
	while (stall && strstr(path, "/remote") && access(stall, F_OK) == 0)
		usleep(20000);
	return __real_stamp_of(path);
}
