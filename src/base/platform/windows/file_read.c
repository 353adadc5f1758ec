// Reading files, and asking about them.
#include "base/platform/windows/system.h"

#include <diorama/platform.h>

// Windows counts tenths of a microsecond since 1601.
static dio_file_time time_of(LARGE_INTEGER time) {
    const int64_t each_second = 10000000, seconds_to_1970 = 11644473600;
    return (dio_file_time){time.QuadPart / each_second - seconds_to_1970, time.QuadPart % each_second * 100};
}

// A junction is a link too. Other reparse points, such as a file in the cloud, are the files that they seem to be.
static bool is_link(const wchar_t *path) {
    WIN32_FIND_DATAW found;
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) return false;
    HANDLE search = FindFirstFileW(path, &found);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    return IsReparseTagNameSurrogate(found.dwReserved0);
}

static DWORD describe(HANDLE file, dio_file_info *out) {
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    out->kind = DIO_FILE_SPECIAL;
    if (GetFileType(file) != FILE_TYPE_DISK) return 0;
    if (!GetFileInformationByHandle(file, &about)) return GetLastError();
    if (!GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) return GetLastError();
    out->kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DIO_FILE_FOLDER : DIO_FILE_REGULAR;
    out->volume = about.dwVolumeSerialNumber;
    out->number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
    out->size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    out->modified = time_of(times.LastWriteTime);
    out->touched = time_of(times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime); // FAT has none
    return 0;
}

static bool means_absent(DWORD error) {
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND || error == ERROR_INVALID_NAME ||
           error == ERROR_CANT_RESOLVE_FILENAME || error == ERROR_DIRECTORY;
}

dio_status dio_get_file_info(const char *path, dio_file_info *out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    wchar_t *name = NULL;
    DIO_TRY(dio_system_path(path, &name));
    bool is_device = dio_is_device_path(name);
    dio_file_info info = {.kind = DIO_FILE_SPECIAL, .is_link = !is_device && is_link(name)};
    dio_free(name);
    HANDLE file = NULL;
    DWORD error = 0;
    if (!is_device) DIO_TRY(dio_open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &file, &error));
    if (!is_device && !error) error = describe(file, &info);
    dio_close_handle(file);
    if (error && !means_absent(error)) return dio_system_failure(path, "look at the file", error);
    *out = error ? (dio_file_info){.kind = DIO_FILE_NONE} : info;
    return DIO_OK;
}

dio_status dio_get_stream_info(dio_stream stream, dio_file_info *out) {
    DIO_REQUIRE(out);
    dio_file_info info = {0};
    HANDLE file = GetStdHandle(STD_INPUT_HANDLE - (DWORD)stream);
    *out = file && file != INVALID_HANDLE_VALUE && !describe(file, &info) ? info : (dio_file_info){0};
    return DIO_OK;
}

dio_file_time dio_file_time_now(void) {
    const LONGLONG tick = 160000; // a file system's clock may lag by this much: 16 ms
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return time_of((LARGE_INTEGER){.QuadPart = ((LONGLONG)now.dwHighDateTime << 32 | now.dwLowDateTime) - tick});
}

dio_status dio_read_file(const char *path, size_t max_size, char **out_bytes, size_t *out_size) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    HANDLE file = NULL;
    DWORD error = 0;
    DIO_TRY(dio_open_path(path, GENERIC_READ, OPEN_EXISTING, &file, &error));
    if (error) return dio_system_failure(path, "open the file", error);
    dio_status status = dio_read_handle(file, path, max_size, out_bytes, out_size);
    CloseHandle(file);
    return status;
}

dio_status dio_read_file_part(const char *path, uint64_t offset, void *bytes, size_t size, size_t *out_size) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(bytes);
    DIO_REQUIRE(out_size);
    HANDLE file = NULL;
    DWORD error = 0;
    DIO_TRY(dio_open_path(path, GENERIC_READ, OPEN_EXISTING, &file, &error));
    if (error) return dio_system_failure(path, "open the file", error);
    error = dio_read_handle_part(file, offset, bytes, size, out_size);
    CloseHandle(file);
    return error ? dio_system_failure(path, "read the file", error) : DIO_OK;
}
