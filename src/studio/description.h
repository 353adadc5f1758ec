// From a shot and a view to the renderer's description of one picture.
#pragma once

#include "studio/studio.h"
#include "studio/subject.h"

// The scene points to the other fields, so this is never copied, and into the subject until that is next posed.
typedef struct dio_description {
    dio_scene scene;
    dio_shot_view view; // with its ground filled in
    dio_camera camera;
    dio_environment environment;
    dio_trace_options trace;
} dio_description;

// Poses the subject, and describes a still of as many samples as this adapter needs. The view is as dio_read_shot_view
// leaves it, and an automatic exposure counts as 1.
dio_status dio_describe(dio_studio_state *studio, dio_subject_state *subject, const dio_shot_view *view,
                        dio_description *out);

// Only the surfaces and lights as they are posed, the environment and the colour: what rays that are cast need.
dio_status dio_describe_without_camera(dio_studio_state *studio, dio_subject_state *subject, const dio_shot_view *view,
                                       dio_description *out);

// Replaces the number of samples of a description's scene, which is a still's, and what goes with it.
void dio_choose_samples(const dio_subject_state *subject, uint32_t samples, bool may_use_msaa, dio_scene *scene);

// Turns a described still into a frame of DIO_QUALITY_REAL_TIME, with the same method and the same exposure.
dio_status dio_choose_real_time(const dio_studio_state *studio, const dio_subject_state *subject, dio_scene *scene);

uint32_t dio_samples_per_pixel(const dio_scene *scene);
