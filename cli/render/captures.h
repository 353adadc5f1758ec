// Drawing a sequence one picture at a time, which every back end can do.
#pragma once

#include "render/sequence.h"

// Call it with the device's lock. It hands each frame to the writer.
bool draw_captures(sequence *self);
