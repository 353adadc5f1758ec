#include "base/epoch.h"

#include <stdatomic.h>

static _Atomic uint64_t epoch;

uint64_t dio_geometry_epoch(void) {
    return atomic_load_explicit(&epoch, memory_order_relaxed);
}

void dio_advance_geometry_epoch(void) {
    atomic_fetch_add_explicit(&epoch, 1, memory_order_relaxed);
}
