// Sharing a device, textures and frames with code that uses webgpu.h itself. Layer: gpu.
//
// Include this only in a program that links the same wgpu-native. Diorama checks its own calls, and what the callbacks
// below encode; other calls that the application makes on these objects are subject to wgpu-native's rules.
#ifndef DIORAMA_INTEROP_H
#define DIORAMA_INTEROP_H

#include <diorama/frame.h>

#include <webgpu.h>

// Its layout is frozen.
typedef struct dio_wgpu_device {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
} dio_wgpu_device;

// Draws with the application's device, and holds references to it. `queue` is not read. `instance` is needed only for
// windows. Of the options, only frames_in_flight and `required` are read. Give the device a callback for its loss:
// without one, wgpu-native aborts when that happens.
DIO_API dio_status dio_gpu_from_wgpu(const dio_wgpu_device *device, const dio_gpu_options *options, dio_gpu *out);

// The application's texture on that device, as a texture of this kind, with whatever its usage allows. It holds a
// reference, and never destroys the WGPUTexture.
DIO_API dio_status dio_texture_from_wgpu(dio_gpu gpu, WGPUTexture texture, dio_texture_kind kind, dio_texture *out);

// Advances a texture's version after the application has written to it.
DIO_API dio_status dio_texture_touch(dio_texture texture);

// These lend Diorama's objects, until they are destroyed or resized. Do not destroy or map them.
// Queue-ordered writes reach them at the next dio_frame_submit or dio_gpu_wait.
DIO_API dio_status dio_gpu_get_wgpu(dio_gpu gpu, dio_wgpu_device *out);
DIO_API dio_status dio_buffer_get_wgpu(dio_buffer buffer, WGPUBuffer *out);
DIO_API dio_status dio_texture_get_wgpu(dio_texture texture, WGPUTexture *out);

// WGPUTextureFormat_Undefined for a value that is no format.
DIO_API WGPUTextureFormat dio_format_to_wgpu(dio_format format);

// What a callback may use, until it returns. Fields may be appended.
typedef struct dio_wgpu_encoding {
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder pass; // for dio_frame_draw_wgpu; the callback does not end it
    WGPUTextureView color;      // for dio_frame_encode_wgpu: the target's first colour, resolved
    WGPUTextureView depth;      // and its depth, if it has one with one sample
} dio_wgpu_encoding;

// Runs inside dio_frame_submit, or never if the frame is dropped. It must not call Diorama. Invalid commands make the
// submit fail with DIO_GPU_VALIDATION.
typedef void (*dio_wgpu_fn)(const dio_wgpu_encoding *encoding, void *user);

// Has the callback draw at this point of the open pass. It leaves the viewport and scissor as it found them.
DIO_API dio_status dio_frame_draw_wgpu(dio_frame frame, dio_wgpu_fn callback, void *user);

// Has the callback encode passes of its own at this point of the frame, and end them. `target` may be null.
DIO_API dio_status dio_frame_encode_wgpu(dio_frame frame, dio_target target, dio_wgpu_fn callback, void *user);

#endif
