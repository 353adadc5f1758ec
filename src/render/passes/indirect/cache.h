// The cache of light in world space (shaders/indirect/cache.wgsl). It gives rays the bounces after their first, and
// lights the surfaces that the prepass does not have.
#pragma once

#include "render/passes/indirect/step.h"

// Starts zeroed.
typedef struct dio_light_cache {
    dio_buffer sums;    // where paths add their samples
    dio_buffer settled; // what is read
    uint32_t capacity;  // in cells
    dio_dvec3 anchor;   // a corner of the cells
} dio_light_cache;

// Sizes the cache for the job's view, and describes it in the job's uniform. It is emptied unless `may_keep`.
dio_status dio_light_cache_open(dio_light_cache *cache, dio_indirect_job *job, bool may_keep);

// Follows one frame's paths. The cells keep more of what they knew the longer the light has been `steady`, in rounds.
dio_status dio_light_cache_update(const dio_light_cache *cache, const dio_indirect_job *job, uint32_t round,
                                  uint32_t steady);

// Before an update at another light scale, since what is read of the cache is stored scaled.
dio_status dio_light_cache_rescale(const dio_light_cache *cache, const dio_indirect_job *job);

// Fills an empty cache, for a still. Each round has `width` times the paths of a frame.
dio_status dio_light_cache_fill(const dio_light_cache *cache, const dio_indirect_job *job, uint32_t rounds,
                                uint32_t width);

void dio_light_cache_free(dio_light_cache *cache);
