#pragma once

#include "show/show.h"

/*
 * People's scripts and brokers' access lists depend on these names: add, but never change. Each
 * follows the screen's own topic, PREFIX/screens/NAME.
 */
#define TOPIC_AVAILABILITY "/availability"
#define TOPIC_STATUS "/status"
#define TOPIC_SLIDE "/slide"
#define TOPIC_COMMAND "/command" /* also under PREFIX/groups/GROUP and PREFIX/all */
#define TOPIC_RESULT "/result"
#define TOPIC_SCREENSHOT "/screenshot"

/* What a topic's level may hold here: it is what Home Assistant allows. */
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define NAME_MAX_BYTES 64
#define PREFIX_MAX_BYTES 128

#define LEVEL_SIZE (3 * SHOW_MAX_NAME_BYTES + 1)
#define TOPIC_SIZE (2 * PREFIX_MAX_BYTES + NAME_MAX_BYTES + LEVEL_SIZE + 32)

/* A display's name in lower case, with any byte that a level may not hold as `_` and its hex. */
void topic_level_of(char level[LEVEL_SIZE], const char *display);

/* Where the screenshots of that display go, with "~" for the screen's topic. It may be NULL. */
void topic_of_screenshot(char topic[TOPIC_SIZE], const char *display);
