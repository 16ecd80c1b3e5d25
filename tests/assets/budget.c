/* The memory budget, on a machine of 64 MiB. */

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"
#include "media/blob.h"
#include "media/budget.h"
#include "support/test.h"

static const char *program;

/* In a process of its own: reserves, says whether that was granted, and holds on. */
static _Noreturn void hold(int fd, uint64_t bytes)
{
	budget_join(fd);
	struct reservation reservation = {0};
	char granted = budget_reserve(&reservation, BUDGET_MEDIA, bytes) ? 'y' : 'n';
	while (write(STDOUT_FILENO, &granted, 1) == 1)
		pause();
	_exit(1);
}

static pid_t start_holder(uint64_t bytes, int answer_fd)
{
	char amount[32];
	snprintf(amount, sizeof(amount), "%llu", (unsigned long long)bytes);
	int ledger_fd = budget_fd();
	pid_t pid = fork();
	if (pid == 0) {
		dup2(answer_fd, STDOUT_FILENO);
		dup2(ledger_fd, STDIN_FILENO);
		execl(program, program, amount, NULL);
		_exit(1);
	}
	require(pid > 0);
	return pid;
}

static bool was_granted(int answer_fd)
{
	char granted;
	require(read(answer_fd, &granted, 1) == 1);
	return granted == 'y';
}

static void kill_holder(pid_t pid)
{
	require(kill(pid, SIGKILL) == 0 && waitpid(pid, NULL, 0) == pid);
}

static void reservations_grow_shrink_and_move(void **state UNUSED)
{
	assert_int_equal(budget_limit(BUDGET_MEDIA), 32 * MIB);
	assert_int_equal(budget_limit(BUDGET_LOOPS), 8 * MIB);
	struct reservation a = {0}, b = {0};
	require(budget_reserve(&a, BUDGET_MEDIA, 20 * MIB));
	require(!budget_reserve(&b, BUDGET_MEDIA, 12 * MIB + 1) && b.amount == 0);
	require(budget_reserve(&b, BUDGET_MEDIA, 12 * MIB));
	require(!budget_reserve(&a, BUDGET_LOOPS, 20 * MIB) && a.account == BUDGET_MEDIA);
	require(budget_reserve(&a, BUDGET_LOOPS, 8 * MIB));
	assert_int_equal(budget_used(BUDGET_MEDIA), 12 * MIB);
	budget_charge(&a, BUDGET_MEDIA, 40 * MIB);
	require(budget_reserve(&b, BUDGET_MEDIA, MIB));
	assert_int_equal(budget_used(BUDGET_MEDIA), 41 * MIB);
	budget_release(&a);
	budget_release(&b);
	assert_int_equal(budget_used(BUDGET_MEDIA) + budget_used(BUDGET_LOOPS), 0);
}

static void processes_share_it_and_the_dead_hold_nothing(void **state UNUSED)
{
	struct reservation own = {0};
	require(budget_reserve(&own, BUDGET_MEDIA, 10 * MIB));
	int answers[2];
	require(pipe(answers) == 0);
	pid_t pids[6] = {0};
	uint64_t held[LENGTH_OF(pids)] = {0}, total = own.amount;
	struct random random = {1};
	for (int step = 0; step < 30; step++) {
		uint32_t i = random_below(&random, LENGTH_OF(pids));
		if (pids[i])
			kill_holder(pids[i]);
		total -= held[i];
		uint64_t bytes = random_below(&random, 12 * MIB);
		pids[i] = start_holder(bytes, answers[1]);
		bool fits = total + bytes <= 32 * MIB;
		assert_int_equal(was_granted(answers[0]), fits);
		total += held[i] = fits ? bytes : 0;
		assert_int_equal(budget_used(BUDGET_MEDIA), total);
	}
	for (size_t i = 0; i < LENGTH_OF(pids); i++) {
		if (pids[i])
			kill_holder(pids[i]);
	}
	budget_release(&own);
	assert_int_equal(budget_used(BUDGET_MEDIA), 0);
	close(answers[0]);
	close(answers[1]);
}

static void a_blob_counts_while_it_is_mapped(void **state UNUSED)
{
	struct error error;
	struct blob_draft draft;
	struct blob blob;
	require_ok(blob_draft_init(&draft, MIB, &error), error);
	int fd = blob_draft_seal(&draft, &error);
	require_ok(blob_map(&blob, fd, MIB, &error), error);
	close(fd);
	assert_int_equal(budget_used(BUDGET_MEDIA), MIB);
	blob_finish(&blob);
	assert_int_equal(budget_used(BUDGET_MEDIA), 0);
}

int main(int count, char **arguments)
{
	setenv("VITRINE_MEMORY", "64", true);
	if (count > 1)
		hold(STDIN_FILENO, strtoull(arguments[1], NULL, 10));
	program = arguments[0];
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reservations_grow_shrink_and_move),
		cmocka_unit_test(processes_share_it_and_the_dead_hold_nothing),
		cmocka_unit_test(a_blob_counts_while_it_is_mapped),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
