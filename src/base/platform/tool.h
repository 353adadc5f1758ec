// Each system's part of a dio_tool. tool.c has the rest. `name` is for errors.
#pragma once

#include <diorama/platform.h>

typedef struct dio_running_tool dio_running_tool;

// Free *out even if this fails. The array is a copy, for dio_name_tool_result to change.
dio_status dio_running_tool_start(const char **arguments, dio_running_tool **out);

// Puts `path` in place of each DIO_TOOL_RESULT.
void dio_name_tool_result(const char **arguments, const char *path);

dio_status dio_running_tool_write(dio_running_tool *tool, const char *name, const void *bytes, size_t size);

// Ends its input and waits for it, once. `errors` gets the first `size` bytes of its standard error.
void dio_running_tool_wait(dio_running_tool *tool, dio_process_exit *out_exit, char *errors, size_t size);

dio_status dio_running_tool_read(dio_running_tool *tool, const char *name, char **out_bytes, size_t *out_size);

// Kills it if it still runs. Accepts NULL.
void dio_running_tool_free(dio_running_tool *tool);
