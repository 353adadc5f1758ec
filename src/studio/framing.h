// Measuring a subject over the poses of its shot, and finding one camera for them all.
#pragma once

#include "studio/subject.h"

// Brings subject->extent up to date. These calls may pose the model.
dio_status dio_measure_subject(dio_subject_state *subject);

// The view that the shot's own camera fields give.
dio_status dio_place_camera(dio_subject_state *subject, dio_shot_view *out);

// Keeps the view's direction and lens, and moves its eye until the subject fills the picture. `target` may be
// automatic.
dio_status dio_frame_subject(dio_subject_state *subject, dio_dvec3 target, dio_shot_view *view);
