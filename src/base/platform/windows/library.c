#include "base/platform/library.h"

#include "base/platform/windows/system.h"

#include <string.h>

static _Thread_local char last_error[256];

// Neither the current folder nor PATH is searched, since a model may lie beside a stranger's DLL.
dio_library *dio_library_open(const char *name) {
    wchar_t given[MAX_PATH] = L"", full[MAX_PATH] = L"";
    MultiByteToWideChar(CP_UTF8, 0, name, -1, given, MAX_PATH - 1);
    bool is_path = strpbrk(name, "/\\") && GetFullPathNameW(given, MAX_PATH, full, NULL);
    DWORD search = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_path ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
    HMODULE library = LoadLibraryExW(is_path ? full : given, NULL, search);
    if (!library) dio_describe_system_error(GetLastError(), last_error, sizeof last_error);
    return (dio_library *)library;
}

const char *dio_library_error(void) {
    return last_error;
}

void dio_library_close(dio_library *library) {
    if (library) FreeLibrary((HMODULE)library);
}

dio_function dio_library_function(dio_library *library, const char *name) {
    return library ? (dio_function)GetProcAddress((HMODULE)library, name) : NULL;
}
