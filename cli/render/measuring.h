// Where things are over all the views of a shot, and how large. These fill the centre, radius and size of *out.
#pragma once

#include "scene/scene.h"

bool measure_model(dio_model model, dio_shot shot, dio_subject_info *out);

// Objects without a class, such as a floor, are left out unless the shot frames all.
bool measure_scene(const composed_scene *scene, dio_composition composition, const dio_shot *shot,
                   dio_subject_info *out);

// The view that the same objects fill. *out starts from its defaults.
bool frame_scene(const composed_scene *scene, dio_composition composition, const dio_shot *shot, dio_shot_view *out);
