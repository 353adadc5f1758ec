#include "progress.h"

#include "task.h"

enum { BAR_WIDTH = 28 };
static const double terminal_interval = 0.1, log_interval = 10; // seconds

static void show(progress *bar, double now) {
    char cells[BAR_WIDTH + 1] = "", left[32] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++) cells[i] = i < BAR_WIDTH * bar->done / bar->total ? '#' : '.';
    if (bar->done) {
        long seconds = (long)((now - bar->started) * (double)(bar->total - bar->done) / (double)bar->done);
        snprintf(left, sizeof left, ", %ld:%02ld left", seconds / 60, seconds % 60);
    }
    fprintf(stderr, "%s[%s] %zu/%zu %s%s%s", bar->on_terminal ? "\r" : "", cells, bar->done, bar->total, bar->unit,
            left, bar->on_terminal ? "\033[K" : "\n");
    bar->visible = bar->on_terminal;
    bar->last_shown = now;
}

progress progress_begin(const char *unit, size_t total, bool quiet) {
    double now = seconds_now();
    progress bar = {unit, 0, 0, now, now, true, dio_stream_is_terminal(DIO_STREAM_ERROR), false};
    progress_add(&bar, total, quiet);
    return bar;
}

void progress_add(progress *bar, size_t more, bool quiet) {
    bar->total += more;
    bar->quiet = quiet || bar->total < 2;
    if (bar->on_terminal && !bar->quiet) show(bar, seconds_now());
}

void progress_step(progress *bar) {
    bar->done++;
    double now = seconds_now(), waited = now - bar->last_shown;
    bool due = bar->on_terminal ? !bar->visible || waited > terminal_interval : waited > log_interval;
    if (due && !bar->quiet) show(bar, now);
}

void progress_erase(progress *bar) {
    if (bar->visible) fputs("\r\033[K", stderr);
    bar->visible = false;
}
