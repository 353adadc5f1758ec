// Writing a file whole or not at all: the bytes go into a temporary file beside it, which then takes its name.
#include "base/memory.h"
#include "base/platform/paths.h"
#include "base/platform/windows/system.h"

#include <diorama/platform.h>

#include <wchar.h>

typedef enum ending { REPLACE, TAKE_FREE_NAME, DISCARD } ending;

typedef struct new_file {
    wchar_t *path, *temporary;
    void *permissions; // of the file that it replaces, or NULL
    HANDLE handle;
} new_file;

// Some file systems have none, which is no error.
static dio_status read_permissions(new_file *file) {
    DWORD size = 0;
    GetFileSecurityW(file->path, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (!size) return DIO_OK;
    file->permissions = dio_allocate(size, 1);
    if (!file->permissions) return DIO_OUT_OF_MEMORY;
    if (GetFileSecurityW(file->path, DACL_SECURITY_INFORMATION, file->permissions, size, &size)) return DIO_OK;
    dio_free(file->permissions);
    file->permissions = NULL;
    return DIO_OK;
}

static dio_status name_files(const char *path, new_file *out) {
    char *temporary = NULL;
    DIO_TRY(dio_system_path(path, &out->path));
    DIO_TRY(dio_name_temporary(path, GetCurrentProcessId(), &temporary));
    dio_status status = dio_system_path(temporary, &out->temporary);
    dio_free(temporary);
    return status ? status : read_permissions(out);
}

// ---- These return 0 or the system's error ----

static DWORD delete_on_close(HANDLE file, bool is_deleted) {
    FILE_DISPOSITION_INFO info = {is_deleted};
    return SetFileInformationByHandle(file, FileDispositionInfo, &info, sizeof info) ? 0 : GetLastError();
}

// Until it is whole, the system deletes it if the process is killed.
static DWORD write_temporary(new_file *file, const void *bytes, size_t size) {
    SECURITY_ATTRIBUTES security = {sizeof security, file->permissions, FALSE};
    DeleteFileW(file->temporary); // a killed process with the same id may have left one
    file->handle = CreateFileW(file->temporary, GENERIC_WRITE | DELETE, 0, &security, CREATE_NEW, 0, NULL);
    if (file->handle == INVALID_HANDLE_VALUE) return GetLastError();
    bool is_marked = !delete_on_close(file->handle, true);
    DWORD error = dio_write_handle(file->handle, bytes, size);
    return error || !is_marked ? error : delete_on_close(file->handle, false);
}

// On NTFS this replaces even a file that somebody is reading, as POSIX does.
static bool replace_while_open(const new_file *file) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    size_t length = wcslen(file->path), size = sizeof(FILE_RENAME_INFO) + length * sizeof(wchar_t);
    FILE_RENAME_INFO *info = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
    if (!info) return false;
    info->Flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS;
    info->FileNameLength = (DWORD)(length * sizeof(wchar_t));
    wmemcpy(info->FileName, file->path, length);
    bool is_done =
        SetFileInformationByHandle(file->handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, info, (DWORD)size);
    HeapFree(GetProcessHeap(), 0, info);
    return is_done;
}

static DWORD finish(new_file *file, ending how) {
    if (how == REPLACE && replace_while_open(file)) return 0;
    bool is_closed = CloseHandle(file->handle);
    file->handle = NULL;
    if (!is_closed) return GetLastError();
    if (how == DISCARD) return DeleteFileW(file->temporary) ? 0 : GetLastError();
    for (uint32_t tries = 0;;) {
        if (MoveFileExW(file->temporary, file->path, how == REPLACE ? MOVEFILE_REPLACE_EXISTING : 0)) return 0;
        DWORD error = GetLastError();
        if (!dio_wait_for_file(error, &tries)) return error;
    }
}

// ---- The interface ----

static dio_status check_name(const char *path, ending how) {
    if (dio_path_has_reserved_name(path)) {
        return dio_fail(DIO_IO, path, "cannot write the file: Windows reserves that name, or a character in it");
    }
    dio_file_info old;
    DIO_TRY(dio_get_file_info(path, &old));
    if (old.kind != DIO_FILE_NONE && how == TAKE_FREE_NAME) return dio_fail_name_is_taken(path);
    return old.kind == DIO_FILE_NONE || old.kind == DIO_FILE_REGULAR ? DIO_OK : dio_fail_not_replaceable(path);
}

static dio_status write_and_finish(const char *path, const void *bytes, size_t size, ending how) {
    DIO_REQUIRE(path);
    if (size) DIO_REQUIRE(bytes);
    DIO_TRY(check_name(path, how));
    new_file file = {0};
    dio_status status = name_files(path, &file);
    DWORD error = status ? 0 : write_temporary(&file, bytes, size);
    if (!status && !error) error = finish(&file, how);
    dio_close_handle(file.handle);
    if (error) DeleteFileW(file.temporary);
    dio_free(file.path);
    dio_free(file.temporary);
    dio_free(file.permissions);
    bool is_taken = error == ERROR_ALREADY_EXISTS || error == ERROR_FILE_EXISTS;
    if (is_taken && how == TAKE_FREE_NAME) return dio_fail_name_is_taken(path);
    return error ? dio_system_failure(path, "write the file", error) : status;
}

dio_status dio_write_file(const char *path, const void *bytes, size_t size) {
    return write_and_finish(path, bytes, size, REPLACE);
}

dio_status dio_create_file(const char *path, const void *bytes, size_t size) {
    return write_and_finish(path, bytes, size, TAKE_FREE_NAME);
}

dio_status dio_check_writable(const char *path) {
    return write_and_finish(path, NULL, 0, DISCARD);
}

dio_status dio_remove_file(const char *path) {
    DIO_REQUIRE(path);
    wchar_t *name = NULL;
    DIO_TRY(dio_system_path(path, &name));
    DWORD attributes = GetFileAttributesW(name);
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
    DWORD error = (is_folder ? RemoveDirectoryW(name) : DeleteFileW(name)) ? 0 : GetLastError();
    dio_free(name);
    return error ? dio_system_failure(path, "remove the file", error) : DIO_OK;
}
