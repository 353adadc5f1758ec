#include "base/platform/windows/system.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

// ---- Errors ----

// The common ones read as they do on other systems.
static int c_error_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DIRECTORY_NOT_SUPPORTED: return EISDIR;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return 0;
    }
}

void dio_describe_system_error(DWORD error, char *out, size_t size) {
    if (c_error_of(error) && strerror_s(out, size, c_error_of(error)) == 0) return;
    wchar_t words[128];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, error, 0, words, DIO_COUNT_OF(words), NULL);
    while (length && wcschr(L" .\r\n", words[length - 1])) words[--length] = L'\0';
    if (!length || !WideCharToMultiByte(CP_UTF8, 0, words, -1, out, (int)size, NULL, NULL)) {
        snprintf(out, size, "error %lu of Windows", error);
    }
}

void dio_raise_system(const char *path, const char *action, DWORD error) {
    char reason[256];
    dio_describe_system_error(error, reason, sizeof reason);
    dio_raise(DIO_IO, path, NULL, "cannot %s: %s", action, reason);
}

// ---- Text and paths ----

dio_status dio_widen(const char *text, wchar_t **out) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (!count) return dio_fail(DIO_IO, text, "is not UTF-8");
    *out = dio_allocate((size_t)count, sizeof **out);
    if (!*out) return DIO_OUT_OF_MEMORY;
    MultiByteToWideChar(CP_UTF8, 0, text, -1, *out, count);
    return DIO_OK;
}

dio_status dio_narrow(const wchar_t *text, char **out) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = dio_allocate((size_t)size + 1, 1);
    if (!narrow) return DIO_OUT_OF_MEMORY;
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    *out = narrow;
    return DIO_OK;
}

// `full` lies in the same array, with room in front of it.
static void add_prefix(wchar_t *start, const wchar_t *full) {
    bool is_unc = full[0] == L'\\' && full[1] == L'\\';
    bool has_prefix = is_unc && (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\';
    const wchar_t *prefix = has_prefix ? L"" : is_unc ? L"\\\\?\\UNC" : L"\\\\?\\";
    const wchar_t *rest = full + (is_unc && !has_prefix);
    wmemcpy(start, prefix, wcslen(prefix));
    wmemmove(start + wcslen(prefix), rest, wcslen(rest) + 1);
}

dio_status dio_system_path(const char *path, wchar_t **out) {
    enum { PREFIX_ROOM = 8 };
    wchar_t *given = NULL;
    DIO_TRY(dio_widen(path, &given));
    DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *made = dio_allocate(PREFIX_ROOM + (size_t)count + 1, sizeof *made);
    // One that has no full form, such as "", is then not found.
    if (made && count && GetFullPathNameW(given, count, made + PREFIX_ROOM, NULL) < count)
        add_prefix(made, made + PREFIX_ROOM);
    dio_free(given);
    *out = made;
    return made ? DIO_OK : DIO_OUT_OF_MEMORY;
}

// ---- Files ----

dio_status dio_open_path(const char *path, DWORD access, DWORD disposition, HANDLE *out, DWORD *out_error) {
    wchar_t *name = NULL;
    DIO_TRY(dio_system_path(path, &name));
    // Opening a device may have effects, or take a pipe from its reader.
    bool is_device = dio_is_device_path(name);
    *out = is_device ? INVALID_HANDLE_VALUE
                     : CreateFileW(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                   disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    *out_error = *out == INVALID_HANDLE_VALUE ? GetLastError() : 0;
    dio_free(name);
    return is_device ? dio_fail(DIO_IO, path, "is not a regular file") : DIO_OK;
}

static DWORD piece_of(size_t size) {
    return (DWORD)DIO_MIN(size, 1U << 24);
}

DWORD dio_read_handle_part(HANDLE file, uint64_t offset, void *bytes, size_t size, size_t *out_size) {
    if (!SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN)) return GetLastError();
    size_t done = 0;
    for (DWORD got = 1; got && done < size; done += got) {
        if (!ReadFile(file, (char *)bytes + done, piece_of(size - done), &got, NULL)) return GetLastError();
    }
    *out_size = done;
    return 0;
}

dio_status dio_read_handle(HANDLE file, const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    FILE_STANDARD_INFO about;
    if (GetFileType(file) != FILE_TYPE_DISK) return dio_fail(DIO_IO, path, "is not a regular file");
    if (!GetFileInformationByHandleEx(file, FileStandardInfo, &about, sizeof about)) {
        return dio_system_failure(path, "read the file", GetLastError());
    }
    if (about.Directory) return dio_system_failure(path, "read the file", ERROR_DIRECTORY_NOT_SUPPORTED);
    size_t size = (size_t)about.EndOfFile.QuadPart, done = 0;
    if (size > max_size) return dio_fail(DIO_LIMIT, path, "the file has %zu bytes; the limit is %zu", size, max_size);
    char *bytes = dio_allocate_raw(size + 1, 1);
    if (!bytes) return DIO_OUT_OF_MEMORY;
    DWORD error = dio_read_handle_part(file, 0, bytes, size, &done); // it may have shrunk meanwhile
    if (error) {
        dio_free(bytes);
        return dio_system_failure(path, "read the file", error);
    }
    bytes[done] = '\0';
    *out_bytes = bytes;
    *out_size = done;
    return DIO_OK;
}

DWORD dio_write_handle(HANDLE file, const void *bytes, size_t size) {
    for (const char *rest = bytes; size;) {
        DWORD written = 0;
        if (!WriteFile(file, rest, piece_of(size), &written, NULL)) return GetLastError();
        rest += written, size -= written;
    }
    return 0;
}

bool dio_wait_for_file(DWORD error, uint32_t *tries) {
    if ((error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) || *tries == 10) return false;
    Sleep(1U << (*tries)++);
    return true;
}
