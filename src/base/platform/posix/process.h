// What the two kinds of child share: a second start of this program, and a tool.
#pragma once

#include <diorama/platform.h>

#include <sys/types.h>

// Call before starting a child. With SIGCHLD ignored a dead child vanishes at once, and another process could have its
// id by the time of the kill.
void dio_keep_dead_children(void);

char **dio_environment(void);

// A connected pair, which no program that is started inherits. Returns 0 or an errno value.
int dio_make_sockets(int ends[2]);

// The second first kills the child if it still runs. `out` may be NULL.
void dio_wait_for_child(pid_t child, dio_process_exit *out);
void dio_end_child(pid_t child, dio_process_exit *out);

// Writes to a socket, which unlike a pipe can report a reader that has gone without SIGPIPE. Returns 0 or an errno
// value.
int dio_send_bytes(int channel, const void *bytes, size_t size);
