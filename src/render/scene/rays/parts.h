// Exporters split a building by material, so each instance spans all of it and a ray has to enter them all. The tree
// over the instances therefore holds such an instance as many parts, which are branches of its mesh's own tree. Benthin
// et al., "Improved Two-Level BVHs using Partial Re-Braiding", HPG 2017.
#pragma once

#include "render/scene/rays/bvh.h"

enum { DIO_MOST_PARTS = 64, DIO_MOST_PARTED_INSTANCES = 256, DIO_PART_BUDGET = 4096 };

typedef struct dio_part {
    uint32_t root; // as a node names its children
    dio_bounds bounds;
} dio_part;

typedef DIO_ARRAY(dio_part) dio_parts;

// Cuts a mesh's tree, which has been fitted at `first_texel`, into at most DIO_MOST_PARTS branches of like size.
dio_status dio_cut_into_parts(const dio_bvh *bvh, const dio_bounds *boxes, uint32_t first_texel, dio_parts *out);

// Whether so much of one box lies within the others that a ray which meets it is likely to meet them too.
bool dio_is_entangled(const dio_bounds *boxes, size_t count, size_t which);
