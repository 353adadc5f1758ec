// A child that is forked while a device lives has the driver's memory and locks, but none of its threads. Any call into
// the driver may then hang or crash, even for a new device, so the child gets an error instead.
#pragma once

#include "base/error.h"

// Whether this process is such a child. Destroying then does nothing.
extern bool dio_gpu_is_forked;

// Every device is counted from its opening to its closing.
void dio_count_device(int change);

static inline dio_status dio_check_not_forked(void) {
    if (!DIO_UNLIKELY(dio_gpu_is_forked)) return DIO_OK;
    return dio_fail_with_fix(DIO_STATE, "gpu", "Fork before creating a device, or start the child with exec.",
                             "this process was forked while a device was open, so it cannot use the GPU");
}
