// Raising errors and warnings. Nothing here allocates, so it works when memory has run out.
#pragma once

#include "base/macros.h"

#include <diorama/base.h>

// Returns from the calling function if `call` fails.
#define DIO_TRY(call)                            \
    do {                                         \
        dio_status tried_ = (call);              \
        if (DIO_UNLIKELY(tried_)) return tried_; \
    } while (0)

// Records the thread's error, tells the callback, and evaluates to `status`: `return dio_fail(...)`. The message is a
// lower-case clause with no full stop. These are macros so that the static analyser sees what they return.
#define dio_fail(status, path, ...) (dio_raise(status, path, NULL, __VA_ARGS__), (dio_status)(status))
// The same, where the status's usual fix would not help.
#define dio_fail_with_fix(status, path, fix, ...) (dio_raise(status, path, fix, __VA_ARGS__), (dio_status)(status))

// Returns DIO_ARGUMENT from the calling function if the argument is NULL.
#define DIO_REQUIRE(pointer)                                                              \
    do {                                                                                  \
        if (DIO_UNLIKELY(!(pointer))) return dio_fail(DIO_ARGUMENT, #pointer, "is NULL"); \
    } while (0)

// The arguments may point into the thread's current error, to say it again with more context.
DIO_COLD void dio_raise(dio_status status, const char *path, const char *fix, const char *format, ...) DIO_PRINTF(4);

// Tells the callback, and leaves the thread's error alone.
void dio_warn(dio_status status, const char *path, const char *format, ...) DIO_PRINTF(3);

// A formatted path that lasts to the end of the enclosing expression: dio_fail(status, DIO_PATH("ids[%zu]", i), ...).
#define DIO_PATH(...) (dio_format_path(__VA_ARGS__).text)
typedef struct dio_path_text {
    char text[512];
} dio_path_text;
DIO_COLD dio_path_text dio_format_path(const char *format, ...) DIO_PRINTF(1);

// An error kept for later, or carried from one thread to another.
typedef struct dio_saved_error {
    dio_status status;
    dio_path_text path;
    char message[1024];
    char fix[256];
} dio_saved_error;

void dio_save_error(dio_saved_error *out);
// Makes it the calling thread's error without telling the callback again, and returns its status.
dio_status dio_restore_error(const dio_saved_error *saved);

// Between these two the callback hears no errors from this thread: for failures that the caller of the failing
// function will put into its own words or turn into a warning. They nest.
void dio_mute_errors(void);
void dio_unmute_errors(void);
