// The types of thread.h on POSIX threads.
#pragma once

#include <pthread.h>

typedef pthread_mutex_t dio_mutex;
typedef pthread_cond_t dio_condition;
typedef pthread_once_t dio_once;
typedef pthread_t dio_native_thread;

#define DIO_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define DIO_CONDITION_INIT PTHREAD_COND_INITIALIZER
#define DIO_ONCE_INIT PTHREAD_ONCE_INIT
