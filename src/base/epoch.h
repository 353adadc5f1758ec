// A count, for the whole process, of the times that a mesh's contents or a collection's storage have been released. A
// renderer that was told that a scene is unchanged keeps pointers into those only while this stays the same.
#pragma once

#include <stdint.h>

uint64_t dio_geometry_epoch(void);
void dio_advance_geometry_epoch(void);
