#include "base/platform/clock.h"

#include <time.h>

double dio_now(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void dio_sleep_until(double moment) {
    // A signal may end a sleep early, and tv_nsec must stay below a second.
    double left = moment - dio_now();
    while (left > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)((left < 0.5 ? left : 0.5) * 1e9)}, NULL);
        left = moment - dio_now();
    }
}
