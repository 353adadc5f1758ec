// Where the numbers of materials, lights and cameras are, in the JSON and in memory. One table serves both reading a
// file and following an animation's pointer.
#pragma once

#include "formats/gltf/json.h"

typedef struct gltf_property {
    const char *owner; // keys joined with '/', from the material, light or camera down to the object that has it
    const char *key;   // NULL ends a table
    uint32_t offset;   // of its floats
    uint32_t width;
} gltf_property;

void dio_gltf_read_properties(gltf_loader *loader, const json_t *json, const gltf_property *table, void *object);

// The rest of a JSON pointer that starts with those keys and a '/', or NULL. With `keys` empty, all of it.
const char *dio_gltf_skip_keys(const char *pointer, const char *keys);

// These follow the rest of a pointer, such as "pbrMetallicRoughness/metallicFactor". The width is 0 if it leads to
// nothing that can be animated.
gltf_property dio_gltf_find_property(const gltf_property *table, const char *pointer);
gltf_property dio_gltf_find_material_property(const model_material *material, const char *pointer);

extern const gltf_property dio_gltf_light_properties[], dio_gltf_lens_properties[];
