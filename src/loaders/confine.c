#include "loaders/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "loaders/device_broker.h"
#include "media/budget.h"

#ifdef __has_feature
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

#define NICENESS 5
/* One filter for all threads, which can pass calls to another process. */
#define SECCOMP_API_LEVEL 6

#if SANITIZED
/* A loader's threads are its libraries', whose locks the sanitizer cannot see. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void)
{
	return "report_bugs=0";
}
#endif

/* A loader gives way to the show: for the processor, and when memory runs out. */
void confine_resources(void)
{
	setpriority(PRIO_PROCESS, 0, max_int(getpriority(PRIO_PROCESS, 0), NICENESS));
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	FILE *score = fopen("/proc/self/oom_score_adj", "we");
	if (score) {
		fputs("1000", score);
		fclose(score);
	}
	/* A sanitizer's shadow memory would count as data, and its reports must be seen. */
	if (SANITIZED)
		return;

	/* A loader reserves what it expects to need. This stops one that is far out. */
	rlim_t bytes = budget_limit(BUDGET_MEDIA);
	setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
	/* Libraries chatter about every odd file. What matters goes in the reply. */
	dup2(STDOUT_FILENO, STDERR_FILENO);
}

/* It remembers any failure, which is checked once. */
struct filter {
	scmp_filter_ctx rules;
	int failure;
};

/* A call that this machine does not have needs no rule. */
static void add_rule(struct filter *filter, uint32_t action, const char *name, unsigned count,
                     const struct scmp_arg_cmp *conditions)
{
	int call = seccomp_syscall_resolve_name(name);
	if (call != __NR_SCMP_ERROR && !filter->failure)
		filter->failure = seccomp_rule_add_array(filter->rules, action, call, count, conditions);
}

static void allow(struct filter *filter, const char *const *names)
{
	for (; *names; names++)
		add_rule(filter, SCMP_ACT_ALLOW, *names, 0, NULL);
}

static void allow_if(struct filter *filter, const char *name, struct scmp_arg_cmp condition)
{
	add_rule(filter, SCMP_ACT_ALLOW, name, 1, &condition);
}

static struct scmp_arg_cmp bits_are(unsigned argument, uint32_t mask, uint32_t value)
{
	return SCMP_CMP32(argument, SCMP_CMP_MASKED_EQ, mask, value);
}

/* The kernel ignores the upper half of an int's register. */
static struct scmp_arg_cmp int_is(unsigned argument, uint32_t value)
{
	return bits_are(argument, UINT32_MAX, value);
}

static void allow_computing(struct filter *filter)
{
	/* clang-format off */
	allow(filter, (const char *const[]){
		/* Memory. */
		"brk", "mmap", "mmap2", "munmap", "mremap", "mprotect", "madvise", "mincore", "msync",
		"memfd_create", "membarrier", "cacheflush",
		/* Its own threads and signals. */
		"futex", "futex_time64", "set_robust_list", "set_tid_address", "set_tls", "rseq",
		"sched_yield", "exit", "exit_group", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn",
		"sigreturn", "sigaltstack", "restart_syscall",
		/* Time. */
		"clock_gettime", "clock_gettime64", "clock_getres", "clock_getres_time64", "gettimeofday",
		"time", "times", "nanosleep", "clock_nanosleep", "clock_nanosleep_time64", "alarm",
		"setitimer",
		/* Questions. */
		"getpid", "getppid", "gettid", "getuid", "getuid32", "geteuid", "geteuid32", "getgid",
		"getgid32", "getegid", "getegid32", "getresuid", "getresuid32", "getresgid", "getresgid32",
		"getrlimit", "ugetrlimit", "getrusage", "getpriority", "sched_getaffinity", "getcpu",
		"sched_getparam", "sched_getscheduler", "sched_get_priority_min", "sched_get_priority_max",
		"sysinfo", "uname", "getrandom", "umask", NULL,
	});
	/* clang-format on */

	/* The flags of clone3 are out of a filter's sight. Without it, libc uses clone. */
	allow_if(filter, "clone", bits_are(0, CLONE_THREAD, CLONE_THREAD));
	allow_if(filter, "tgkill", int_is(0, (uint32_t)getpid()));
	allow_if(filter, "prctl", int_is(0, PR_SET_NAME));
	allow_if(filter, "prctl", int_is(0, PR_GET_NAME));
	const struct scmp_arg_cmp reads_own_limit[] = {int_is(0, 0), SCMP_A2(SCMP_CMP_EQ, 0)};
	add_rule(filter, SCMP_ACT_ALLOW, "prlimit64", LENGTH_OF(reads_own_limit), reads_own_limit);
}

