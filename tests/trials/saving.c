/* The last good show, when the disk fills up or the power fails at each step of saving it. */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "daemon/state.h"
#include "support/pictures.h"

#define OLD "[slide old]\ncolor = red\n"
#define NEW "[slide new]\ncolor = blue\n"
#define POWER_CUT_STATUS 7

static struct {
	int steps_left; /* until the trouble; 0 for none */
	bool cuts_power;
	bool unsynced; /* what the draft holds has yet to reach the disk */
	bool renamed;
} disk;

/* The worst that a file system may do: it keeps a new name, and loses the bytes behind it. */
static bool is_troubled(void)
{
	if (disk.steps_left == 0 || --disk.steps_left > 0)
		return false;
	if (!disk.cuts_power) {
		errno = ENOSPC;
		return true;
	}
	if (disk.unsynced && truncate(disk.renamed ? "state/last-good" : "state/last-good.new", 0) != 0)
		abort();
	_exit(POWER_CUT_STATUS);
}

__typeof__(fopen) __real_fopen64, __wrap_fopen64;
__typeof__(fflush) __real_fflush, __wrap_fflush;
__typeof__(fsync) __real_fsync, __wrap_fsync;
__typeof__(rename) __real_rename, __wrap_rename;

FILE *__wrap_fopen64(const char *path, const char *mode)
{
	if (*mode == 'w' && is_troubled())
		return NULL;
	disk.unsynced |= *mode == 'w';
	return __real_fopen64(path, mode);
}

int __wrap_fflush(FILE *file)
{
	return is_troubled() ? EOF : __real_fflush(file);
}

int __wrap_fsync(int fd)
{
	struct stat status;
	if (is_troubled() || fstat(fd, &status) != 0)
		return -1;
	disk.unsynced &= !S_ISREG(status.st_mode);
	return __real_fsync(fd);
}

int __wrap_rename(const char *from, const char *to)
{
	if (is_troubled())
		return -1;
	disk.renamed = true;
	return __real_rename(from, to);
}

static bool save(const char *text)
{
	struct error error;
	struct show *show = show_parse(text, strlen(text), "show.ini", "/srv/vitrine", NULL, &error);
	require_ok(show, error);
	disk.unsynced = disk.renamed = false;
	bool saved = state_save_show("state", show, &error);
	show_unref(show);
	return saved;
}

static bool saved_is(const char *text)
{
	struct error error;
	struct show *show = state_load_show("state", &error);
	require_ok(show, error);
	bool same = strcmp(show->text, text) == 0;
	show_unref(show);
	return same;
}

static void try_each_step(bool cuts_power)
{
	int step = 0, status;
	do {
		require(save(OLD));
		pid_t child = fork();
		if (child == 0) {
			disk.steps_left = ++step;
			disk.cuts_power = cuts_power;
			_exit(!save(NEW));
		}
		step++;
		require(waitpid(child, &status, 0) == child && WIFEXITED(status));
		require(saved_is(NEW) || (status != 0 && saved_is(OLD)));
		require(cuts_power || access("state/last-good.new", F_OK) != 0);
	} while (status != 0);
	/* Opening, writing, syncing, renaming and syncing the folder; then nothing went wrong. */
	assert_int_equal(step, 6);
}

static void a_power_cut_leaves_the_old_show_or_the_new(void **state UNUSED)
{
	try_each_step(true);
}

static void so_does_a_full_disk(void **state UNUSED)
{
	try_each_step(false);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_power_cut_leaves_the_old_show_or_the_new),
		cmocka_unit_test(so_does_a_full_disk),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
