// The checks that a native window and a browser's canvas share.
#pragma once

#include "base/handle.h"

#include <diorama/window.h>

extern const dio_kind dio_window_kind;

dio_status dio_check_window_size(uint32_t width, uint32_t height);
dio_status dio_read_window_options(const dio_window_options *given, dio_window_options *out);
// All but the window system's handles.
dio_swapchain_options dio_swapchain_for_window(const dio_window_options *options);
dio_status dio_check_poll(double seconds, const dio_input *out);
