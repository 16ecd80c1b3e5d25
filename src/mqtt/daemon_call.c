#include "mqtt/daemon_call.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/picture.h"
#include "daemon/client.h"

static bool map_png(struct daemon_call *call, int file)
{
	size_t size = (size_t)lseek(file, 0, SEEK_CUR);
	void *png = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
	if (png == MAP_FAILED)
		return error_set_errno(&call->error, errno, "cannot read the screenshot");
	call->png = png;
	call->png_size = size;
	return true;
}

static bool encode(struct daemon_call *call, const struct surface *picture)
{
	int file = memfd_create("screenshot.png", MFD_CLOEXEC);
	if (file < 0)
		return error_set_errno(&call->error, errno, "cannot make room for a screenshot");
	bool encoded = picture_write_png(picture, file, &call->error) && map_png(call, file);
	close(file);
	return encoded;
}

static bool encode_screenshot(struct daemon_call *call, const json_t *reply, int pixels)
{
	struct surface picture;
	if (!client_map_screenshot(&picture, reply, pixels, &call->error))
		return false;
	bool encoded = encode(call, &picture);
	client_unmap_screenshot(&picture);
	return encoded;
}

static void run(struct job *job)
{
	struct daemon_call *call = CONTAINER_OF(job, struct daemon_call, job);
	int pixels = -1;
	json_t *reply = client_call(call->socket, call->request, &pixels, &call->error);
	call->succeeded = reply && (pixels < 0 || encode_screenshot(call, reply, pixels));
	json_decref(reply);
	if (pixels >= 0)
		close(pixels);
}

static void destroy(struct job *job)
{
	struct daemon_call *call = CONTAINER_OF(job, struct daemon_call, job);
	if (call->png)
		munmap(call->png, call->png_size);
	json_decref(call->request);
	free(call);
}

struct daemon_call *daemon_call_start(const char *socket, json_t *request,
                                      const struct mailbox *mailbox, struct error *error)
{
	struct daemon_call *call = allocate(1, sizeof(*call), error);
	if (!call)
		return NULL;
	*call =
		(struct daemon_call){{JOB_SERVICE, run, destroy, mailbox}, socket, json_incref(request)};
	if (job_submit(&call->job))
		return call;
	job_release(&call->job);
	error_set(error, "cannot start a thread");
	return NULL;
}
