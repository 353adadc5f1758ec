// The end of the process.
#pragma once

// Has `function` called when the process exits, as early as the system allows: where it can, before every atexit
// handler and static destructor. There is room for one function, which may be called more than once.
void dio_before_exit(void (*function)(void));
