// A tool's standard input is a socket. Its standard output and error are temporary files without a name, so it never
// waits for this process to read, and a kill leaves nothing behind. Its result is its standard output, opened by path.
#include "base/handle.h"
#include "base/memory.h"
#include "base/platform/posix/descriptor.h"
#include "base/platform/posix/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct tool_state {
    pid_t child; // 0 once it has been waited for
    int input;
    FILE *result, *errors;
    char name[64];
} tool_state;

static const dio_kind tool_kind = {"tool"};

static void release(tool_state *state) {
    if (!state) return;
    if (state->child) dio_end_child(state->child, NULL);
    if (state->input >= 0) close(state->input);
    if (state->result) fclose(state->result);
    if (state->errors) fclose(state->errors);
    dio_free(state);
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
        error_number = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    if (!error_number) *out = child;
    return error_number;
}

static int start(const char *const *arguments, tool_state *state) {
    int ends[2], error_number = open_temporary(&state->result);
    if (!error_number) error_number = open_temporary(&state->errors);
    if (error_number) return error_number;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    state->input = ends[0];
    dio_keep_dead_children();
    error_number = spawn(arguments, (int[]){ends[1], fileno(state->result), fileno(state->errors)}, &state->child);
    close(ends[1]);
    return error_number;
}

static const char **with_result_path(const char *const *arguments) {
    size_t count = 0;
    while (arguments[count]) count++;
    const char **copy = dio_allocate(count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = strcmp(arguments[i], DIO_TOOL_RESULT) == 0 ? "/dev/fd/1" : arguments[i];
    }
    return copy;
}

dio_status dio_tool_start(const char *const *arguments, dio_tool *out) {
    DIO_REQUIRE(arguments);
    DIO_REQUIRE(arguments[0]);
    DIO_REQUIRE(out);
    tool_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    state->input = -1;
    snprintf(state->name, sizeof state->name, "%s", arguments[0]);
    const char **words = with_result_path(arguments);
    int error_number = words ? start(words, state) : 0;
    dio_status status = !words         ? DIO_OUT_OF_MEMORY
                        : error_number ? dio_system_failure(state->name, "start the program", error_number)
                                       : dio_handle_create(&tool_kind, state, &out->id);
    dio_free(words);
    if (status) release(state);
    return status;
}

// ---- Running ----

dio_status dio_tool_write(dio_tool tool, const void *bytes, size_t size) {
    const tool_state *state = dio_handle_get(&tool_kind, tool.id, "tool");
    if (!state) return DIO_HANDLE;
    if (size) DIO_REQUIRE(bytes);
    int error_number = dio_send_bytes(state->input, bytes, size);
    return error_number ? dio_system_failure(state->name, "write to the program", error_number) : DIO_OK;
}

static dio_status explain_failure(const tool_state *state, int status) {
    if (WIFSIGNALED(status)) return dio_fail(DIO_IO, state->name, "the program died: %s", strsignal(WTERMSIG(status)));
    char line[256] = "";
    if (pread(fileno(state->errors), line, sizeof line - 1, 0) < 0) line[0] = '\0';
    line[strcspn(line, "\r\n")] = '\0';
    return dio_fail(DIO_IO, state->name, "the program ended with status %d%s%s", WEXITSTATUS(status), *line ? ": " : "",
                    line);
}

dio_status dio_tool_finish(dio_tool tool, char **out_bytes, size_t *out_size) {
    tool_state *state = dio_handle_get(&tool_kind, tool.id, "tool");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    if (!state->child) return dio_fail(DIO_STATE, "tool", "has finished already");
    int status = 0;
    shutdown(state->input, SHUT_WR);
    while (waitpid(state->child, &status, 0) < 0 && errno == EINTR) continue;
    state->child = 0;
    if (status) return explain_failure(state, status);
    return dio_read_descriptor(fileno(state->result), state->name, SIZE_MAX - 1, out_bytes, out_size);
}

void dio_tool_destroy(dio_tool tool) {
    release(dio_handle_destroy(&tool_kind, tool.id));
}
