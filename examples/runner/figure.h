// Two models that stand in for an artist's files, so that the examples need none.
#pragma once

#include "stage.h"

#include <diorama/model.h>

// The figure's first nodes, and its animations, which each last a second.
enum { HIPS, CHEST, LEFT_ARM, RIGHT_ARM, LEFT_THIGH, RIGHT_THIGH, LEFT_SHIN, RIGHT_SHIN, JOINTS };
enum { STAND, WALK, WAVE, CLIPS };

// A skinned person in a white tunic, who faces +Z with the right arm held out.
dio_status example_figure(dio_model *out);

// It hangs from its origin.
dio_status example_lantern(dio_model *out);
