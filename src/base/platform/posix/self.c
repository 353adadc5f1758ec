// The running process: its standard streams, its limits and its crashes.
#include "base/macros.h"

#include <diorama/platform.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

void dio_prepare_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        // open() takes the lowest free number. The wrong direction makes every use fail, as it would have.
        bool is_closed = fcntl(stream, F_GETFD) < 0 && errno == EBADF;
        if (is_closed && open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0) return;
    }
}

bool dio_stream_is_terminal(dio_stream stream) {
    return isatty((int)stream) == 1;
}

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

uint64_t dio_get_memory_limit(void) {
    uint64_t address_space = limit_on(RLIMIT_AS), data = limit_on(RLIMIT_DATA), least = DIO_MIN(address_space, data);
    return least == UINT64_MAX ? 0 : least;
}

static char crash_message[512];
static int crash_status;

static void report_crash(int signal_number) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)signal_number;
    while (atomic_flag_test_and_set(&reported)) pause(); // another thread crashed first, and is ending the process
    ssize_t written = write(STDERR_FILENO, crash_message, strlen(crash_message));
    (void)written;
    _exit(crash_status);
}

void dio_exit_on_crash(const char *message, int exit_status) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
    snprintf(crash_message, sizeof crash_message, "%s", message ? message : "");
    crash_status = exit_status;
    struct sigaction action = {.sa_handler = report_crash};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < DIO_COUNT_OF(crashes); i++) sigaction(crashes[i], &action, NULL);
}
