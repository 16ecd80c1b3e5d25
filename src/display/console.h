#pragma once

#include <stdbool.h>

/*
 * Stops the kernel from drawing text on framebuffers, if this process may, until each call has had
 * its console_restore.
 */
void console_hide(void);
void console_restore(void);

/* Whether somebody typed this command at the machine's own keyboard, and will need it again. */
bool console_is_interactive(void);
