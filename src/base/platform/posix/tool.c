// A tool's standard input is a socket. Its standard output and error are temporary files without a name, so it never
// waits for this process to read, and a kill leaves nothing behind. Its result is its standard output, opened by path.
#include "base/platform/tool.h"

#include "base/memory.h"
#include "base/platform/posix/descriptor.h"
#include "base/platform/posix/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

struct dio_running_tool {
    pid_t child; // 0 once it has been waited for
    int input;
    FILE *result, *errors;
};

void dio_running_tool_free(dio_running_tool *tool) {
    if (!tool) return;
    if (tool->child) dio_end_child(tool->child, NULL);
    if (tool->input >= 0) close(tool->input);
    if (tool->result) fclose(tool->result);
    if (tool->errors) fclose(tool->errors);
    dio_free(tool);
}

// ---- Starting. These return 0 or an errno value. ----

static int open_temporary(FILE **out) {
    *out = tmpfile();
    return *out && fcntl(fileno(*out), F_SETFD, FD_CLOEXEC) == 0 ? 0 : errno;
}

static int spawn(const char *const *arguments, const int streams[3], pid_t *out) {
    posix_spawn_file_actions_t actions;
    int error_number = posix_spawn_file_actions_init(&actions);
    if (error_number) return error_number;
    for (int i = 0; i < 3 && !error_number; i++) {
        error_number = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    pid_t child = 0;
    if (!error_number) {
        error_number = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, dio_environment());
    }
    posix_spawn_file_actions_destroy(&actions);
    if (!error_number) *out = child;
    return error_number;
}

static int start(const char *const *arguments, dio_running_tool *tool) {
    int ends[2], error_number = open_temporary(&tool->result);
    if (!error_number) error_number = open_temporary(&tool->errors);
    if (!error_number) error_number = dio_make_sockets(ends);
    if (error_number) return error_number;
    tool->input = ends[0];
    dio_keep_dead_children();
    error_number = spawn(arguments, (int[]){ends[1], fileno(tool->result), fileno(tool->errors)}, &tool->child);
    close(ends[1]);
    return error_number;
}

dio_status dio_running_tool_start(const char **arguments, dio_running_tool **out) {
    *out = dio_allocate(1, sizeof **out);
    if (!*out) return DIO_OUT_OF_MEMORY;
    (*out)->input = -1;
    dio_name_tool_result(arguments, "/dev/fd/1");
    int error_number = start(arguments, *out);
    return error_number ? dio_system_failure(arguments[0], "start the program", error_number) : DIO_OK;
}

// ---- Running ----

dio_status dio_running_tool_write(dio_running_tool *tool, const char *name, const void *bytes, size_t size) {
    int error_number = dio_send_bytes(tool->input, bytes, size);
    return error_number ? dio_system_failure(name, "write to the program", error_number) : DIO_OK;
}

void dio_running_tool_wait(dio_running_tool *tool, dio_process_exit *out_exit, char *errors, size_t size) {
    shutdown(tool->input, SHUT_WR);
    dio_wait_for_child(tool->child, out_exit);
    tool->child = 0;
    if (pread(fileno(tool->errors), errors, size, 0) < 0) errors[0] = '\0';
}

dio_status dio_running_tool_read(dio_running_tool *tool, const char *name, char **out_bytes, size_t *out_size) {
    return dio_read_descriptor(fileno(tool->result), name, SIZE_MAX - 1, out_bytes, out_size);
}
