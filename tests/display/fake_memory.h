#pragma once

/* Between the fake card and its memory. */

#include "fake.h"

#define MAX_FRAMEBUFFERS 24
#define CONSOLE_BUFFER MAX_FRAMEBUFFERS
#define CONSOLE_SIZE ((struct size){64, 48})

static inline void unlock(const int *unused UNUSED)
{
	fake_unlock();
}

#define LOCKED __attribute__((cleanup(unlock), unused)) int locked = (fake_lock(), 0)

/* Sets errno, and returns its negative. */
int refuse(int code);
/* Replies are single blocks: a structure, with room for its arrays behind it. */
void *new_reply(size_t size);

void fake_memory_reset(void);
/* Its format is 0 if there is none of that id. */
struct fake_framebuffer fake_framebuffer(uint64_t id);
/* Takes it off every plane. */
void fake_card_forget_framebuffer(uint32_t id);

/* What the planes list. Primary ones take YUV too. */
int fake_formats(bool primary, uint32_t formats[4]);
bool fake_plane_takes(bool primary, const struct fake_framebuffer *framebuffer);

bool is_doomed_call(void);
#define MAY_FAIL(result)  \
	if (is_doomed_call()) \
	return result
