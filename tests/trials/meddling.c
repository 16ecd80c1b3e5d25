/*
 * Linked into a program, this lets a trial meddle through the environment:
 *
 *   TRIAL_TRIED=D   the first request for memory, a thread or a descriptor that the folder D does
 *                   not list yet fails, says so, and is added to it
 *   TRIAL_HASTE=N   the show's clocks run N times as fast while nothing is loading, each of its
 *                   days is announced, and addresses are fetched more often
 *   TRIAL_TIMERS=N  so do the event loop's timers of a minute or more
 *   TRIAL_STALL=F   while the file F exists, a look at anything under `remote` hangs
 *
 * If the program crashes, its last line says where.
 */

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/fetch_timing.h"
#include "assets/stamp.h"
#include "base/random.h"
#include "daemon/loop.h"
#include "player/build.h"
#include "player/player.h"
#include "player/show_data.h"

/* A fetch takes real time, and several processes. */
#define HASTY_FETCH_REST_NS (400 * NS_PER_MS)
/* A machine that stalls must not leap over whole slides. */
#define LONGEST_HASTY_STEP_NS NS_PER_MS
#define DAY_NS (86400 * NS_PER_S)
#define MAX_CALLERS 64
/* The second round of a loop has the first to undo. Later rounds are like the second. */
#define TRIED_ROUNDS 2

extern const char __executable_start[], etext[];

static const char *tried_folder;
static int64_t haste;

__attribute__((constructor)) static void read_environment(void)
{
	const char *tried = getenv("TRIAL_TRIED"), *faster = getenv("TRIAL_HASTE");
	tried_folder = tried && *tried ? tried : NULL;
	haste = faster ? atol(faster) : 1;
}

/* As places in the program, which are the same in every run and in any thread. */
struct callers {
	int count;
	uint32_t offsets[MAX_CALLERS], hash;
};

static struct callers find_callers(void)
{
	void *addresses[MAX_CALLERS];
	struct callers callers = {0};
	int count = backtrace(addresses, MAX_CALLERS);
	for (int i = 0; i < count; i++) {
		uintptr_t offset = (uintptr_t)addresses[i] - (uintptr_t)__executable_start;
		if (offset < (uintptr_t)etext - (uintptr_t)__executable_start) {
			callers.offsets[callers.count++] = (uint32_t)offset;
			callers.hash = hash_pair(callers.hash, (uint32_t)offset);
		}
	}
	return callers;
}

/* For addr2line. */
static void announce(const char *event, const struct callers *callers)
{
	char places[MAX_CALLERS * 10 + 1] = "", *end = places;
	for (int i = 0; i < callers->count; i++)
		end += sprintf(end, " %" PRIx32, callers->offsets[i]);
	fprintf(stderr, "TRIAL: %s, called from%s\n", event, places);
}

static void announce_crash(int number)
{
	struct callers callers = find_callers();
	announce("a crash", &callers);
	raise(number);
}

__attribute__((constructor)) static void watch_for_crashes(void)
{
	/* The first backtrace loads a library, which a handler could not. */
	find_callers();
	static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
	const struct sigaction action = {.sa_handler = announce_crash, .sa_flags = SA_RESETHAND};
	for (size_t i = 0; i < LENGTH_OF(crashes); i++) {
		/* A sanitizer's own handler tells more. */
		struct sigaction held;
		if (sigaction(crashes[i], NULL, &held) == 0 && held.sa_handler == SIG_DFL)
			sigaction(crashes[i], &action, NULL);
	}
}

/* How many requests have come by the same calls before this one. */
static int count_round(uint32_t callers)
{
	static struct {
		uint32_t callers;
		int count;
	} seen[1 << 14];
	size_t i = callers % LENGTH_OF(seen);
	while (seen[i].count > 0 && seen[i].callers != callers)
		i = (i + 1) % LENGTH_OF(seen);
	seen[i].callers = callers;
	return seen[i].count++;
}

