// Many views of a composition in one call, with their ground truth, into the caller's arrays. Layer: studio.
//
//     dio_batch_options batch = dio_batch_defaults();
//     batch.views = views, batch.view_count = 1000;
//     batch.color = bytes, batch.depth = floats;
//     if (dio_studio_render_batch(studio, room, NULL, &batch)) puts(dio_last_error()->message);
//
// The shot gives the light, the quality and the size. Its `outputs`, its camera and its fields for the model are not
// read, but an automatic exposure is metered from its camera or its own `views`, never from the batch's. So a view
// gives the same picture in any batch. It needs compute shaders, and blocks, so browsers fail with DIO_UNSUPPORTED.
// docs/datasets.md has the details.
#ifndef DIORAMA_BATCH_H
#define DIORAMA_BATCH_H

#include <diorama/calibration.h>
#include <diorama/composition.h>

DIO_HANDLE_TYPE(dio_batch);

// One object in one view. Boxes are x, y, width and height in pixels, and all 0 if empty. The layout is frozen.
typedef struct dio_object_truth {
    double object_to_camera[16]; // column-major, in the batch's convention
    int32_t visible_box[4], whole_box[4];
    uint32_t id;
    uint32_t visible_pixels; // that hold its id
    uint32_t framed_pixels;  // that it would have if nothing hid it
    // The same, counting also what lies outside the picture by up to its own width and height, as BOP does. That part
    // is in `whole_box` too.
    uint32_t whole_pixels;
} dio_object_truth;

// Each comment starts with the default.
typedef struct dio_batch_options {
    size_t struct_size;
    // All of one size. Their `animation` is not read: each object has its own. Neighbours with the same `time` and
    // panorama are drawn together.
    const dio_shot_view *views;
    size_t view_count, view_stride;

    // NULL. The ids of objects that have a pose of their own in each view, as in the copies of a simulation.
    const uint32_t *posed_ids;
    size_t posed_count;
    const double *poses; // for each view, 16 numbers for each of those objects, as in dio_composition_object

    // The arrays to fill, of which any may be NULL. Each holds view after view, in rows from the top.
    void *color; // RGBA with straight alpha: 4 bytes a pixel, or 4 floats with the shot's `float_color`
    // The rest are of the nearest surface at the pixel's centre, however clear or faint, and 0 where there is none.
    // Lines, and surfaces that only add light, are not in them.
    float *depth;          // 1 a pixel: along the view axis
    float *normals;        // 3: the shading normal, in the world
    float *camera_normals; // 3: the same in the camera's axes
    float *albedo;         // 3: the linear base colour
    uint32_t *ids;         // 1: the object's
    uint32_t *parts;       // 1: the node within the object's model, numbered as DIO_SHOT_ID has it
    // 2: how many pixels to the right and down that point lies in the next view, or in the one before. It follows
    // cameras, poses, skins and morphs. It is 0 where there is no such view, and NaN if the point is behind that lens
    // or no longer drawn. An environment that is the background has flow too.
    float *flow, *backward_flow;
    dio_object_truth *objects; // for each view, one for each object in the composition's order
    double *exposures;         // for each view, the one that its colour was drawn with

    dio_camera_axes convention; // OPENCV: of `camera_normals` and `objects`
    // false: the colour is the picture that the shot gives a capture, drawn one view at a time. True: it is cast with
    // rays, thousands of views at once. That has direct light and its shadows, but no ambient occlusion, bounced light,
    // ground, bloom or depth of field. The shot's `method` is not read, and 0 `samples` are 5.
    bool fast;
    bool reserved[3];
} dio_batch_options;
DIO_DEFAULTS(dio_batch_options, dio_batch);

// Blocks until the arrays are filled. `shot` may be NULL. After a failure they may be partly written.
DIO_API dio_status dio_studio_render_batch(dio_studio studio, dio_composition composition, const dio_shot *shot,
                                           const dio_batch_options *options);

// ---- The same in pieces, for a caller that shows progress or may stop ----

// Checks everything. The batch keeps the options' pointers, and the shot's. It counts as one of the device's resources
// for the rule on threads, and fails with DIO_STATE once its composition has been changed, framed or given to another.
DIO_API dio_status dio_batch_begin(dio_studio studio, dio_composition composition, const dio_shot *shot,
                                   const dio_batch_options *options, dio_batch *out);

// Blocks for one piece of the work, and says how many views are complete. After a failure it fails again.
DIO_API dio_status dio_batch_advance(dio_batch batch, size_t *out_views_done);

// It need not be complete.
DIO_API void dio_batch_destroy(dio_batch batch);

#endif
