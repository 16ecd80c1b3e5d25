#include "assets/stalling_mount.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "assets/fixture.h"
#include "base/thread.h"

#define FILE_NODE 2
#define MOST_READ_BYTES 4096

static bool isolated;
static struct server {
	const char *folder;
	int device, contents;
	size_t good_bytes;
	pthread_t thread;
	atomic_bool stalled, stopping;
} server;

void stalling_mount_isolate(void)
{
	isolated = unshare(CLONE_NEWNS) == 0 && mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static void answer(const struct fuse_in_header *request, int code, const void *body, size_t size)
{
	struct fuse_out_header header = {(uint32_t)(sizeof(header) + size), -code, request->unique};
	struct iovec parts[] = {{&header, sizeof(header)}, {(void *)body, size}};
	if (writev(server.device, parts, 2) < 0)
		print_message("# the kernel no longer wants an answer\n");
}

static struct fuse_attr attributes_of(uint64_t node)
{
	return (struct fuse_attr){.ino = node,
	                          .size = (uint64_t)lseek(server.contents, 0, SEEK_END),
	                          .mode = (node == FILE_NODE ? S_IFREG : S_IFDIR) | 0555,
	                          .nlink = 1};
}

static void answer_read(const struct fuse_in_header *request, const struct fuse_read_in *wanted)
{
	if (wanted->offset >= server.good_bytes) {
		server.stalled = true;
		return;
	}
	char bytes[MOST_READ_BYTES];
	ssize_t got = pread(server.contents, bytes, (size_t)min_int64(wanted->size, sizeof(bytes)),
	                    (off_t)wanted->offset);
	answer(request, 0, bytes, (size_t)max_int64(got, 0));
}

static void handle(const struct fuse_in_header *request)
{
	struct fuse_init_out init = {FUSE_KERNEL_VERSION, FUSE_KERNEL_MINOR_VERSION, .max_write = 4096};
	struct fuse_entry_out entry = {FILE_NODE, .attr = attributes_of(FILE_NODE)};
	struct fuse_attr_out attributes = {.attr = attributes_of(request->nodeid)};
	struct fuse_open_out opened = {0};
	if (request->opcode == FUSE_INIT)
		answer(request, 0, &init, sizeof(init));
	else if (request->opcode == FUSE_LOOKUP)
		answer(request, 0, &entry, sizeof(entry));
	else if (request->opcode == FUSE_GETATTR)
		answer(request, 0, &attributes, sizeof(attributes));
	else if (request->opcode == FUSE_OPEN)
		answer(request, 0, &opened, sizeof(opened));
	else if (request->opcode == FUSE_READ)
		answer_read(request, (const struct fuse_read_in *)(request + 1));
	else if (request->opcode != FUSE_FORGET && request->opcode != FUSE_BATCH_FORGET)
		answer(request, ENOSYS, NULL, 0);
}

static void *serve(void *context UNUSED)
{
	static _Alignas(8) char request[2 * FUSE_MIN_READ_BUFFER];
	while (!server.stopping) {
		if (poll(&(struct pollfd){server.device, POLLIN}, 1, 10) > 0 &&
		    read(server.device, request, sizeof(request)) > 0)
			handle((const struct fuse_in_header *)request);
	}
	return NULL;
}

void stalling_mount_start(const char *folder, const char *contents_path, size_t good_bytes)
{
	int device = isolated ? open("/dev/fuse", O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1;
	const char *options = text_of("fd=%d,rootmode=40000,user_id=%u,group_id=%u,max_read=%d", device,
	                              getuid(), getgid(), MOST_READ_BYTES);
	require(mkdir(folder, 0700) == 0);
	if (device < 0 || mount("stalling", folder, "fuse", MS_RDONLY, options) != 0) {
		print_message("# only root can mount a FUSE file system\n");
		skip();
	}
	server = (struct server){folder, device, open(contents_path, O_RDONLY | O_CLOEXEC), good_bytes};
	struct error error;
	require_ok(thread_start(&server.thread, serve, NULL, &error), error);
}

bool stalling_mount_has_stalled(void)
{
	return server.stalled;
}

void stalling_mount_stop(void)
{
	server.stopping = true;
	pthread_join(server.thread, NULL);
	close(server.device);
	close(server.contents);
	require(umount2(server.folder, MNT_DETACH) == 0 && rmdir(server.folder) == 0);
}
