// Getting the instances and poses of a scene's surfaces to the device.
#pragma once

#include "render/scene/retained.h"

// Brings each drawn surface's rows or collection and its summary up to date, and appends its pose to the table.
dio_status dio_place_surfaces(dio_retained_scene *scene, const dio_render_call *call);
