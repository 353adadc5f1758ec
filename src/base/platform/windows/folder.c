#include "base/memory.h"
#include "base/platform/paths.h"
#include "base/platform/windows/system.h"
#include "base/text.h"

#include <diorama/platform.h>

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

dio_status dio_create_one_folder(const char *path) {
    dio_file_info info = {0};
    if (dio_path_has_reserved_name(path)) return dio_system_failure(path, "make the folder", ERROR_INVALID_NAME);
    wchar_t *name = NULL;
    DIO_TRY(dio_system_path(path, &name));
    DWORD error = CreateDirectoryW(name, NULL) ? 0 : GetLastError();
    dio_free(name);
    if (error) DIO_TRY(dio_get_file_info(path, &info));
    if (!error || info.kind == DIO_FILE_FOLDER) return DIO_OK;
    return dio_system_failure(path, "make the folder", error == ERROR_ALREADY_EXISTS ? ERROR_DIRECTORY : error);
}

// ---- Listing ----

typedef DIO_ARRAY(char *) name_list;

static dio_status add_name(name_list *names, const wchar_t *name) {
    if (!wcscmp(name, L".") || !wcscmp(name, L"..")) return DIO_OK;
    DIO_TRY(dio_array_reserve(names, names->count + 1));
    DIO_TRY(dio_narrow(name, &names->items[names->count]));
    names->count++;
    return DIO_OK;
}

static dio_status read_names(const char *path, const wchar_t *pattern, name_list *names) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileExW(pattern, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    bool has_more = search != INVALID_HANDLE_VALUE;
    dio_status status = DIO_OK;
    while (has_more && !(status = add_name(names, found.cFileName))) has_more = FindNextFileW(search, &found);
    DWORD error = GetLastError();
    if (search != INVALID_HANDLE_VALUE) FindClose(search);
    bool is_complete = error == ERROR_NO_MORE_FILES || error == ERROR_FILE_NOT_FOUND; // as an empty drive has it
    return status || is_complete ? status : dio_system_failure(path, "list the folder", error);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

dio_status dio_list_folder(const char *path, dio_folder_entry_fn visit, void *user) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(visit);
    if (!*path) return dio_system_failure(path, "list the folder", ERROR_PATH_NOT_FOUND);
    dio_text all = {0};
    wchar_t *pattern = NULL;
    name_list names = {0};
    dio_text_print(&all, "%s%s*", path, *dio_name_in_path(path) ? "/" : "");
    dio_status status = all.status ? all.status : dio_system_path(all.chars, &pattern);
    if (!status) status = read_names(path, pattern, &names);
    if (!status && names.count) qsort(names.items, names.count, sizeof *names.items, by_name);
    for (size_t i = 0; i < names.count; i++) {
        if (!status) visit(names.items[i], user);
        dio_free(names.items[i]);
    }
    dio_free(names.items);
    dio_free(pattern);
    dio_free(all.chars);
    return status;
}

// ---- Resolving ----

// Takes the \\?\ away.
static dio_status plain_form(wchar_t *name, char **out) {
    bool is_unc = !wcsncmp(name, L"\\\\?\\UNC\\", 8);
    if (is_unc) name[6] = L'\\';
    DIO_TRY(dio_narrow(name + (is_unc ? 6 : wcsncmp(name, L"\\\\?\\", 4) ? 0 : 4), out));
    dio_path_use_slashes(*out);
    return DIO_OK;
}

// Fails with `error` if the file, or a folder between it and its drive or share, is a link.
static dio_status check_no_links(char *plain, const char *path, DWORD error) {
    const char *root = plain + dio_path_root_length(plain);
    for (char *end = plain + strlen(plain); end > root; end--) {
        char cut = *end;
        if (cut && cut != '/') continue;
        dio_file_info info = {0};
        *end = '\0';
        dio_status status = dio_get_file_info(plain, &info);
        *end = cut;
        if (status || info.is_link) return status ? status : dio_system_failure(path, "resolve the path", error);
    }
    return DIO_OK;
}

// Some drives, such as those in memory, cannot tell where a file is. A path with no link in it is its own answer.
static dio_status path_without_links(const char *path, DWORD error, char **out) {
    wchar_t *name = NULL;
    char *plain = NULL;
    DIO_TRY(dio_system_path(path, &name));
    size_t length = wcslen(name);
    if (name[length - 1] == L'\\' && name[length - 2] != L':') name[length - 1] = L'\0';
    dio_status status = plain_form(name, &plain);
    dio_free(name);
    if (!status) status = check_no_links(plain, path, error);
    if (status) dio_free(plain);
    if (!status) *out = plain;
    return status;
}

static dio_status final_path(HANDLE file, const char *path, char **out) {
    DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    if (!count) return path_without_links(path, GetLastError(), out);
    wchar_t *name = dio_allocate(count + 1, sizeof *name);
    if (!name) return DIO_OUT_OF_MEMORY;
    GetFinalPathNameByHandleW(file, name, count + 1, 0);
    dio_status status = plain_form(name, out);
    dio_free(name);
    return status;
}

dio_status dio_resolve_path(const char *path, char **out) {
    DIO_REQUIRE(path);
    DIO_REQUIRE(out);
    HANDLE file = NULL;
    DWORD error = 0;
    DIO_TRY(dio_open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &file, &error));
    if (error) return dio_system_failure(path, "resolve the path", error);
    dio_status status = final_path(file, path, out);
    CloseHandle(file);
    return status;
}
