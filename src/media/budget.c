#include "media/budget.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "media/protocol.h"

/*
 * The ledger is an empty memfd. Each process has a range of it for each account, and holds a
 * record lock on as many bytes of that as it has reserved. So the kernel does the bookkeeping, and
 * a process that is stopped or killed at any point leaves nothing to repair.
 */
#define AMOUNT_BITS 38
#define PID_BITS 22
#define MAX_AMOUNT (((uint64_t)1 << AMOUNT_BITS) - 1)

/* A 32-bit process has little more address space than these add up to. */
#define MAX_MEDIA_BYTES ((sizeof(void *) > 4 ? 4096 : 2048) * MIB)
#define MAX_LOOP_BYTES (512 * MIB)
/* The clip on screen and the next. A Pi's default `gpu_mem` is unlikely to hold a third. */
#define MAX_DECODERS 2

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int ledger_fd = -1;
static uint64_t own[BUDGET_ACCOUNTS];
static uint64_t machine_bytes;

static void lower_to(const char *number, uint64_t unit)
{
	uint64_t count = number ? strtoull(number, NULL, 10) : 0;
	if (count > 0 && count < machine_bytes / unit)
		machine_bytes = count * unit;
}

static bool read_line(const char *path, const char *prefix, char line[PATH_MAX])
{
	FILE *file = fopen(path, "re");
	if (!file)
		return false;
	bool found = false;
	while (!found && fgets(line, PATH_MAX, file))
		found = strncmp(line, prefix, strlen(prefix)) == 0;
	fclose(file);
	return found;
}

/* systemd's MemoryMax= and a container's limit may be set on any group above this process. */
static void obey_control_groups(void)
{
	char group[PATH_MAX], path[PATH_MAX + 32], limit[PATH_MAX];
	if (!read_line("/proc/self/cgroup", "0::", group))
		return;
	for (char *end = strchr(group, '\n'); end; end = strrchr(group, '/')) {
		*end = '\0';
		snprintf(path, sizeof(path), "/sys/fs/cgroup%s/memory.max", group + strlen("0::"));
		if (read_line(path, "", limit))
			lower_to(limit, 1);
	}
}

static void measure_machine(void)
{
	machine_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
	obey_control_groups();
	lower_to(getenv("VITRINE_MEMORY"), MIB);
}

uint64_t budget_machine_bytes(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, measure_machine);
	return machine_bytes;
}

static uint64_t at_most(uint64_t amount, uint64_t limit)
{
	return amount < limit ? amount : limit;
}

uint64_t budget_limit(enum budget_account account)
{
	if (account == BUDGET_DECODERS)
		return MAX_DECODERS;
	return account == BUDGET_MEDIA ? at_most(budget_machine_bytes() / 2, MAX_MEDIA_BYTES)
	                               : at_most(budget_machine_bytes() / 8, MAX_LOOP_BYTES);
}

static off_t range_start(unsigned account, pid_t pid)
{
	return (((off_t)account << PID_BITS) + pid) << AMOUNT_BITS;
}

/* The kernel names one of the locks in a range, which need not be the first. */
static uint64_t locked_by_others(off_t start, off_t end)
{
	uint64_t sum = 0;
	while (start < end) {
		struct flock found = {.l_type = F_WRLCK, .l_start = start, .l_len = end - start};
		if (fcntl(ledger_fd, F_GETLK, &found) != 0 || found.l_type == F_UNLCK || found.l_len <= 0 ||
		    found.l_len > end - found.l_start)
			break;
		sum += (uint64_t)found.l_len + locked_by_others(start, found.l_start);
		start = found.l_start + found.l_len;
	}
	return sum;
}

/* This and the next are called with the lock held. */
static uint64_t used(enum budget_account account)
{
	return own[account] + locked_by_others(range_start(account, 0), range_start(account + 1, 0));
}

static void set_own(enum budget_account account, uint64_t amount)
{
	own[account] = amount;
	off_t start = range_start(account, getpid()), length = (off_t)at_most(amount, MAX_AMOUNT);
	struct flock held = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
	struct flock rest = {
		.l_type = F_UNLCK, .l_start = start + length, .l_len = (off_t)MAX_AMOUNT + 1 - length};
	if (length > 0)
		fcntl(ledger_fd, F_SETLK, &held);
	fcntl(ledger_fd, F_SETLK, &rest);
}

uint64_t budget_used(enum budget_account account)
{
	pthread_mutex_lock(&lock);
	uint64_t amount = used(account);
	pthread_mutex_unlock(&lock);
	return amount;
}

/* It takes before it counts, so of two processes that race at least one sees the other. */
static bool change(struct reservation *reservation, struct reservation wanted, bool must_fit)
{
	enum budget_account account = wanted.account;
	uint64_t kept = reservation->account == account ? reservation->amount : 0;
	pthread_mutex_lock(&lock);
	uint64_t before = own[account];
	set_own(account, before - kept + wanted.amount);
	bool granted = !must_fit || wanted.amount <= kept || used(account) <= budget_limit(account);
	if (!granted)
		set_own(account, before);
	else if (reservation->account != account)
		set_own(reservation->account, own[reservation->account] - reservation->amount);
	pthread_mutex_unlock(&lock);
	if (granted)
		*reservation = wanted;
	return granted;
}

bool budget_reserve(struct reservation *reservation, enum budget_account account, uint64_t amount)
{
	return amount <= budget_limit(account) &&
	       change(reservation, (struct reservation){account, amount}, true);
}

void budget_charge(struct reservation *reservation, enum budget_account account, uint64_t amount)
{
	change(reservation, (struct reservation){account, amount}, false);
}

void budget_release(struct reservation *reservation)
{
	if (reservation->amount > 0)
		budget_charge(reservation, reservation->account, 0);
}

int budget_fd(void)
{
	pthread_mutex_lock(&lock);
	int first = ledger_fd < 0 ? memfd_create("vitrine-budget", MFD_CLOEXEC) : -1;
	if (first >= 0) {
		ledger_fd = fcntl(first, F_DUPFD_CLOEXEC, PROTOCOL_BUDGET_FD + 1);
		close(first);
		for (int account = 0; account < BUDGET_ACCOUNTS; account++)
			set_own(account, own[account]);
	}
	int fd = ledger_fd;
	pthread_mutex_unlock(&lock);
	return fd;
}

void budget_join(int fd)
{
	ledger_fd = fd;
	/* Now, while every file can still be read. */
	budget_machine_bytes();
}
