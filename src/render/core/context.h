// What every pass is given besides its own arguments: the frame to encode into, and the renderer's caches.
#pragma once

#include "render/core/call.h"
#include "render/core/fallbacks.h"
#include "render/core/pool.h"
#include "render/core/programs.h"
#include "render/core/states.h"

typedef struct dio_pass_context {
    dio_render_call call;
    dio_pool *pool;         // textures that are needed only while one view is drawn
    dio_programs *programs; // shaders and pipelines
    dio_states *states;     // what passes keep for as long as the renderer lives
    const dio_fallbacks *fallbacks;
    uint64_t *draw_count; // of surfaces, for the statistics
} dio_pass_context;
