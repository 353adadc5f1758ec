// Buffers and buffer views, with meshopt compression.
#pragma once

#include "formats/gltf/loader.h"

typedef struct gltf_view {
    const json_t *json;
    uint32_t index;
    model_bytes bytes;            // decompressed
    uint32_t stride;              // 0 where elements are tightly packed
    struct gltf_packing *packing; // NULL unless it is compressed
    gltf_flaw *flaw;
} gltf_view;

// The view that a member names, or NULL. A flaw in it is raised.
const gltf_view *dio_gltf_view(gltf_loader *loader, const json_t *object, const char *key);
// The same, for a picture or a Draco mesh, which have their own compression.
const gltf_view *dio_gltf_plain_view(gltf_loader *loader, const json_t *object, const char *key);

// Any offset or length that a double holds exactly.
#define GLTF_MOST_BYTES (UINT64_C(1) << 52)
