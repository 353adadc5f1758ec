// The types of thread.h on Windows, without its headers. The first three are each one pointer there, and start as zero.
#pragma once

#include <stdint.h>

typedef struct dio_mutex {
    void *state;
} dio_mutex;
typedef struct dio_condition {
    void *state;
} dio_condition;
typedef struct dio_once {
    void *state;
} dio_once;
typedef uintptr_t dio_native_thread;

#define DIO_MUTEX_INIT {0}
#define DIO_CONDITION_INIT {0}
#define DIO_ONCE_INIT {0}
