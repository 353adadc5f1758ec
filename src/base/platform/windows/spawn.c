#include "base/platform/windows/spawn.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

// Windows reports a crash as an exit status from here up.
static const DWORD first_crash = 0xC0000000, killed = 0xC000013A;

// Backslashes are doubled only in front of a quote: Microsoft, "Parsing C command-line arguments".
static void append_quoted(dio_text *line, const char *argument) {
    dio_text_print(line, "%s\"", line->length ? " " : "");
    for (const char *at = argument; *at;) {
        size_t slashes = strspn(at, "\\");
        dio_text_append(line, at, slashes);
        if (at[slashes] == '"' || !at[slashes]) dio_text_append(line, at, slashes);
        at += slashes;
        if (*at == '"') dio_text_append(line, "\\", 1);
        if (*at) dio_text_append(line, at++, 1);
    }
    dio_text_append(line, "\"", 1);
}

static dio_status make_command_line(const char *const *arguments, wchar_t **out) {
    dio_text line = {0};
    for (; *arguments; arguments++) append_quoted(&line, *arguments);
    dio_status status = line.status ? line.status : dio_widen(line.chars ? line.chars : "", out);
    dio_free(line.chars);
    return status;
}

// Makes copies that can be inherited, and lists them. Returns how many there are.
static size_t copy_streams(const HANDLE given[3], STARTUPINFOW *start, HANDLE copies[3]) {
    HANDLE *const places[] = {&start->hStdInput, &start->hStdOutput, &start->hStdError};
    HANDLE self = GetCurrentProcess();
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        if (!given[i] || given[i] == INVALID_HANDLE_VALUE) continue;
        if (DuplicateHandle(self, given[i], self, places[i], 0, TRUE, DUPLICATE_SAME_ACCESS))
            copies[count++] = *places[i];
    }
    return count;
}

// Returns 0 or the system's error.
static DWORD create(const dio_spawning *how, wchar_t *line, HANDLE *out_child) {
    void *room[32];
    HANDLE listed[4];
    PROCESS_INFORMATION made = {0};
    STARTUPINFOEXW start = {{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES}, (void *)room};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &(SIZE_T){sizeof room})) return GetLastError();
    size_t copies = copy_streams(how->streams, &start.StartupInfo, listed);
    listed[copies] = how->channel;
    bool is_started = UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, listed,
                                                (copies + (how->channel != NULL)) * sizeof *listed, NULL, NULL) &&
                      CreateProcessW(how->program, line, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                                     &start.StartupInfo, &made);
    DWORD error = is_started ? 0 : GetLastError();
    for (size_t i = 0; i < copies; i++) CloseHandle(listed[i]);
    DeleteProcThreadAttributeList(start.lpAttributeList);
    dio_close_handle(made.hThread);
    *out_child = made.hProcess;
    return error;
}

dio_status dio_spawn(const dio_spawning *how, HANDLE *out_child) {
    wchar_t *line = NULL;
    DIO_TRY(make_command_line(how->arguments, &line));
    DWORD error = create(how, line, out_child);
    dio_free(line);
    return error ? dio_system_failure(how->name, how->action, error) : DIO_OK;
}

static const char *name_of_crash(DWORD status) {
    switch (status) {
    case EXCEPTION_ACCESS_VIOLATION: return "Access violation";
    case EXCEPTION_STACK_OVERFLOW: return "Stack overflow";
    case STATUS_STACK_BUFFER_OVERRUN: return "Aborted"; // which abort() ends with too
    default: return status == killed ? "Killed" : "Exception";
    }
}

void dio_end_child(HANDLE child, dio_process_exit *out) {
    DWORD status = killed;
    TerminateProcess(child, killed); // this changes nothing for one that is already on its way out
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    if (!out) return;
    *out = (dio_process_exit){.status = status >= first_crash ? -1 : (int32_t)(status & INT32_MAX)};
    if (out->status < 0) snprintf(out->reason, sizeof out->reason, "%s (0x%08lX)", name_of_crash(status), status);
}
