// Shared libraries at run time. Nothing here raises an error.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct dio_library dio_library;
// Cast it to the function's true type.
typedef void (*dio_function)(void);

// Loads a library by its path, or by its name from where the system looks; NULL if it cannot.
dio_library *dio_library_open(const char *name);
// Why this thread's last opening failed.
const char *dio_library_error(void);
// Accepts NULL.
void dio_library_close(dio_library *library);

// NULL if the library is NULL or lacks the function.
dio_function dio_library_function(dio_library *library, const char *name);

// ---- For Linux's drivers. Windows has none of these. ----

// As dio_library_open, and offers its functions to every library that is loaded later.
dio_library *dio_library_open_global(const char *name);
// As dio_library_open, but only if the process has it already.
dio_library *dio_library_open_loaded(const char *name);

// Writes the folder, with links resolved, of the loaded library whose file's name starts with `prefix`. Returns false
// if there is none, or if it does not fit.
bool dio_library_folder(const char *prefix, char *out, size_t size);
