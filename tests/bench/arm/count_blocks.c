/*
 * A plugin for qemu-user that counts how often each basic block runs, from the moment a program has
 * written its first bytes to standard output. At the exit it prints, on standard error, the blocks
 * as regions for llvm-mca, each named "RUNS INSTRUCTIONS FUNCTION".
 */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"

/* Debian has no package with qemu-plugin.h. These are the same from QEMU 6.1 to 10. */
typedef uint64_t plugin_id;
struct qemu_plugin_tb;
struct qemu_plugin_insn;
typedef void syscall_callback(plugin_id, unsigned, int64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                              uint64_t, uint64_t, uint64_t, uint64_t);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id, void (*)(plugin_id, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned, void *), int,
                                          void *);
void qemu_plugin_register_vcpu_syscall_cb(plugin_id, syscall_callback *);
void qemu_plugin_register_atexit_cb(plugin_id, void (*)(plugin_id, void *), void *);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t);
char *qemu_plugin_insn_disas(const struct qemu_plugin_insn *);
const char *qemu_plugin_insn_symbol(const struct qemu_plugin_insn *);
int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

#ifndef QEMU_MAJOR
#define QEMU_MAJOR 7
#endif
const int qemu_plugin_version = QEMU_MAJOR < 9 ? 1 : 2;

enum {
	WRITE_ON_ARM = 4,
	WRITE_ON_ARM64 = 64
};

struct block {
	uint64_t runs;
	size_t length;
	const char *function;
	struct block *next;
	char *instructions[];
};

/* QEMU translates one block at a time. */
static struct block *blocks;
static bool counting;

static void on_run(unsigned cpu UNUSED, void *block)
{
	((struct block *)block)->runs += counting;
}

static void on_translation(plugin_id id UNUSED, struct qemu_plugin_tb *translated)
{
	size_t length = qemu_plugin_tb_n_insns(translated);
	struct block *block = calloc(1, sizeof(*block) + length * sizeof(char *));
	if (!block)
		abort();
	block->length = length;
	block->function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(translated, 0));
	for (size_t i = 0; i < length; i++)
		block->instructions[i] = qemu_plugin_insn_disas(qemu_plugin_tb_get_insn(translated, i));
	block->next = blocks;
	blocks = block;
	qemu_plugin_register_vcpu_tb_exec_cb(translated, on_run, 0, block);
}

static void on_syscall(plugin_id id UNUSED, unsigned cpu UNUSED, int64_t number, uint64_t fd,
                       uint64_t b UNUSED, uint64_t c UNUSED, uint64_t d UNUSED, uint64_t e UNUSED,
                       uint64_t f UNUSED, uint64_t g UNUSED, uint64_t h UNUSED)
{
	counting |= (number == WRITE_ON_ARM || number == WRITE_ON_ARM64) && fd == 1;
}

static void print_blocks(plugin_id id UNUSED, void *context UNUSED)
{
	for (const struct block *block = blocks; block; block = block->next) {
		if (block->runs == 0)
			continue;
		fprintf(stderr, "# LLVM-MCA-BEGIN %" PRIu64 " %zu %s\n", block->runs, block->length,
		        block->function && *block->function ? block->function : "library");
		for (size_t i = 0; i < block->length; i++)
			fprintf(stderr, "%s\n", block->instructions[i]);
		fputs("# LLVM-MCA-END\n", stderr);
	}
}

int qemu_plugin_install(plugin_id id, const void *info UNUSED, int argc UNUSED, char **argv UNUSED)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
	qemu_plugin_register_atexit_cb(id, print_blocks, NULL);
	return 0;
}
