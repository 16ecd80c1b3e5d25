#include "assets/sound_bus.h"

#include <pthread.h>
#include <unistd.h>

#include "media/music.h"

static struct {
	pthread_mutex_t lock;
	int users, fd;
} bus = {PTHREAD_MUTEX_INITIALIZER};

int sound_bus_acquire(struct error *error)
{
	pthread_mutex_lock(&bus.lock);
	if (bus.users == 0)
		bus.fd = shared_memory_create("vitrine-sound", SOUND_BUS_BYTES, error);
	int fd = bus.fd;
	bus.users += fd >= 0;
	pthread_mutex_unlock(&bus.lock);
	return fd;
}

void sound_bus_release(int fd)
{
	pthread_mutex_lock(&bus.lock);
	if (fd >= 0 && --bus.users == 0)
		close(fd);
	pthread_mutex_unlock(&bus.lock);
}
