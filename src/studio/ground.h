// A disk under the model that shows only the shadows on it, and fades towards its rim.
#pragma once

#include "studio/camera.h"

// How much of a picture a model may fill and leave room for its shadow.
#define DIO_FILL_ON_GROUND 0.72

// Starts zeroed.
typedef struct dio_ground {
    dio_mesh mesh;
    bool fades_at_border; // the mesh was made for one view
    dio_mat4 transform;
} dio_ground;

// Fills in what the view leaves automatic of its ground, for a subject that starts at `floor` along `up`.
void dio_ground_fit(dio_dvec3 up, dio_ball subject, double floor, dio_shot_view *view);

// Lays it where the view says, and grows `scene` to hold it. *out points into the ground.
dio_status dio_ground_lay(dio_ground *ground, dio_dvec3 up, const dio_shot_view *view, dio_ball *scene,
                          dio_surface *out);

void dio_ground_release(dio_ground *ground);
