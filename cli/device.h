// The device, the studio and the panorama: what is made once and serves every picture.
#pragma once

#include "options/settings.h"
#include "text.h"

#include <diorama/platform.h>

typedef struct device {
    dio_os_mutex lock; // held by the thread that uses the device
    dio_gpu gpu;
    dio_gpu_info info;
    dio_studio studio;
    dio_image panorama;     // null unless --env names a file
    json_t *view_panoramas; // the ids of the images that views name, by path
    uint64_t light_state;   // of the files that all those were loaded from
    double open_seconds, environment_seconds;
    bool times_passes;
    uint32_t captures;     // under way, on all threads
    uint64_t first_shapes; // the count of texture shapes after the first picture; 0 until then
} device;

// Call device_close whether or not this succeeds.
bool device_open(const settings *given, device *out);
void device_close(device *self);

// Loads the panoramas that other settings name, unless it has them. Nothing else may be using the device.
bool device_load_panoramas(const settings *given, device *self);

// That of a view's "env"; null for the built-in light.
dio_image device_view_panorama(const device *self, const char *environment);

// If so, only a new process can be trusted with a new device. It then leaves the reason as a failure does.
bool device_is_lost(const device *self);

// The rest are called with the lock held. These two keep count of the captures.
bool device_begin_capture(device *self, dio_subject subject, const dio_shot_view *view, dio_capture *out);
void device_end_capture(device *self, dio_capture *capture);
// Call this after pictures that were drawn otherwise.
void device_note_pictures(device *self);

// Lavapipe keeps code for each size of texture that it has sampled, and frees it only with the device. So a run whose
// pictures or maps have ever new sizes must replace its device from time to time, or else its memory has no bound.
bool device_needs_renewal(const device *self);

// Lets other threads finish their captures, and replaces the device unless one of them has. The caller has no capture.
bool device_renew(const settings *given, device *self, uint32_t *renewals);