static void allow_descriptors(struct filter *filter)
{
	/* clang-format off */
	allow(filter, (const char *const[]){
		"read", "readv", "pread64", "preadv", "write", "writev", "pwrite64", "lseek", "_llseek",
		"ftruncate", "ftruncate64", "fallocate", "fadvise64", "fadvise64_64", "arm_fadvise64_64",
		"close", "dup", "dup2", "dup3", "pipe", "pipe2", "eventfd2", "sendmsg", "recvmsg",
		"poll", "ppoll", "ppoll_time64", "select", "_newselect", "pselect6", "pselect6_time64", NULL,
	});
	/* clang-format on */

	/* Owners, leases and O_ASYNC are left out, since each has the kernel signal other processes. */
	static const uint32_t commands[] = {
		F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD,  F_SETFD,     F_GETFL,
		F_GETLK, F_SETLK,         F_SETLKW, F_ADD_SEALS, F_GET_SEALS,
	};
	const struct scmp_arg_cmp sets_flags[] = {int_is(1, F_SETFL), bits_are(2, O_ASYNC, 0)};
	for (const char *const *name = (const char *const[]){"fcntl", "fcntl64", NULL}; *name; name++) {
		for (size_t i = 0; i < LENGTH_OF(commands); i++)
			allow_if(filter, *name, int_is(1, commands[i]));
		add_rule(filter, SCMP_ACT_ALLOW, *name, LENGTH_OF(sets_flags), sets_flags);
	}
}

static void allow_reading(struct filter *filter, uint32_t on_writing)
{
	/* clang-format off */
	allow(filter, (const char *const[]){
		"stat", "stat64", "lstat", "lstat64", "fstat", "fstat64", "newfstatat", "fstatat64", "statx",
		"statfs", "statfs64", "fstatfs", "fstatfs64", "access", "faccessat", "faccessat2",
		"readlink", "readlinkat", "getdents64", "getcwd", NULL,
	});
	/* clang-format on */

	static const uint32_t writing[] = {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC};
	allow_if(filter, "openat", bits_are(2, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0));
	for (size_t i = 0; i < LENGTH_OF(writing); i++) {
		struct scmp_arg_cmp writes = bits_are(2, writing[i], writing[i]);
		add_rule(filter, on_writing, "openat", 1, &writes);
	}
	/* libc has no use for it, but a sanitizer's runtime has. */
	allow_if(filter, "open", bits_are(1, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0));
}

static void allow_devices(struct filter *filter)
{
	/* V4L2, media controllers, dma-heaps, dma-bufs, and ALSA's streams and controls. */
	for (const char *type = "V|HbAU"; *type; type++)
		allow_if(filter, "ioctl", bits_are(1, _IO(_IOC_TYPEMASK, 0), _IO(*type, 0)));
	/* ALSA's timer shares its letter with terminals, whose requests are lower and have no size. */
	allow_if(filter, "ioctl", bits_are(1, _IO(_IOC_TYPEMASK, 0xf0), _IO('T', 0xa0)));
	allow_if(filter, "ioctl", bits_are(1, _IOR(_IOC_TYPEMASK, 0, char[0]), _IOR('T', 0, char[0])));
	allow_if(filter, "ioctl", bits_are(1, _IOW(_IOC_TYPEMASK, 0, char[0]), _IOW('T', 0, char[0])));

	/* clang-format off */
	allow(filter, (const char *const[]){
		/* ALSA's dmix. */
		"shmget", "shmat", "shmdt", "shmctl", "semget", "semop", "semtimedop", "semtimedop_time64",
		"semctl",
		/* The clients of sound servers. */
		"epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "timerfd_create",
		"timerfd_settime", "timerfd_settime64", "getsockopt", "setsockopt", "getsockname", "send",
		"sendto", "recv", "recvfrom", NULL,
	});
	/* clang-format on */

	/* A datagram could go anywhere, but a stream must be connected, which the broker does. */
	const struct scmp_arg_cmp local_stream[] = {
		int_is(0, AF_UNIX), bits_are(1, ~(uint32_t)(SOCK_CLOEXEC | SOCK_NONBLOCK), SOCK_STREAM)};
	add_rule(filter, SCMP_ACT_ALLOW, "socket", LENGTH_OF(local_stream), local_stream);
	add_rule(filter, SCMP_ACT_NOTIFY, "connect", 0, NULL);
}

/* Whatever is not listed seems not to exist, which makes libc try an older call. */
static bool load_filter(int broker, struct error *error)
{
	struct filter filter = {seccomp_init(SCMP_ACT_ERRNO(ENOSYS))};
	if (!filter.rules)
		return error_no_memory(error);
	filter.failure = seccomp_attr_set(filter.rules, SCMP_FLTATR_CTL_TSYNC, true);
	allow_computing(&filter);
	allow_descriptors(&filter);
	allow_reading(&filter, broker >= 0 ? SCMP_ACT_NOTIFY : SCMP_ACT_ERRNO(EACCES));
	if (broker >= 0)
		allow_devices(&filter);
	int failure = filter.failure ? filter.failure : seccomp_load(filter.rules);
	int notify_fd = seccomp_notify_fd(filter.rules);
	seccomp_release(filter.rules);
	if (failure)
		return error_set_errno(error, -failure, "the loader cannot confine itself");
	return broker < 0 || device_broker_attach(broker, notify_fd, error);
}

bool confine_access(enum reach reach, struct error *error)
{
	if (seccomp_api_get() < SECCOMP_API_LEVEL)
		return getenv("VITRINE_UNCONFINED") ||
		       error_set(error, "this kernel has no seccomp filters to confine the loader; "
		                        "VITRINE_UNCONFINED=1 runs it without");
	if (reach == REACH_NOTHING)
		return load_filter(-1, error);

	int broker = device_broker_start(error);
	if (broker < 0)
		return false;
	bool confined = load_filter(broker, error);
	close(broker);
	return confined;
}
