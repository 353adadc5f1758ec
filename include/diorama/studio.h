// From a model to a good picture: framing, light, ground, exposure and quality are chosen for you. Layer: studio.
//
//     dio_gpu gpu;
//     dio_studio studio;
//     dio_model model;
//     dio_image picture;
//     if (dio_gpu_create(NULL, &gpu) || dio_studio_create(gpu, &studio) || dio_model_load("chair.glb", NULL, &model) ||
//         dio_studio_render(studio, model, NULL, &picture) || dio_image_save(picture, "chair.png", NULL))
//         puts(dio_last_error()->message);
//
// A shot says what picture is wanted. A subject is a model that has been posed and framed for a shot, with no device.
// A studio draws subjects on one device, and each picture under way is a capture. viewer.h draws one interactively.
// Only dio_studio_render and dio_capture_wait block. docs/studio.md gives the rules behind the automatic choices.
#ifndef DIORAMA_STUDIO_H
#define DIORAMA_STUDIO_H

#include <diorama/model.h>
#include <diorama/renderer.h>

#include <math.h>

DIO_HANDLE_TYPE(dio_studio);
DIO_HANDLE_TYPE(dio_subject);
DIO_HANDLE_TYPE(dio_capture);

// In place of a real number, or of a point's x: the studio chooses. Test for it with isnan.
#define DIO_AUTOMATIC ((double)NAN)

// ---- Shots ----

// Flags for the images that one picture has. All but the colour are float, and are as outputs.h describes them.
typedef enum dio_shot_output {
    DIO_SHOT_COLOR = 1,
    DIO_SHOT_DEPTH = 2,
    DIO_SHOT_NORMAL = 4,
    DIO_SHOT_ALBEDO = 8,
    // R, G and B hold 1 + the node's index, plus the number of nodes for each GPU instance after a node's first. So an
    // id depends on nothing but the file. One of 2 to the 24th or more is DIO_LIMIT.
    DIO_SHOT_ID = 16,
} dio_shot_output;

typedef enum dio_shot_background {
    DIO_BACKGROUND_TRANSPARENT,
    DIO_BACKGROUND_ENVIRONMENT,
    DIO_BACKGROUND_COLOR,
} dio_shot_background;

// One picture of a shot: its camera, and whatever else may differ within a sequence. Each comment starts with the
// default.
typedef struct dio_shot_view {
    size_t struct_size;
    dio_dvec3 eye;                // the origin
    dio_dvec3 forward, up;        // -Z and +Y; of any length but 0. The picture's top is as near to `up` as it can be.
    double fov;                   // 45: vertical, in degrees
    double ortho_height;          // 0, perspective; otherwise the height of an orthographic view, in world units
    double near_plane, far_plane; // automatic: they fit the scene, also from inside it
    double pixel_aspect;          // 1: the horizontal focal length over the vertical one
    double shift_x, shift_y;      // 0: where the axis meets the picture, from -1 to 1, to the right and up
    double time;                  // 0: into the animation
    double exposure;              // automatic: the shot's
    double environment_rotation;  // automatic: the shot's
    dio_dvec3 ground_center;      // automatic: under the subject. These two place the shot's ground, if it has one.
    double ground_radius;         // automatic: twice the subject's
    uint32_t width, height;       // 0: the shot's
    uint32_t animation;           // DIO_NO_INDEX: the shot's
    bool fades_ground;            // false. True: the ground's shadow fades out before the picture's border.
    bool reserved[3];
    double environment_intensity; // automatic: the shot's
    dio_image panorama;           // null: the shot's. It must live until the picture is drawn.
    // 0. OpenCV's k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3 and s4, for a view in perspective. Only a batch (batch.h)
    // draws them; a capture fails with DIO_UNSUPPORTED.
    double distortion[12];
} dio_shot_view;
DIO_DEFAULTS(dio_shot_view, dio_shot_view);

// Sets the view's `eye`, `forward` and `up`, so that it looks at `target` from `distance` away. The angles are about
// the view's present `up`, and are as a shot's.
DIO_API dio_status dio_shot_view_orbit(dio_shot_view *view, dio_dvec3 target, double azimuth, double elevation,
                                       double distance);

