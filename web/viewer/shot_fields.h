// The fields of a shot by their names, so that the page's script need not know its layout.
#pragma once

#include <diorama/studio.h>

// A point takes all three numbers, and any other field the first. Returns whether there is such a field.
bool set_shot_field(dio_shot *shot, const char *name, dio_dvec3 value);
