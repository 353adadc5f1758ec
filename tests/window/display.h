// Child processes, and a private X server whose screen a test can read.
#pragma once

#include "base/platform/clock.h"
#include "support/test.h"

#include <sys/types.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

// Starts a program with its standard output and error in a scratch file of that name; -1 if it is not installed.
pid_t start_program(const char *const *command, const char *log_name);
// Its exit status, or -1 if a signal ended it.
int finish_program(pid_t program);
// Starts one that runs until it is stopped. If it is not installed, skips the test, or fails it in CI.
pid_t start_service(const char *const *command);
void stop_service(pid_t service);
// Whether the scratch file has this text.
bool log_has(const char *log_name, const char *text);

// Starts Xvfb as a service, once, and points DISPLAY at it. It needs xdotool too.
void need_display(void);
#define xdotool(...) assert_int_equal(finish_program(start_program(COMMAND("xdotool", __VA_ARGS__), "xdotool")), 0)

// 0xRRGGBB. With no window manager, windows open at the screen's corner.
uint32_t screen_pixel(uint32_t x, uint32_t y);

// Repeats `step` until the condition holds, and fails if that takes a minute.
#define assert_eventually(condition, step)                                       \
    for (double began_ = dio_now(); !(condition); step) {                        \
        if (dio_now() - began_ > 60) fail_msg("never happened: %s", #condition); \
    }
void nap(void);
