// What the sources that use file descriptors share.
#pragma once

#include "base/error.h"

// Raises DIO_IO as "cannot <action>: <the system's reason>", and evaluates to it.
#define dio_system_failure(path, action, error_number) \
    (dio_raise_system(path, action, error_number), (dio_status)DIO_IO)
void dio_raise_system(const char *path, const char *action, int error_number);

// dio_read_file of a file that is open, from its start. `path` is for errors.
dio_status dio_read_descriptor(int file, const char *path, size_t max_size, char **out_bytes, size_t *out_size);

// Goes on after interruptions and short writes. Returns 0 or an errno value.
int dio_write_descriptor(int file, const void *bytes, size_t size);
