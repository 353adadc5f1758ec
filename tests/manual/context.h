// What a sample in the manual may take for granted, unless it is a whole file with its own #include lines.
// To let samples use another name without declaring it, add it here.
#pragma once

#include <diorama/diorama.h>
#include <diorama/gamepad.h>
#include <diorama/window.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern dio_gpu gpu;
extern dio_frame frame;
extern dio_target target;
extern dio_draw draw;
extern dio_renderer renderer;
extern dio_scene scene;
extern dio_camera camera;
extern dio_orbit_rig rig, first_rig;
extern dio_mesh mesh;
extern dio_image image;
extern dio_instances instances;
extern dio_model model;
extern dio_stage stage;
extern dio_placement placement;
extern dio_clip clip;
extern dio_canvas canvas;
extern dio_pixels frames[];
extern int frame_count;
extern uint32_t count;
