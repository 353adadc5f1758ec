#include "base/platform/tool.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

typedef struct tool_state {
    dio_running_tool *running;
    bool has_finished;
    char name[64];
} tool_state;

static const dio_kind tool_kind = {"tool"};

static void release(tool_state *state) {
    if (state) dio_running_tool_free(state->running);
    dio_free(state);
}

void dio_name_tool_result(const char **arguments, const char *path) {
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, DIO_TOOL_RESULT) == 0) *arguments = path;
    }
}

dio_status dio_tool_start(const char *const *arguments, dio_tool *out) {
    DIO_REQUIRE(arguments);
    DIO_REQUIRE(arguments[0]);
    DIO_REQUIRE(out);
    size_t count = 0;
    while (arguments[count]) count++;
    tool_state *state = dio_allocate(1, sizeof *state);
    if (!state) return DIO_OUT_OF_MEMORY;
    snprintf(state->name, sizeof state->name, "%s", arguments[0]);
    const char **copy = dio_duplicate(arguments, count + 1, sizeof *copy);
    dio_status status = copy ? dio_running_tool_start(copy, &state->running) : DIO_OUT_OF_MEMORY;
    if (!status) status = dio_handle_create(&tool_kind, state, &out->id);
    dio_free(copy);
    if (status) release(state);
    return status;
}

dio_status dio_tool_write(dio_tool tool, const void *bytes, size_t size) {
    const tool_state *state = dio_handle_get(&tool_kind, tool.id, "tool");
    if (!state) return DIO_HANDLE;
    if (size) DIO_REQUIRE(bytes);
    return dio_running_tool_write(state->running, state->name, bytes, size);
}

dio_status dio_tool_finish(dio_tool tool, char **out_bytes, size_t *out_size) {
    tool_state *state = dio_handle_get(&tool_kind, tool.id, "tool");
    if (!state) return DIO_HANDLE;
    DIO_REQUIRE(out_bytes);
    DIO_REQUIRE(out_size);
    if (state->has_finished) return dio_fail(DIO_STATE, "tool", "has finished already");
    state->has_finished = true;
    dio_process_exit end;
    char line[256] = "";
    dio_running_tool_wait(state->running, &end, line, sizeof line - 1);
    if (end.status == 0) return dio_running_tool_read(state->running, state->name, out_bytes, out_size);
    if (end.status < 0) return dio_fail(DIO_IO, state->name, "the program died: %s", end.reason);
    line[strcspn(line, "\r\n")] = '\0';
    return dio_fail(DIO_IO, state->name, "the program ended with status %d%s%s", end.status, *line ? ": " : "", line);
}

void dio_tool_destroy(dio_tool tool) {
    release(dio_handle_destroy(&tool_kind, tool.id));
}
