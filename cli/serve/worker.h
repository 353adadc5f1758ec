// The child of `serve`, which has the device. Each message that it receives is a request. The "event" of each that it
// sends is one of:
//     ready      the device is open
//     working    it has begun to load, or to draw another picture
//     done       "reply" is the answer
//     dying      "error" is why it cannot go on
#pragma once

#include "options/settings.h"

#include <diorama/platform.h>

// Returns the exit status.
int run_serve_worker(const settings *given, dio_process server);
