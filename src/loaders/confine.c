#include "loaders/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __has_feature
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

#define MEMORY_SHARE 0.6
#define NICENESS 5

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

	double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
	rlim_t bytes =
		memory * MEMORY_SHARE < UINT32_MAX ? (rlim_t)(memory * MEMORY_SHARE) : UINT32_MAX;
	setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
	/* Libraries chatter about every odd file. What matters goes in the reply. */
	dup2(STDOUT_FILENO, STDERR_FILENO);
}

static void allow_writing(int ruleset, int fd)
{
	struct landlock_path_beneath_attr rule = {LANDLOCK_ACCESS_FS_WRITE_FILE, fd};
	syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

/* A device is opened just as a file is, and only Landlock can tell them apart. */
static void write_only_to_devices(int output_fd)
{
	struct landlock_ruleset_attr handled = {LANDLOCK_ACCESS_FS_WRITE_FILE |
	                                        LANDLOCK_ACCESS_FS_MAKE_REG};
	int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
	if (ruleset < 0)
		return;
	int devices = open("/dev", O_PATH | O_CLOEXEC);
	allow_writing(ruleset, devices);
	if (output_fd >= 0)
		allow_writing(ruleset, output_fd);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	syscall(SYS_landlock_restrict_self, ruleset, 0);
	close(devices);
	close(ruleset);
}

/* It remembers any failure, which is checked once. */
struct filter {
	scmp_filter_ctx rules;
	int failure;
};

/* `condition` is optional. A call that this machine does not have needs no rule. */
static void refuse(struct filter *filter, int call, const struct scmp_arg_cmp *condition)
{
	if (call != __NR_SCMP_ERROR && !filter->failure)
		filter->failure = seccomp_rule_add_array(filter->rules, SCMP_ACT_ERRNO(EACCES), call,
		                                         !!condition, condition);
}

static void refuse_all(struct filter *filter, const char *const *names)
{
	for (; *names; names++)
		refuse(filter, seccomp_syscall_resolve_name(*names), NULL);
}

static void refuse_open_with(struct filter *filter, unsigned flag)
{
	refuse(filter, SCMP_SYS(open), &SCMP_A1_32(SCMP_CMP_MASKED_EQ, flag, flag));
	refuse(filter, SCMP_SYS(openat), &SCMP_A2_32(SCMP_CMP_MASKED_EQ, flag, flag));
}

static void add_rules(struct filter *filter, enum reach reach)
{
	/* clang-format off */
	static const char *const changes[] = {
		"creat", "truncate", "truncate64", "unlink", "unlinkat", "rename", "renameat", "renameat2",
		"mkdir", "mkdirat", "rmdir", "mknod", "mknodat", "link", "linkat", "symlink", "symlinkat",
		"chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "chown32", "lchown", "lchown32",
		"fchown", "fchown32", "fchownat", "utime", "utimes", "futimesat", "utimensat",
		"utimensat_time64", "setxattr", "lsetxattr", "fsetxattr", "setxattrat", "removexattr",
		"lremovexattr", "fremovexattr", "removexattrat", "bind", NULL,
	};
	static const char *const on_processes[] = {
		"execve", "execveat", "kill", "tkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_open",
		"pidfd_send_signal", "ptrace", "process_vm_readv", "process_vm_writev", NULL,
	};
	/* clang-format on */
	static const char *const beyond_filtering[] = {"openat2", "open_by_handle_at", "io_uring_setup",
	                                               NULL};
	refuse_all(filter, changes);
	refuse_all(filter, on_processes);
	refuse_all(filter, beyond_filtering);
	refuse(filter, SCMP_SYS(tgkill), &SCMP_A0_32(SCMP_CMP_NE, (uint32_t)getpid()));
	if (reach == REACH_DEVICES) {
		refuse(filter, SCMP_SYS(socket), &SCMP_A0_32(SCMP_CMP_NE, AF_UNIX));
		return;
	}
	refuse(filter, SCMP_SYS(socket), NULL);
	static const unsigned flags[] = {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC};
	for (size_t i = 0; i < LENGTH_OF(flags); i++)
		refuse_open_with(filter, flags[i]);
}

bool confine_access(enum reach reach, int output_fd, struct error *error)
{
	if (reach == REACH_DEVICES)
		write_only_to_devices(output_fd);
	/* An emulator has no filters, nor has every kernel. */
	if (seccomp_api_get() < 2)
		return true;
	struct filter filter = {seccomp_init(SCMP_ACT_ALLOW)};
	if (!filter.rules)
		return error_no_memory(error);
	filter.failure = seccomp_attr_set(filter.rules, SCMP_FLTATR_CTL_TSYNC, true);
	add_rules(&filter, reach);
	int failure = filter.failure ? filter.failure : seccomp_load(filter.rules);
	seccomp_release(filter.rules);
	return !failure || error_set_errno(error, -failure, "the loader cannot confine itself");
}
