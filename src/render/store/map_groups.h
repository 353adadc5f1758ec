// Sorting a material's maps into groups that can each be bound as one array and one sampler.
//
// Maps start in groups by size, format and sampler, which loses nothing. If the device has too few bindings for that,
// groups are merged, and their maps are resampled to a size and a format that hold all of them.
#pragma once

#include "render/store/map_arrays.h"
#include "render/store/material_row.h"

typedef struct dio_map_group {
    uint32_t slots; // a bit for each
    dio_map_desc desc;
    dio_sampler sampler;
    bool mixes_samplers; // the sampler repeats and is linear, and the shader applies each map's own wrapping
    bool is_nearest;     // a map in it shows its texels as squares, which resampling would blur
} dio_map_group;

// Starts with only `gpu` and `max_anisotropy` set.
typedef struct dio_map_groups {
    dio_map_group items[DIO_USED_MAP_SLOTS];
    size_t count;
    dio_gpu gpu;
    uint32_t max_anisotropy;
} dio_map_groups;

// Adds a map to the group of its like, or to a new one. `desc` is the layer that it would have on its own.
dio_status dio_add_to_group(dio_map_groups *groups, dio_map_slot slot, const dio_map *map, dio_map_desc desc);

// Merges the two groups for which that adds the least memory. There must be at least two.
dio_status dio_merge_cheapest_groups(dio_map_groups *groups);

// The slot must be one of those that were grouped.
const dio_map_group *dio_group_of_slot(const dio_map_groups *groups, dio_map_slot slot);