// The defaults give the picture of `diorama render`. Each comment starts with the default. A value out of its range is
// DIO_ARGUMENT, with the field as the error's path.
typedef struct dio_shot {
    size_t struct_size;

    // The picture.
    uint32_t width, height;         // 1,024
    uint32_t outputs;               // DIO_SHOT_COLOR; any dio_shot_output flags
    dio_method method;              // FORWARD
    uint32_t samples;               // 0, enough for a clean picture on this adapter; otherwise up to 4,096 a pixel
    dio_shot_background background; // TRANSPARENT
    uint32_t background_hex;        // 0xFFFFFF. It comes out as written; linear float colour holds its light.
    dio_tone_map tone_map;          // AUTO: NONE for float colour; otherwise NEUTRAL, which unlit colours escape
    dio_encoding encoding;          // AUTO: SRGB, or LINEAR for float colour
    bool float_color;               // false, 8 bits. Alpha is straight in both.
    bool glass_shows_environment;   // false: glass lets a transparent background through
    bool ground;                    // false. True stands the model on a ground that shows only its shadow.
    bool denoise;                   // false; for the path tracer
    // Automatic: 1, unless the model's own lights would wash out 8-bit colour. It is then metered, once for all views.
    double exposure;
    double bloom; // 0: the fraction of the light that spreads into a glow

    // The camera.
    dio_dvec3 eye;                // automatic: where the subject fills the picture in every pose
    dio_dvec3 target;             // automatic: the subject
    dio_dvec3 up;                 // +Y; also of the ground, the turntable and the environment
    double azimuth, elevation;    // 30 and 25 degrees, in radians: of an automatic eye, from the model's front
    double fov;                   // 45: vertical, in degrees
    double ortho_height;          // 0, perspective; otherwise the height of an orthographic view, in world units
    double near_plane, far_plane; // automatic: they fit the scene, also from inside it
    uint32_t camera;              // DIO_NO_INDEX. One of the model's replaces all the above but `up` and given planes.
    bool frame_all;               // false: framing leaves out what cannot be seen, stray specks and a huge ground

    // The light.
    bool lights;                  // true: the model's own
    bool shadows;                 // true: from those
    bool ambient_occlusion;       // true: shadows from the environment
    dio_image panorama;           // null, the built-in light. It must live as long as the shot is in use.
    double environment_intensity; // 1; at 0 there is no environment
    double environment_rotation;  // 0: about `up`, counter-clockwise when seen from above

    // The path tracer; trace.h has more.
    uint32_t seed;         // 0
    uint32_t bounces;      // 16
    double indirect_limit; // 0, none
    double aperture;       // 0, a pinhole; otherwise the lens's diameter, in world units
    double focus;          // automatic: the subject's centre; otherwise the distance that is sharp

    // The model, and sequences of it.
    uint32_t scene, variant; // DIO_NO_INDEX, the file's choice
    uint32_t animation;      // DIO_NO_INDEX: none, or the first if a time above 0 or `frame_count` needs one
    uint32_t frame_count;    // 0, a still; otherwise views spread over the animation or the turn, so that they loop
    double time;             // 0: into the animation, of the first view. Past the end, the last key holds.
    // NULL. The caller's own views, in place of the camera and the frames above. They are not copied, and must last as
    // long as the subject.
    const dio_shot_view *views;
    size_t view_count, view_stride;
    bool turntable;    // false. True: over the frames, the camera and the environment go once round the model.
    bool double_sided; // false. True draws the back of every face too.
    // false, each picture is a still. True draws as a game would, with DIO_QUALITY_REAL_TIME: each view is one frame
    // that builds on those before it, and a shot with no sequence is the 60th frame of a standing camera.
    bool real_time;
    bool clay;                         // false. True draws everything in matte grey, without its materials and colours.
    dio_indirect_light indirect_light; // RAYS; NONE without `ambient_occlusion`
    // Automatic: a cloud's points are wide enough to close their gaps. Otherwise their width in pixels, as the first
    // view shows one at the subject's centre.
    double point_size;
} dio_shot;
DIO_DEFAULTS(dio_shot, dio_shot);

// ---- Subjects ----
//
// A subject borrows its model, and can be made on any thread. From its first capture on, it counts as one of that
// device's resources for the rule on threads.

// Stages the model, measures its poses and places the camera. `shot` may be NULL.
DIO_API dio_status dio_subject_create(dio_model model, const dio_shot *shot, dio_subject *out);

