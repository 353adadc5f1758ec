// A shot that the user can orbit and play: drawn quickly while anything moves, and then better and better while
// nothing does. It draws into a target of its own, which the application puts in its window or on its page. Only
// dio_viewer_wait blocks. Layer: studio.
//
//     dio_viewer_show(viewer, model, &shot);                  // again whenever the shot or the size changes
//     for each frame:
//         dio_viewer_steer(viewer, turn, slide, zoom);
//         dio_viewer_update(viewer, &state);
//         if (state.has_drawn) present(dio_viewer_target(viewer));
//
// A viewer counts as one of its studio's device's resources for the rule on threads.
#ifndef DIORAMA_VIEWER_H
#define DIORAMA_VIEWER_H

#include <diorama/raycast.h>
#include <diorama/studio.h>

DIO_HANDLE_TYPE(dio_viewer);

typedef struct dio_viewer_options {
    size_t struct_size;
    bool straight_alpha; // false: the picture is premultiplied, as compositors want
    bool reserved[7];
} dio_viewer_options;
DIO_DEFAULTS(dio_viewer_options, dio_viewer);

// It borrows the studio, which any number of viewers may share.
DIO_API dio_status dio_viewer_create(dio_studio studio, const dio_viewer_options *options, dio_viewer *out);
DIO_API void dio_viewer_destroy(dio_viewer viewer);

// Borrows the model, and shows it as the shot says. The first call places the camera and takes the shot's time; later
// ones keep both, also for another model. Sequences and float colour are ignored. Only the first of the outputs is
// shown, in false colours if it is not the colour. With automatic samples, refining stops early on a slow adapter.
DIO_API dio_status dio_viewer_show(dio_viewer viewer, dio_model model, const dio_shot *shot);

// An 8-bit target that lasts as long as the viewer. It is smaller than the shot while drafts are slow, so stretch it.
// Null for a handle that is not live. Raises no error.
DIO_API dio_target dio_viewer_target(dio_viewer viewer);

// The calls below fail with DIO_STATE until a model is shown.

// Puts the camera where the shot says. One of the model's own is followed until the user steers.
DIO_API dio_status dio_viewer_reset_camera(dio_viewer viewer);

// Fits the subject into the picture, from the present direction.
DIO_API dio_status dio_viewer_frame(dio_viewer viewer);

// Orbits by the drag `turn` and pans by the drag `slide`, both in pixels to the right and down. `zoom` is in notches of
// a wheel, and positive moves in.
DIO_API dio_status dio_viewer_steer(dio_viewer viewer, dio_vec2 turn, dio_vec2 slide, float zoom);

// The camera, as a place on a sphere round the point that it looks at. Its top is towards the shot's `up`.
typedef struct dio_viewer_orbit {
    size_t struct_size;
    dio_dvec3 pivot;
    double azimuth, elevation; // in radians, as a shot has them
    double distance;           // of the eye from the pivot; above 0
    double fov;                // vertical, in degrees
    double ortho_height;       // 0 for perspective
} dio_viewer_orbit;
DIO_DEFAULTS(dio_viewer_orbit, dio_viewer_orbit);

// Fills `out`, which starts from dio_viewer_orbit_defaults().
DIO_API dio_status dio_viewer_get_orbit(dio_viewer viewer, dio_viewer_orbit *out);

// Moves the camera at once. A number out of its range is DIO_ARGUMENT, and the camera then stays.
DIO_API dio_status dio_viewer_set_orbit(dio_viewer viewer, const dio_viewer_orbit *orbit);

// Stands the camera in the middle of the subject, on its floor, and looking level.
DIO_API dio_status dio_viewer_enter(dio_viewer viewer);

// Moves in first person. `look` turns the head, by a drag in pixels to the right and down. `step` is to the right, up
// and ahead, in heights of the eye above a floor. The camera slides along walls, and follows stairs.
DIO_API dio_status dio_viewer_walk(dio_viewer viewer, dio_vec2 look, dio_vec3 step);

// The renderer's camera for the present view, for dio_camera_ray and dio_camera_project. `out` starts from
// dio_camera_defaults().
DIO_API dio_status dio_viewer_get_camera(dio_viewer viewer, dio_camera *out);

// Casts a ray against the model as it is posed now. `out_source` may be NULL, or starts from its defaults; on a hit it
// gets the node and the material. The first cast builds the meshes' trees.
DIO_API dio_status dio_viewer_raycast(dio_viewer viewer, dio_world_ray ray, dio_ray_hit *out,
                                      dio_stage_source *out_source);

// Draws a copy of `material` in place of one of the model's, until another model is shown. NULL gives the model's own
// back. Its maps are borrowed. Start from dio_model_get_material to change only a part.
DIO_API dio_status dio_viewer_set_material(dio_viewer viewer, uint32_t index, const dio_material *material);

// Moves to `time` of the shot's animation, and either holds it there or plays on by the clock, round and round.
DIO_API dio_status dio_viewer_play(dio_viewer viewer, bool playing, double time);

typedef struct dio_viewer_state {
    size_t struct_size;
    dio_dvec3 pivot;     // the point that the camera orbits
    double time;         // into the animation
    double wait_seconds; // until an update has work: 0 for now, and INFINITY once the picture is as good as it will get
    uint32_t samples;    // for each pixel of the latest finished picture; 0 while this model has none
    uint32_t camera;     // the model's camera that is followed, or DIO_NO_INDEX
    bool playing;
    bool has_drawn; // the latest update drew into the picture
    bool reserved[6];
} dio_viewer_state;
DIO_DEFAULTS(dio_viewer_state, dio_viewer_state);

// Lets time pass, notices a finished picture, and submits the next one if it is due. After a failure, playing stops and
// nothing is due until something changes. `out` may be NULL, or starts from dio_viewer_state_defaults().
DIO_API dio_status dio_viewer_update(dio_viewer viewer, dio_viewer_state *out);

// Blocks until the GPU has finished what the last update submitted. A native window calls it before it presents, so
// that waiting for the display does not hide how long the picture took.
DIO_API dio_status dio_viewer_wait(dio_viewer viewer);

// Any result may be NULL, or starts from its defaults. The view has the exposure that is in use, and the statistics
// are those of the latest render.
DIO_API dio_status dio_viewer_get_state(dio_viewer viewer, dio_viewer_state *out, dio_shot_view *out_view,
                                        dio_render_stats *out_stats);

// What the viewer has made of its model, for dio_subject_get_info and for a capture of the view above. It is the
// viewer's own, and lasts until another model is shown. Null if there is none. Raises no error.
DIO_API dio_subject dio_viewer_subject(dio_viewer viewer);

#endif
