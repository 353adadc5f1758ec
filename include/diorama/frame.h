// Frames: passes, draws, dispatches and copies, run in order when the frame is submitted. Layer: gpu.
//
// The first error met while encoding sticks to the frame: that call, every later one and the submit return it, and
// nothing in the frame runs. So checking the submit is enough. Several frames may be open at once; they run in the
// order of their submits. What was encoded before an object was destroyed or resized still runs as it was encoded.
#ifndef DIORAMA_FRAME_H
#define DIORAMA_FRAME_H

#include <diorama/compute.h>

DIO_HANDLE_TYPE(dio_frame);

// An empty frame, which the caller must submit or cancel.
DIO_API dio_status dio_frame_begin(dio_gpu gpu, dio_frame *out);

// Ends the handle's life, whether or not it succeeds. Presents the windows that the frame drew to. It returns before
// the GPU has finished.
DIO_API dio_status dio_frame_submit(dio_frame frame);

// Drops the frame and ends the handle's life. Queue-ordered writes are kept.
DIO_API void dio_frame_cancel(dio_frame frame);

// For code that encodes into its caller's frame: unless `status` is DIO_OK, makes the thread's last error stick to the
// frame. Returns the frame's first error, or DIO_OK: `return dio_frame_fail(frame, encode_my_passes(frame));`.
DIO_API dio_status dio_frame_fail(dio_frame frame, dio_status status);

// Null for a handle that is not live. Raises no error.
DIO_API dio_gpu dio_frame_gpu(dio_frame frame);

// ---- Passes. One lasts until it is ended, or until anything is encoded that cannot be part of it. ----

typedef enum dio_load {
    DIO_LOAD_CLEAR,
    DIO_LOAD_KEEP,
} dio_load;

typedef struct dio_pass_options {
    size_t struct_size;
    const dio_rgba *clear_colors; // for the target's first colours; the rest take the target's clear_color
    size_t clear_color_count;
    dio_load color_load, depth_load; // CLEAR. Stencil goes with depth
    float clear_depth;               // 1
    uint32_t clear_stencil;
    bool depth_read_only; // keeps the depth, which no draw then writes and shaders may sample
    bool reserved[7];
} dio_pass_options;
DIO_DEFAULTS(dio_pass_options, dio_pass);

// Ends the open pass, and begins one that draws to `target`. By default it clears the colours and the depth.
DIO_API dio_status dio_frame_begin_pass(dio_frame frame, dio_target target, const dio_pass_options *options);

// Begins a pass that clears every colour to `color`, and the depth to 1.
DIO_API dio_status dio_frame_begin_clear_pass(dio_frame frame, dio_target target, dio_rgba color);

// Does nothing if no pass is open.
DIO_API dio_status dio_frame_end_pass(dio_frame frame);

// For the rest of the pass, in pixels from the top left. Both start as the whole target, and must lie within it.
DIO_API dio_status dio_frame_set_viewport(dio_frame frame, float x, float y, float width, float height, float min_depth,
                                          float max_depth);
DIO_API dio_status dio_frame_set_scissor(dio_frame frame, uint32_t x, uint32_t y, uint32_t width, uint32_t height);

// Draws `instances` copies in the open pass, with the values that the draw has now. DIO_ALL is the draw's own count,
// or else its geometry's, which for a bridge is 0. Fails with DIO_R1_BINDING_NEVER_SET, with DIO_R1_DRAW_COUNT for more
// instances than the geometry's streams hold, and with DIO_BINDING_CONFLICT if it samples what the pass draws to.
DIO_API dio_status dio_frame_draw(dio_frame frame, dio_draw draw, uint32_t instances);

// The same with ranges, another geometry or indirect counts. Fails with DIO_MESH_RANGE_INVALID or DIO_INDIRECT_INVALID.
DIO_API dio_status dio_frame_draw_with(dio_frame frame, dio_draw draw, const dio_draw_call *call);

// A whole pass that clears the target and draws one effect.
DIO_API dio_status dio_frame_effect(dio_frame frame, dio_target target, dio_draw effect);

// Submits a frame that holds only one pass, which clears the target and calls dio_frame_draw. It does not wait.
DIO_API dio_status dio_draw_submit(dio_draw draw, dio_target target, uint32_t instances);

// ---- Between passes ----

// Runs x by y by z workgroups, with the values that the compute has now. Each dispatch sees what earlier ones wrote.
DIO_API dio_status dio_frame_dispatch(dio_frame frame, dio_compute compute, uint32_t x, uint32_t y, uint32_t z);

