#pragma once

#include <stdbool.h>

/*
 * Stops the kernel from drawing text on framebuffers. Returns a descriptor for console_restore, or
 * -1 if this process may not, or there is no console.
 */
int console_hide(void);
void console_restore(int fd);

/* Whether somebody typed this command at the machine's own keyboard, and will need it again. */
bool console_is_interactive(void);
