#include "mqtt/topics.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void topic_level_of(char level[LEVEL_SIZE], const char *display)
{
	*level = '\0';
	for (size_t i = 0; display[i] && i < SHOW_MAX_NAME_BYTES; i++) {
		unsigned char byte = (unsigned char)display[i];
		level += strchr(NAME_CHARACTERS, byte) ? sprintf(level, "%c", tolower(byte))
		                                       : sprintf(level, "_%02x", byte);
	}
}

void topic_of_screenshot(char topic[TOPIC_SIZE], const char *display)
{
	char level[LEVEL_SIZE];
	topic_level_of(level, display ? display : "");
	snprintf(topic, TOPIC_SIZE, "~" TOPIC_SCREENSHOT "%s%s", *level ? "/" : "", level);
}
