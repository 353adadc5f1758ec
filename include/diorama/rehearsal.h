// Rehearsals: having pipelines built before the frame that needs them, so that it does not stall. Layer: gpu.
//
// A rehearsal is a frame that never runs. Encode into it what a later frame will hold, and end it. It starts the
// pipelines that it lacks, and takes at most one slow step on the calling thread. Do that once a frame until it is
// ready:
//
//     dio_frame rehearsal;
//     dio_rehearsal_begin(gpu, &rehearsal);
//     dio_renderer_render(renderer, rehearsal, target, &scene, NULL);
//     dio_rehearsal_end(rehearsal, &is_ready);
//
// Pipelines are built on other threads on Vulkan, Metal, Direct3D 12 and WebGPU. On OpenGL, WebGL2 and a device that
// was adopted, each is a slow step. docs/loading.md has more.
#ifndef DIORAMA_REHEARSAL_H
#define DIORAMA_REHEARSAL_H

#include <diorama/frame.h>

// A device has one rehearsal open at a time; a second is DIO_STATE. Other frames may be open beside it, and one that
// needs a pipeline which is still being built waits for it. Submitting a rehearsal ends it with DIO_STATE.
DIO_API dio_status dio_rehearsal_begin(dio_gpu gpu, dio_frame *out);

// Ends the handle's life, and returns the first error that was met, as a submit would. Otherwise `out_ready` says
// whether the same commands would now build nothing. Queue-ordered writes are kept, and it is not counted as a dropped
// frame.
DIO_API dio_status dio_rehearsal_end(dio_frame rehearsal, bool *out_ready);

// For code that encodes into its caller's frame, as is the next. Neither raises an error.
DIO_API bool dio_frame_is_rehearsal(dio_frame frame);

// Whether to go on with something slow, such as compiling a shader. A rehearsal allows it once, and is not ready if it
// has had to refuse. Any other frame always does.
DIO_API bool dio_frame_claim_slow_step(dio_frame frame);

#endif
