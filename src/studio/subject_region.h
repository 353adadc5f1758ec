// Telling the subject of a picture from stray specks and from a huge ground.
#pragma once

#include "studio/pieces.h"

// Finds the region of the subject, and the box round all that can be seen. Both are empty if nothing can, and both hold
// everything if the walk takes what is unseen. The walk's region and visitors are ignored.
dio_status dio_find_subject(const dio_walk *walk, dio_level_region *out_subject, dio_level_box *out_scene);
