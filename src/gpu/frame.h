// A frame that is being encoded.
#pragma once

#include "gpu/recorder.h"
#include "gpu/target.h"

typedef enum gpu_open_pass {
    GPU_NO_PASS,
    GPU_RENDER_PASS,
    GPU_SUSPENDED_PASS, // a render pass that is open for the caller, but has ended for the back end
    GPU_COMPUTE_PASS,
} gpu_open_pass;

typedef struct gpu_render_pass {
    uint64_t serial;
    gpu_keyed_signature signature;
    uint32_t width, height;
    const gpu_object *written[2 * DIO_MAX_COLORS + 1]; // the views that its draws may not sample
    uint32_t written_count;
    dio_rgba blend_constant;
    bool has_blend_constant;
    uint32_t stencil_reference;
    // For resuming it.
    gpu_pass begun;
    float viewport[6];
    uint32_t scissor[4];
} gpu_render_pass;

// A device keeps its frames, with their memory, for use again.
typedef struct gpu_frame {
    uint64_t id; // 0 while idle
    gpu_recorder recorder;
    gpu_open_pass open;
    size_t pass_limit; // the size of the commands at which the open pass has spent its budget
    gpu_render_pass pass;
    uint32_t running_timers;
    gpu_frame_labels labels;
    dio_saved_error error;
} gpu_frame;

// The frame, unless it has already failed.
dio_status dio_frame_get(dio_frame handle, gpu_frame **out);
// The frame, failed or not; NULL unless it is open. Raises nothing.
gpu_frame *dio_frame_find(dio_frame handle);
// Makes the error that was just raised stick.
dio_status dio_frame_stick(gpu_frame *frame, dio_status status);

// The body of a public function that encodes: `call` may use `frame`, which is the object behind `handle`.
#define DIO_ENCODE(handle, call)            \
    gpu_frame *frame = NULL;                \
    DIO_TRY(dio_frame_get(handle, &frame)); \
    dio_status encoded_ = (call);           \
    return DIO_UNLIKELY(encoded_) ? dio_frame_stick(frame, encoded_) : DIO_OK

// After the command that begins a pass.
static inline void dio_note_pass(gpu_frame *frame, gpu_open_pass kind) {
    const gpu_recorder *recorder = &frame->recorder;
    frame->open = kind;
    frame->pass_limit =
        recorder->commands.count + recorder->bundled_size + dio_pass_budget(&recorder->device->info.adapter);
}

static inline bool dio_pass_is_full(const gpu_frame *frame) {
    return frame->recorder.commands.count + frame->recorder.bundled_size >= frame->pass_limit;
}

// Ends any open pass, and makes room for a command.
dio_status dio_between_passes(gpu_frame *frame);
// The same, but a render pass stays open for the caller. Its next command resumes it, in a new pass of the back end's
// that keeps what the attachments hold.
dio_status dio_suspend_pass(gpu_frame *frame);
// Fails unless a render pass is open, and makes room for a command.
dio_status dio_within_pass(gpu_frame *frame);

// Finds and holds the attachments, and fills in all of a pass but how it loads them.
dio_status dio_describe_pass(gpu_frame *frame, const gpu_framebuffer *framebuffer, bool depth_read_only, gpu_pass *out);
dio_status dio_begin_pass(gpu_frame *frame, const gpu_framebuffer *framebuffer, const dio_pass_options *options);

// Needs room for a command.
void dio_set_stencil_reference(gpu_frame *frame, uint32_t reference);

// Takes boxes that are not empty, and whose textures suit.
dio_status dio_encode_texture_copy(gpu_frame *frame, const gpu_box *from, const gpu_box *to);
dio_status dio_encode_blit(gpu_frame *frame, const gpu_box *from, const gpu_box *to);

// Submits a frame of dispatches that have no uniforms as if it were a queue-ordered write.
dio_status dio_submit_with_uploads(dio_frame handle);

void dio_free_frames(gpu_device *device);
