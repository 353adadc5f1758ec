// What the two kinds of child share: a second start of this program, and a tool.
#pragma once

#include "base/platform/windows/system.h"

#include <diorama/platform.h>

typedef struct dio_spawning {
    const wchar_t *program;
    const char *const *arguments;
    HANDLE streams[3]; // its standard ones; each may be NULL
    HANDLE channel;    // NULL, or one more that is marked to be inherited
    const char *name;  // these two are for errors
    const char *action;
} dio_spawning;

// The child inherits those handles and no others.
dio_status dio_spawn(const dio_spawning *how, HANDLE *out_child);

// Kills the child if it still runs, waits for it, and closes its handle. `out` may be NULL.
void dio_end_child(HANDLE child, dio_process_exit *out);
