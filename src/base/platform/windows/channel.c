// The channel is a pipe that goes both ways. The child inherits its end, and finds the handle in its environment.
#include "base/platform/channel.h"

#include "base/memory.h"
#include "base/platform/thread.h"
#include "base/platform/windows/spawn.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wchar.h>

enum { PIPE_BYTES = 1 << 16, LONGEST_PATH = 1 << 15 };
static const wchar_t variable[] = L"" DIO_CHANNEL_VARIABLE;

// It allows one client, which is made here. Returns 0 or the system's error.
static DWORD make_pipe(HANDLE ends[2]) {
    static atomic_uint serial;
    wchar_t name[64];
    swprintf(name, DIO_COUNT_OF(name), L"\\\\.\\pipe\\diorama-%lu-%u", GetCurrentProcessId(),
             atomic_fetch_add(&serial, 1));
    ends[0] = CreateNamedPipeW(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                               PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (ends[0] == INVALID_HANDLE_VALUE) return GetLastError();
    ends[1] = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0,
                          &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, OPEN_EXISTING,
                          FILE_FLAG_OVERLAPPED, NULL);
    return ends[1] == INVALID_HANDLE_VALUE ? GetLastError() : 0;
}

// The variable is this process's only while the child starts.
static dio_status spawn_self(const char *const *arguments, HANDLE its_end, HANDLE *out) {
    static dio_mutex lock = DIO_MUTEX_INIT;
    wchar_t value[24], *program = dio_allocate(LONGEST_PATH, sizeof *program);
    if (!program) return DIO_OUT_OF_MEMORY;
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    swprintf(value, DIO_COUNT_OF(value), L"%llu", (unsigned long long)(uintptr_t)its_end);
    dio_spawning how = {
        program,
        arguments,
        {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)},
        its_end,
        "",
        "start a process"};
    dio_mutex_lock(&lock);
    SetEnvironmentVariableW(variable, value);
    dio_status status = dio_spawn(&how, out);
    SetEnvironmentVariableW(variable, NULL);
    dio_mutex_unlock(&lock);
    dio_free(program);
    return status;
}

dio_status dio_channel_to_new_child(const char *const *arguments, dio_channel *out) {
    HANDLE ends[2] = {0}, child = NULL;
    DWORD error = make_pipe(ends);
    dio_status status =
        error ? dio_system_failure("", "start a process", error) : spawn_self(arguments, ends[1], &child);
    dio_close_handle(ends[1]);
    if (status) dio_close_handle(ends[0]);
    *out = (dio_channel){(intptr_t)child, (intptr_t)ends[0]};
    return status;
}

bool dio_channel_to_parent(dio_channel *out) {
    const char *value = getenv(DIO_CHANNEL_VARIABLE);
    *out = (dio_channel){0, value ? (intptr_t)strtoull(value, NULL, 10) : 0};
    if (!out->end || GetFileType((HANDLE)out->end) != FILE_TYPE_PIPE) return false;
    SetErrorMode(GetErrorMode() |
                 SEM_NOGPFAULTERRORBOX); // the parent reports a crash, and nobody may be there to click
    return SetHandleInformation((HANDLE)out->end, HANDLE_FLAG_INHERIT, 0);
}

// Waits for a read or a write that has begun. Returns 0 or the system's error; ERROR_OPERATION_ABORTED past the time.
static DWORD complete(HANDLE pipe, bool is_done, OVERLAPPED *transfer, DWORD milliseconds, DWORD *out_size) {
    DWORD error = is_done ? 0 : GetLastError();
    if (error == ERROR_IO_PENDING && WaitForSingleObject(transfer->hEvent, milliseconds) != WAIT_OBJECT_0) {
        CancelIoEx(pipe, transfer);
    }
    if (!error || error == ERROR_IO_PENDING)
        error = GetOverlappedResult(pipe, transfer, out_size, TRUE) ? 0 : GetLastError();
    dio_close_handle(transfer->hEvent);
    return error;
}

dio_status dio_channel_send(dio_channel channel, const void *bytes, size_t size) {
    HANDLE pipe = (HANDLE)channel.end;
    for (const char *rest = bytes; size;) {
        OVERLAPPED transfer = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
        bool is_done = transfer.hEvent && WriteFile(pipe, rest, (DWORD)DIO_MIN(size, PIPE_BYTES), NULL, &transfer);
        DWORD sent = 0, error = complete(pipe, is_done, &transfer, INFINITE, &sent);
        if (error) return dio_system_failure("process", "send the message", error);
        rest += sent, size -= sent;
    }
    return DIO_OK;
}

bool dio_channel_receive(dio_channel channel, double seconds, void *bytes, size_t size, size_t *out_size) {
    HANDLE pipe = (HANDLE)channel.end;
    OVERLAPPED transfer = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    bool is_done = transfer.hEvent && ReadFile(pipe, bytes, (DWORD)size, NULL, &transfer);
    DWORD got = 0, error = complete(pipe, is_done, &transfer, (DWORD)ceil(seconds * 1000), &got);
    *out_size = got;
    return !error || error == ERROR_OPERATION_ABORTED;
}

void dio_channel_close(dio_channel channel, dio_process_exit *out_exit) {
    if (channel.child) dio_end_child((HANDLE)channel.child, out_exit);
    CloseHandle((HANDLE)channel.end);
}
