// Why something failed. A function that can fail returns false, and leaves the reason with its thread.
#pragma once

#include "text.h"

#include <diorama/base.h>

enum { EXIT_USAGE = 2, FAILURE_SIZE = 2048 };

// Sets the reason, which the arguments may quote.
void set_failure(const char *format, ...) PRINTF_LIKE(1, 2);
#define fail(...) (set_failure(__VA_ARGS__), false)

// Takes the reason from the library's latest error.
void set_library_failure(void);

static inline bool ok(dio_status status) {
    if (status) set_library_failure();
    return status == DIO_OK;
}

// Puts the name of a file in front of the reason, unless it starts so.
void name_in_failure(const char *path);

const char *failure_text(void);

void print_warning(const char *path, const char *text);
// Each of a JSON array of texts.
void print_warnings(const char *path, const json_t *warnings);

// Prints the reason as one line on standard error, and returns `exit_status`.
int report_failure(int exit_status);
