#include "base/platform/thread.h"

#include "base/platform/windows/system.h"

#include <process.h>

_Static_assert(sizeof(dio_mutex) == sizeof(SRWLOCK) && sizeof(dio_condition) == sizeof(CONDITION_VARIABLE) &&
                   sizeof(dio_once) == sizeof(INIT_ONCE),
               "each is one pointer");

void dio_mutex_lock(dio_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool dio_mutex_try_lock(dio_mutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void dio_mutex_unlock(dio_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void dio_mutex_destroy(dio_mutex *mutex) {
    (void)mutex;
}

void dio_condition_wait(dio_condition *condition, dio_mutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void dio_condition_signal(dio_condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void dio_condition_broadcast(dio_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void dio_condition_destroy(dio_condition *condition) {
    (void)condition;
}

static BOOL CALLBACK run_once(INIT_ONCE *once, void *function, void **result) {
    (void)once, (void)result;
    (*(void (**)(void))function)();
    return TRUE;
}

void dio_call_once(dio_once *once, void (*function)(void)) {
    InitOnceExecuteOnce((INIT_ONCE *)once, run_once, &function, NULL);
}

static unsigned __stdcall run_thread(void *context) {
    const dio_thread *thread = context;
    thread->function(thread->argument);
    return 0;
}

// FreeLibrary must not unmap the code of threads that are still running.
static void pin_library(void) {
    static const wchar_t inside;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &inside, &(HMODULE){0});
}

bool dio_thread_start(dio_thread *thread, void (*function)(void *argument), void *argument) {
    pin_library();
    thread->function = function;
    thread->argument = argument;
    thread->native =
        _beginthreadex(NULL, DIO_THREAD_STACK_BYTES, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->native != 0;
}

void dio_thread_join(dio_thread *thread) {
    WaitForSingleObject((HANDLE)thread->native, INFINITE);
    CloseHandle((HANDLE)thread->native);
}

uint32_t dio_core_count(void) {
    DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores ? cores : 1;
}

void dio_on_fork(void (*function)(void)) {
    (void)function;
}