static bool add_to_tried(uint32_t callers)
{
	int round = count_round(callers);
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/%08" PRIx32 "-%d", tried_folder, callers, round);
	int fd = round < TRIED_ROUNDS ? open(path, O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
	return fd >= 0 && close(fd) == 0;
}

static bool is_doomed(void)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static atomic_bool has_failed;
	if (!tried_folder || has_failed)
		return false;
	int code = errno;
	struct callers callers = find_callers();
	pthread_mutex_lock(&lock);
	bool doomed = !has_failed && add_to_tried(callers.hash);
	if (doomed) {
		has_failed = true;
		announce("a request fails", &callers);
	}
	pthread_mutex_unlock(&lock);
	errno = doomed ? ENOMEM : code;
	return doomed;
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

static _Thread_local bool awaits_build;

__typeof__(build_has_ended) __real_build_has_ended, __wrap_build_has_ended;

bool __wrap_build_has_ended(const struct build *build)
{
	bool has_ended = __real_build_has_ended(build);
	awaits_build |= !has_ended;
	return has_ended;
}

__typeof__(show_data_update) __real_show_data_update, __wrap_show_data_update;

/* The show goes on with the old rows while new ones are read, and so may the clock. */
bool __wrap_show_data_update(struct show_data *data, struct data_clock clock)
{
	bool awaited = awaits_build, has_news = __real_show_data_update(data, clock);
	awaits_build = awaited || show_data_is_loading(data);
	return has_news;
}

/* All displays share it. If it ran on during a load, the slide would always be passed over. */
static struct {
	pthread_mutex_t lock;
	int64_t lead_ns, read_ns, held_until_ns;
	const struct player *holder;
} hasty = {PTHREAD_MUTEX_INITIALIZER};

static int64_t advance_lead_ns(int64_t now_ns)
{
	pthread_mutex_lock(&hasty.lock);
	int64_t step_ns = min_int64(now_ns - hasty.read_ns, LONGEST_HASTY_STEP_NS);
	int64_t lead_ns = hasty.lead_ns;
	if (step_ns > 0 && now_ns >= hasty.held_until_ns)
		lead_ns += step_ns * (haste - 1);
	if (lead_ns / DAY_NS > hasty.lead_ns / DAY_NS) {
		struct mallinfo2 heap = mallinfo2();
		fprintf(stderr, "TRIAL: day %d with %zu kB allocated\n", (int)(lead_ns / DAY_NS),
		        (heap.uordblks + heap.hblkhd) / 1024);
	}
	hasty.lead_ns = lead_ns;
	hasty.read_ns = max_int64(hasty.read_ns, now_ns);
	pthread_mutex_unlock(&hasty.lock);
	return lead_ns;
}

/* A hold runs out by itself, since a reload may take its display away. */
static void hold_clock(const struct player *player, bool holds)
{
	pthread_mutex_lock(&hasty.lock);
	if (holds || hasty.holder == player) {
		hasty.held_until_ns = holds ? monotonic_ns() + NS_PER_S / 4 : 0;
		hasty.holder = player;
	}
	pthread_mutex_unlock(&hasty.lock);
}

__typeof__(player_frame) __real_player_frame, __wrap_player_frame;

struct player_report __wrap_player_frame(struct player *player, const struct player_clock *clock,
                                         struct frame *frame)
{
	if (haste == 1)
		return __real_player_frame(player, clock, frame);
	int64_t lead_ns = advance_lead_ns(clock->now_ns);
	struct player_clock ahead = {clock->now_ns + lead_ns, clock->wall_ns + lead_ns,
	                             clock->wall_trusted};
	awaits_build = false;
	struct player_report report = __real_player_frame(player, &ahead, frame);
	hold_clock(player, awaits_build);
	if (awaits_build)
		report.next_ns = clock->now_ns + NS_PER_S / 20;
	else if (report.next_ns != TIME_NEVER)
		report.next_ns = clock->now_ns + (report.next_ns - ahead.now_ns) / haste;
	return report;
}

__typeof__(fetch_rest_ns) __real_fetch_rest_ns, __wrap_fetch_rest_ns;

int64_t __wrap_fetch_rest_ns(const struct fetch_history *history, int64_t refresh_ns,
                             bool obeys_expiry)
{
	return haste > 1 ? HASTY_FETCH_REST_NS
	                 : __real_fetch_rest_ns(history, refresh_ns, obeys_expiry);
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
