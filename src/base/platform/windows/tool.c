// A tool's standard input is a pipe. Its standard output and error are temporary files, so it never waits for this
// process to read. Its result is its standard output, opened by path.
#include "base/platform/tool.h"

#include "base/memory.h"
#include "base/platform/windows/spawn.h"

#include <string.h>

enum { LONGEST_PATH = 1 << 15 };

struct dio_running_tool {
    HANDLE child; // NULL once it has been waited for
    HANDLE input, result, errors;
    wchar_t result_path[MAX_PATH];
};

void dio_running_tool_free(dio_running_tool *tool) {
    if (!tool) return;
    if (tool->child) dio_end_child(tool->child, NULL);
    dio_close_handle(tool->input);
    dio_close_handle(tool->result);
    dio_close_handle(tool->errors);
    if (*tool->result_path) DeleteFileW(tool->result_path);
    dio_free(tool);
}

// ---- Starting ----

static bool open_temporary(wchar_t path[MAX_PATH], DWORD flags, HANDLE *out) {
    wchar_t folder[MAX_PATH + 1];
    if (!GetTempPathW(DIO_COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"dio", 0, path)) return false;
    *out = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING,
                       FILE_ATTRIBUTE_TEMPORARY | flags, NULL);
    return *out != INVALID_HANDLE_VALUE;
}

// Only on PATH, and only an .exe. The system would also take one from the current folder, and would hand a batch file's
// arguments to a shell.
static dio_status find_program(const char *name, wchar_t *out) {
    wchar_t *wide = NULL, *folders = out + LONGEST_PATH;
    DIO_TRY(dio_widen(name, &wide));
    GetEnvironmentVariableW(L"PATH", folders, LONGEST_PATH);
    DWORD length = *folders ? SearchPathW(folders, wide, L".exe", LONGEST_PATH, out, NULL) : 0;
    dio_free(wide);
    bool is_found = length > 4 && length < LONGEST_PATH && !_wcsicmp(out + length - 4, L".exe");
    return is_found ? DIO_OK : dio_system_failure(name, "start the program", ERROR_FILE_NOT_FOUND);
}

static dio_status start(const char **arguments, dio_running_tool *tool, wchar_t *program, HANDLE *its_input) {
    wchar_t errors_path[MAX_PATH];
    DIO_TRY(find_program(arguments[0], program));
    if (!open_temporary(tool->result_path, 0, &tool->result) ||
        !open_temporary(errors_path, FILE_FLAG_DELETE_ON_CLOSE, &tool->errors) ||
        !CreatePipe(its_input, &tool->input, NULL, 1 << 20)) {
        return dio_system_failure(arguments[0], "start the program", GetLastError());
    }
    char *result = NULL;
    DIO_TRY(dio_narrow(tool->result_path, &result));
    dio_name_tool_result(arguments, result);
    dio_spawning how = {program, arguments,    {*its_input, tool->result, tool->errors},
                        NULL,    arguments[0], "start the program"};
    dio_status status = dio_spawn(&how, &tool->child);
    dio_free(result);
    return status;
}

dio_status dio_running_tool_start(const char **arguments, dio_running_tool **out) {
    HANDLE its_input = NULL;
    wchar_t *room = dio_allocate(2 * (size_t)LONGEST_PATH, sizeof *room);
    *out = room ? dio_allocate(1, sizeof **out) : NULL;
    dio_status status = *out ? start(arguments, *out, room, &its_input) : DIO_OUT_OF_MEMORY;
    dio_close_handle(its_input);
    dio_free(room);
    return status;
}

// ---- Running ----

dio_status dio_running_tool_write(dio_running_tool *tool, const char *name, const void *bytes, size_t size) {
    DWORD error = dio_write_handle(tool->input, bytes, size);
    return error ? dio_system_failure(name, "write to the program", error) : DIO_OK;
}

void dio_running_tool_wait(dio_running_tool *tool, dio_process_exit *out_exit, char *errors, size_t size) {
    CloseHandle(tool->input);
    WaitForSingleObject(tool->child, INFINITE);
    dio_end_child(tool->child, out_exit);
    tool->input = tool->child = NULL;
    dio_read_handle_part(tool->errors, 0, errors, size, &size);
}

dio_status dio_running_tool_read(dio_running_tool *tool, const char *name, char **out_bytes, size_t *out_size) {
    return dio_read_handle(tool->result, name, SIZE_MAX - 1, out_bytes, out_size);
}