// Releases what studios hold of it. Its captures that have not been drawn yet then fail with DIO_HANDLE.
DIO_API void dio_subject_destroy(dio_subject subject);

typedef struct dio_subject_info {
    size_t struct_size;
    dio_dvec3 center;                        // of a sphere round what is framed, in every pose
    double radius;                           // 1 if there is nothing to see
    double duration;                         // of the animation; 0 without one
    uint64_t instance_count, triangle_count; // that are drawn
    uint32_t view_count;                     // 1 for a still
    uint32_t animation;                      // the one that plays, or DIO_NO_INDEX
    bool was_inside_out;                     // the file's faces were all wound inwards, and have been turned round
    bool reserved[7];
    dio_dvec3 size; // of the box that the sphere is round: across, along the shot's `up`, and in depth; 0 if empty
} dio_subject_info;
DIO_DEFAULTS(dio_subject_info, dio_subject_info);

// Fills `out`, which starts from dio_subject_info_defaults().
DIO_API dio_status dio_subject_get_info(dio_subject subject, dio_subject_info *out);

// One of the shot's views, counted from 0. `out` starts from dio_shot_view_defaults().
DIO_API dio_status dio_subject_get_view(dio_subject subject, uint32_t index, dio_shot_view *out);

// ---- Studios ----

// It borrows the device, which is ready, and counts as one of its resources: for threads, and in that it ends with it.
DIO_API dio_status dio_studio_create(dio_gpu gpu, dio_studio *out);
DIO_API void dio_studio_destroy(dio_studio studio);

// Refuses a size that the device cannot draw, with DIO_LIMIT, and filters the shot's environment. A capture does both
// when it must; this lets it happen while a model is still loading. The last few environments are kept.
DIO_API dio_status dio_studio_prepare(dio_studio studio, const dio_shot *shot);

// Blocks until it has the shot's first view, as a new image of its first output. `shot` may be NULL. In a browser it
// fails with DIO_UNSUPPORTED.
DIO_API dio_status dio_studio_render(dio_studio studio, dio_model model, const dio_shot *shot, dio_image *out);

// ---- Captures ----
//
// Any number may be under way. Those of one subject are drawn in the order in which they began. A capture counts as one
// of the device's resources for the rule on threads.

// Starts a picture from any view; NULL is the shot's first.
DIO_API dio_status dio_capture_begin(dio_studio studio, dio_subject subject, const dio_shot_view *view,
                                     dio_capture *out);

// Does the next piece of work, and says whether the images have arrived. It does not block. A traced picture is drawn
// in pieces short enough for a desktop, so it advances only while it is polled. After a failure it fails again.
DIO_API dio_status dio_capture_poll(dio_capture capture, bool *out_ready);

// Blocks until it is ready.
DIO_API dio_status dio_capture_wait(dio_capture capture);

// Hands over the image of one of the shot's outputs, which is then the caller's to destroy. Fails with DIO_STATE until
// the capture is ready, and for an output that it does not have or has handed over.
DIO_API dio_status dio_capture_take_image(dio_capture capture, dio_shot_output output, dio_image *out);

typedef struct dio_capture_info {
    size_t struct_size;
    double coverage;                // once ready: the fraction of the picture in which the model shows
    double paths_per_second;        // of the path tracer, once it has built its trees; otherwise 0
    uint32_t samples, samples_done; // for each pixel
    bool is_empty;                  // once ready: nothing of the model shows
    bool is_black;                  // once ready: all that shows of it is black
    bool reserved[6];
} dio_capture_info;
DIO_DEFAULTS(dio_capture_info, dio_capture_info);

// Either result may be NULL, or starts from its defaults. The statistics are those of the latest render.
DIO_API dio_status dio_capture_get_info(dio_capture capture, dio_capture_info *out, dio_render_stats *out_stats);

// The view as it was drawn, with all but automatic planes filled in, so that it gives the same picture again;
// and the renderer's camera for it. Either may be NULL, or starts from its defaults. DIO_STATE until it is ready.
DIO_API dio_status dio_capture_get_view(dio_capture capture, dio_shot_view *out, dio_camera *out_camera);

// It need not be ready.
DIO_API void dio_capture_destroy(dio_capture capture);

#endif
