// The running process: its standard streams, its limits and its crashes.
#include "base/platform/windows/system.h"

#include <diorama/platform.h>

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static UINT earlier_input_page, earlier_output_page;

// The console is the shell's too.
static void restore_console(void) {
    SetConsoleCP(earlier_input_page);
    SetConsoleOutputCP(earlier_output_page);
}

static BOOL WINAPI restore_console_on_interrupt(DWORD event) {
    (void)event;
    restore_console();
    return FALSE;
}

static HANDLE handle_of(dio_stream stream) {
    return GetStdHandle(STD_INPUT_HANDLE - (DWORD)stream);
}

void dio_prepare_standard_streams(void) {
    for (dio_stream stream = DIO_STREAM_INPUT; stream <= DIO_STREAM_ERROR; stream++) {
        DWORD mode = 0;
        if (!GetConsoleMode(handle_of(stream), &mode)) {
            int descriptor = _fileno((FILE *[]){stdin, stdout, stderr}[stream]);
            if (descriptor >= 0) _setmode(descriptor, _O_BINARY);
        } else if (stream != DIO_STREAM_INPUT) {
            SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
    earlier_input_page = GetConsoleCP();
    earlier_output_page = GetConsoleOutputCP();
    if (earlier_output_page == CP_UTF8 || !SetConsoleOutputCP(CP_UTF8)) return;
    SetConsoleCP(CP_UTF8);
    (void)atexit(restore_console);
    SetConsoleCtrlHandler(restore_console_on_interrupt, TRUE);
}

bool dio_stream_is_terminal(dio_stream stream) {
    return GetConsoleMode(handle_of(stream), &(DWORD){0});
}

uint64_t dio_get_memory_limit(void) {
    return 0;
}

static char crash_message[512];
static UINT crash_status;

static void report_crash(int signal_number) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    (void)signal_number;
    if (atomic_flag_test_and_set(&reported)) Sleep(INFINITE); // another thread crashed first, and is ending the process
    dio_write_handle(handle_of(DIO_STREAM_ERROR), crash_message, strlen(crash_message));
    TerminateProcess(GetCurrentProcess(), crash_status);
}

static LONG WINAPI report_exception(EXCEPTION_POINTERS *exception) {
    (void)exception;
    report_crash(0);
    return EXCEPTION_EXECUTE_HANDLER;
}

void dio_exit_on_crash(const char *message, int exit_status) {
    snprintf(crash_message, sizeof crash_message, "%s", message ? message : "");
    crash_status = (UINT)exit_status;
    SetUnhandledExceptionFilter(report_exception);
    signal(SIGABRT, report_crash);
}
