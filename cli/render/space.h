// The space of the user's cameras and of every output. With --normalize it is not the model's own.
//
// The model itself is never scaled, since its lamps and its tinted glass depend on distances. The cameras are taken
// into its space instead, and the results are taken back. So --normalize changes numbers, and not how a model looks.
#pragma once

#include <diorama/studio.h>

// A point of the model is at (point - center) * scale.
typedef struct user_space {
    dio_dvec3 center;
    double scale;
} user_space;

#define MODEL_SPACE ((user_space){{0, 0, 0}, 1})

// The space in which a box is centred on the origin, and has a longest side of 1.
user_space normalized_space(dio_dvec3 center, dio_dvec3 size);

// The change that undoes this one.
user_space inverse_space(user_space space);

// These take things from the model's space into `space`.
dio_dvec3 point_in_space(user_space space, dio_dvec3 point);
void move_view(user_space space, dio_shot_view *view);
void move_shot(user_space space, dio_shot *shot);
dio_mat4 projection_in_space(user_space space, dio_mat4 projection);
