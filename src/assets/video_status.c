#include "assets/video_status.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct video_status *list;

/* What points to it or, if it is not listed, the end of the list. */
static struct video_status **link_to(const struct video_status *status)
{
	struct video_status **link = &list;
	while (*link && *link != status)
		link = &(*link)->next;
	return link;
}

void video_status_add(struct video_status *status, const char *path)
{
	*status = (struct video_status){path};
	pthread_mutex_lock(&lock);
	*link_to(status) = status;
	pthread_mutex_unlock(&lock);
}

void video_status_remove(struct video_status *status)
{
	pthread_mutex_lock(&lock);
	*link_to(status) = status->next;
	pthread_mutex_unlock(&lock);
}

void video_status_set(struct video_status *status, enum video_decoding decoding)
{
	pthread_mutex_lock(&lock);
	status->decoding = decoding;
	if (decoding == VIDEO_IN_HARDWARE)
		*status->cause = '\0';
	pthread_mutex_unlock(&lock);
}

void video_status_set_cause(struct video_status *status, const char *cause)
{
	pthread_mutex_lock(&lock);
	snprintf(status->cause, sizeof(status->cause), "%s", cause);
	pthread_mutex_unlock(&lock);
}

void video_status_visit(video_status_visitor *visit, void *context)
{
	pthread_mutex_lock(&lock);
	for (const struct video_status *status = list; status; status = status->next)
		visit(context, status);
	pthread_mutex_unlock(&lock);
}
