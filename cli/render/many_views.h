// Drawing a composition with the library's call for many views, which also gives flow and the objects' labels.
#pragma once

#include "render/sequence.h"

// Call it with the device's lock. It hands the frames to the writer, a run of them at a time.
bool draw_many_views(sequence *self);
