#include "mqtt/errand.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/picture.h"
#include "daemon/client.h"

static bool map_png(struct errand *errand, int file)
{
	size_t size = (size_t)lseek(file, 0, SEEK_CUR);
	void *png = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
	if (png == MAP_FAILED)
		return error_set_errno(&errand->error, errno, "cannot read the screenshot");
	errand->png = png;
	errand->png_size = size;
	return true;
}

static bool encode(struct errand *errand, const struct surface *picture)
{
	int file = memfd_create("screenshot.png", MFD_CLOEXEC);
	if (file < 0)
		return error_set_errno(&errand->error, errno, "cannot make room for a screenshot");
	bool encoded = picture_write_png(picture, file, &errand->error) && map_png(errand, file);
	close(file);
	return encoded;
}

static bool develop(struct errand *errand, const json_t *reply, int pixels)
{
	struct surface picture;
	if (!client_map_screenshot(&picture, reply, pixels, &errand->error))
		return false;
	bool encoded = encode(errand, &picture);
	client_unmap_screenshot(&picture);
	return encoded;
}

static void run(struct task *task)
{
	struct errand *errand = CONTAINER_OF(task, struct errand, task);
	int pixels = -1;
	json_t *reply = client_call(errand->socket, errand->request, &pixels, &errand->error);
	errand->succeeded = reply && (pixels < 0 || develop(errand, reply, pixels));
	json_decref(reply);
	if (pixels >= 0)
		close(pixels);
}

static void destroy(struct task *task)
{
	struct errand *errand = CONTAINER_OF(task, struct errand, task);
	if (errand->png)
		munmap(errand->png, errand->png_size);
	json_decref(errand->request);
	free(errand);
}

struct errand *errand_start(const char *socket, json_t *request, int wakeup_fd, struct error *error)
{
	struct errand *errand = allocate(1, sizeof(*errand), error);
	if (!errand)
		return NULL;
	*errand = (struct errand){{run, destroy}, socket, json_incref(request)};
	return task_start(&errand->task, wakeup_fd, error) ? errand : NULL;
}
