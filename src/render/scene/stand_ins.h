// A game's particles, decals and enemies are not there yet when it prepares its scene, and a surface that draws nothing
// builds no pipeline. So a rehearsal also renders a copy of the scene, in which each empty or hidden surface is
// replaced by a stand-in that shows one instance.
#pragma once

#include "base/arena.h"
#include "base/memory.h"
#include "base/table.h"
#include "render/scene/surface.h"

#include <diorama/renderer.h>

// Starts zeroed.
typedef struct dio_stand_ins {
    DIO_ARRAY(dio_surface) surfaces; // of the copy
    dio_arena arena;                 // what they point to
    dio_table collections;           // of dio_instances, by the caller's collection and the capacity
    uint32_t idle_renders;           // of the scene, since the copy was last rehearsed
} dio_stand_ins;

// The id of the copy of a scene.
uint64_t dio_stand_in_scene_id(uint64_t scene_id);

// These two take a scene that has been checked.
dio_status dio_needs_stand_ins(const dio_scene *scene, bool *out);
// Turns it into its copy, which lasts until the next call.
dio_status dio_add_stand_ins(dio_stand_ins *stand_ins, const dio_surface_list *retained, dio_scene *scene);

void dio_free_stand_ins(dio_stand_ins *stand_ins);
