#include "base/platform/clock.h"

#include "base/platform/windows/system.h"

double dio_now(void) {
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceFrequency(&each_second);
    QueryPerformanceCounter(&ticks);
    return (double)ticks.QuadPart / (double)each_second.QuadPart;
}

// Sleep() lasts a whole tick of 15 ms, which is most of a frame.
void dio_sleep_until(double moment) {
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (double left = moment - dio_now(); left > 0; left = moment - dio_now()) {
        LARGE_INTEGER due = {.QuadPart = -1 - (LONGLONG)(DIO_MIN(left, 1) * 1e7)};
        if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE)) {
            WaitForSingleObject(timer, INFINITE);
        } else {
            Sleep(1);
        }
    }
    dio_close_handle(timer);
}
