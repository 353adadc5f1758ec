#pragma once

#include <diorama/target.h>

// Fails where wgpu-native would abort on being asked for a surface of that window.
dio_status dio_wgpu_check_window_system(const dio_adapter *adapter, const dio_swapchain_options *options);