// The same with the three counts in a buffer, at a multiple of 4 bytes.
DIO_API dio_status dio_frame_dispatch_indirect(dio_frame frame, dio_compute compute, dio_buffer counts, size_t offset);

// As dio_buffer_write, dio_buffer_copy and dio_texture_write, but at this point of the frame. The data is copied now.
DIO_API dio_status dio_frame_write_buffer(dio_frame frame, dio_buffer buffer, size_t offset, const void *data,
                                          size_t size);
DIO_API dio_status dio_frame_copy_buffer(dio_frame frame, dio_buffer from, size_t from_offset, dio_buffer to,
                                         size_t to_offset, size_t size);
DIO_API dio_status dio_frame_write_texture(dio_frame frame, dio_texture texture, const dio_region *region,
                                           const void *data, size_t size, size_t row_stride);

// Fills a range of a buffer with zeros.
DIO_API dio_status dio_frame_clear_buffer(dio_frame frame, dio_buffer buffer, size_t offset, size_t size);

// Copies colour texels between textures of one format; whether each is sRGB may differ. Only the mip and the corner
// of `to_region` are read. Within one texture, the regions have no layer of a mip in common.
DIO_API dio_status dio_frame_copy_texture(dio_frame frame, dio_texture from, const dio_region *from_region,
                                          dio_texture to, const dio_region *to_region);

// Resamples one region into another with as many layers, filtering linearly and in linear light, even where the
// format cannot filter. The formats may differ; neither is an integer one, and `to` can be rendered to. Depth arrives
// as red, unfiltered. Within one texture the mips differ.
DIO_API dio_status dio_frame_blit(dio_frame frame, dio_texture from, const dio_region *from_region, dio_texture to,
                                  const dio_region *to_region);

// Blits each mip from the one before, in some layers; `layers` may be DIO_ALL.
DIO_API dio_status dio_frame_generate_mips(dio_frame frame, dio_texture texture, uint32_t first_layer, uint32_t layers);

// ---- Labels ----

#define DIO_LABEL_SIZE 64 // bytes, the terminator included

// Names everything that is encoded from here to the next label, for a graphics debugger and for
// dio_gpu_set_label_timing. NULL or "" leaves what follows unnamed, as it is when a frame begins. A name may come many
// times, and a long one is cut short. An open pass stays open.
DIO_API dio_status dio_frame_set_label(dio_frame frame, const char *name);

// Turns timing on or off, and sets the totals to nothing. While it is on, the GPU's time under each label is added up
// over all frames, and a label inside a pass costs as much as beginning another. Fails with DIO_UNSUPPORTED on a device
// without has_timers.
DIO_API dio_status dio_gpu_set_label_timing(dio_gpu gpu, bool on);

// Its layout is frozen.
typedef struct dio_label_time {
    char name[DIO_LABEL_SIZE];
    double seconds;
    uint64_t sections; // how many times a frame changed to this name
} dio_label_time;

// Writes the first `capacity` totals, in the order in which their names first came, and how many there are. It does not
// block, so `out_complete`, which may be NULL, says whether they include every frame that was submitted.
DIO_API dio_status dio_gpu_get_label_times(dio_gpu gpu, dio_label_time *times, size_t capacity, size_t *out_count,
                                           bool *out_complete);

// The same after dio_gpu_wait, so the totals are complete.
DIO_API dio_status dio_gpu_wait_label_times(dio_gpu gpu, dio_label_time *times, size_t capacity, size_t *out_count);

// ---- Timers. They need has_timers. ----

DIO_HANDLE_TYPE(dio_timer);

// Fails with DIO_UNSUPPORTED on a device without timers.
DIO_API dio_status dio_timer_create(dio_gpu gpu, dio_timer *out);

// Measures the GPU's time for what lies between the two calls, which end the open pass. While one result is on its way
// back, later frames are not measured. A timer is started once in a frame, and stopped in the same one.
DIO_API dio_status dio_frame_start_timer(dio_frame frame, dio_timer timer);
DIO_API dio_status dio_frame_stop_timer(dio_frame frame, dio_timer timer);

// The latest result in seconds, or -1 until there is one. It does not block.
DIO_API dio_status dio_timer_read(dio_timer timer, double *out_seconds);

// What was encoded before still runs.
DIO_API void dio_timer_destroy(dio_timer timer);

#endif
