// A model that is staged for a shot. Nothing here touches a device.
#pragma once

#include "studio/ground.h"
#include "studio/pieces.h"
#include "studio/surfaces.h"

// A sequence is measured at this many of its views at most.
enum { DIO_MOST_MEASURED_POSES = 72 };

// Where the model is, over all the measured poses.
typedef struct dio_subject_extent {
    dio_ball framed;                                   // round the subject; of radius 1 if there is nothing to see
    dio_dvec3 size;                                    // of the box that `framed` is round
    dio_ball scene;                                    // round all that can be seen
    double floor;                                      // how far along `up` the subject starts
    dio_dvec3 pivot;                                   // of a turntable
    dio_level_region regions[DIO_MOST_MEASURED_POSES]; // of the subject, in each pose
} dio_subject_extent;

typedef struct dio_moment {
    uint32_t animation; // DIO_NO_INDEX for the model at rest
    double time;
} dio_moment;

typedef struct dio_subject_state {
    dio_subject handle;
    dio_model model;
    dio_stage stage;
    dio_shot shot;   // checked, and with the animation that really plays
    double duration; // of that

    dio_stage_content content; // as last posed
    dio_moment posed;          // its time is NAN while that is out of date
    dio_surfaces surfaces;     // the content's, as the studio draws them
    dio_ground ground;

    bool is_measured;
    dio_subject_extent extent;
    dio_shot_view first_view; // where the shot has neither views nor a camera of the model's

    double metered_exposure;           // NAN until it is known
    DIO_ARRAY(dio_renderer) renderers; // that retain its scene
    dio_capture last_capture;          // the next one is drawn after it
} dio_subject_state;

// NULL after raising DIO_HANDLE.
dio_subject_state *dio_subject_get(dio_subject subject);
bool dio_subject_is_live(uint64_t id);

// Fails for an index that is neither DIO_NO_INDEX nor in the model's list.
dio_status dio_check_model_index(dio_model model, dio_model_list list, const char *field, uint32_t index);

// One with no model and no stage. Its owner fills `content` and `surfaces`, and posing it does nothing.
dio_status dio_subject_create_empty(dio_subject_state **out);

// Stages the model for a checked shot, and measures nothing.
dio_status dio_subject_stage(dio_model model, const dio_shot *shot, dio_subject_state **out);

// Takes another checked shot, and forgets whatever depended on the fields that differ. The camera stays.
dio_status dio_subject_set_shot(dio_subject_state *subject, const dio_shot *shot);

// Turns the shot's point size from pixels into a width in the world. It may pose the model.
dio_status dio_subject_size_points(dio_subject_state *subject);

// Call before a renderer draws it, so that the subject can release its scene there when it ends.
dio_status dio_subject_note_renderer(dio_subject_state *subject, dio_renderer renderer);

// Brings `content` and `surfaces` to that moment.
dio_status dio_subject_pose(dio_subject_state *subject, dio_moment moment);

// Whether the views may differ in pose.
bool dio_subject_moves(const dio_subject_state *subject);

uint32_t dio_subject_view_count(const dio_subject_state *subject);
dio_moment dio_subject_moment_of(const dio_subject_state *subject, uint32_t view);
// How far the model seems to have turned in a view of a turntable.
double dio_subject_turn_of(const dio_subject_state *subject, uint32_t view);

// One of the shot's views, as dio_read_shot_view leaves it. It may pose the model.
dio_status dio_subject_view(dio_subject_state *subject, uint32_t index, dio_shot_view *out);

// The view through one of the model's cameras at a time. It poses the model.
dio_status dio_subject_camera_view(dio_subject_state *subject, uint32_t camera, double time, dio_shot_view *out);
