// The device, the studio and the panorama: what is made once and serves every picture.
#pragma once

#include "options/settings.h"

#include <diorama/platform.h>

typedef struct device {
    dio_os_mutex lock; // held by the thread that uses the device
    dio_gpu gpu;
    dio_gpu_info info;
    dio_studio studio;
    dio_image panorama; // null unless --env names a file
    double open_seconds, environment_seconds;
} device;

// Call device_close whether or not this succeeds.
bool device_open(const settings *given, device *out);
void device_close(device *self);
