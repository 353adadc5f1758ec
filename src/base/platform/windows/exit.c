#include "base/platform/exit.h"

// Windows ends all other threads before it takes a driver apart, so there is nothing to wait for. A DLL's handler would
// also run only after that, and wait for ever.
void dio_before_exit(void (*function)(void)) {
    (void)function;
}
