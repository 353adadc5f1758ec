// A progress bar on standard error: redrawn in place on a terminal, and a line now and then in a log.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct progress {
    const char *unit; // such as "models"
    size_t done, total;
    double started, last_shown;
    bool quiet, on_terminal, visible;
} progress;

progress progress_begin(const char *unit, size_t total, bool quiet);
// For work that turns up later.
void progress_add(progress *bar, size_t more, bool quiet);
void progress_step(progress *bar);

// Call before printing anything else, and at the end.
void progress_erase(progress *bar);
