// What the sources for Windows share: its headers, its errors, and its UTF-16.
#pragma once

#include "base/error.h"

#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>

// The system's words for an error, on one line.
void dio_describe_system_error(DWORD error, char *out, size_t size);

// Raises DIO_IO as "cannot <action>: <the system's reason>", and evaluates to it.
#define dio_system_failure(path, action, error) (dio_raise_system(path, action, error), (dio_status)DIO_IO)
void dio_raise_system(const char *path, const char *action, DWORD error);

// Release each result with dio_free. dio_widen fails with DIO_IO for text that is not UTF-8.
dio_status dio_widen(const char *text, wchar_t **out);
dio_status dio_narrow(const wchar_t *text, char **out);

// The path as the system takes it at any length: absolute, and with \\?\ in front. A device has \\.\ instead.
dio_status dio_system_path(const char *path, wchar_t **out);

static inline bool dio_is_device_path(const wchar_t *system_path) {
    return system_path[2] == L'.';
}

static inline void dio_close_handle(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
}

// Opens a file or a folder, and keeps nobody from changing or replacing it. *out_error is 0 unless the system refused.
dio_status dio_open_path(const char *path, DWORD access, DWORD disposition, HANDLE *out, DWORD *out_error);

// dio_read_file of a file that is open, from its start. `path` is for errors.
dio_status dio_read_handle(HANDLE file, const char *path, size_t max_size, char **out_bytes, size_t *out_size);

// These return 0 or the system's error.
DWORD dio_read_handle_part(HANDLE file, uint64_t offset, void *bytes, size_t size, size_t *out_size);
DWORD dio_write_handle(HANDLE file, const void *bytes, size_t size);

// Whether to try again after that error. A virus scanner or an indexer holds each new file for a moment, so this
// sleeps and says yes for about a second. *tries starts at 0.
bool dio_wait_for_file(DWORD error, uint32_t *tries);
