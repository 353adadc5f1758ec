// A second process, which does the rendering because a driver may crash or hang. It is the program itself, started
// again with the same flags. The two send each other JSON objects.
#pragma once

#include "options/settings.h"
#include "text.h"

#include <diorama/platform.h>

// Seconds, on top of --timeout, for a child that has yet to say anything.
#define CHILD_START_ALLOWANCE 60

// ---- In the parent ----

bool child_start(const char *command_name, const settings *given, dio_process *out);

// Releases the message. If the child has died, the next receive tells so.
void child_send(dio_process child, json_t *message);

// Kills it if it still runs. Returns how it ended, in words, which the caller frees.
char *child_end(dio_process *child);

// Lets a child that has nothing to do close its device, so that the driver saves its caches. It may be null.
void child_dismiss(dio_process *child);

// ---- In the child ----

// Releases the message. Ends the process if the parent is gone.
void tell_parent(dio_process parent, json_t *message);

// Sends the event "dying", with the latest failure as its "error", and ends the process.
_Noreturn void die_telling_parent(dio_process parent);

// Calls `obey` for each message, on another thread, until the child is dismissed. The parent sends one only when the
// one before has been answered. So the process can end as soon as the parent is gone, whatever `obey` is doing.
void obey_parent(dio_process parent, void (*obey)(json_t *message, void *context), void *context);
