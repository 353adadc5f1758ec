// A retained material: its row in the store's table, and the arrays and samplers that a draw of it binds.
#pragma once

#include "render/store/material_row.h"
#include "render/store/store.h"

// At most, each map has an array to itself.
enum { DIO_MAX_MAP_BINDINGS = DIO_USED_MAP_SLOTS };

typedef struct dio_map_binding {
    const dio_map_array *array; // NULL past the last
    dio_sampler sampler;
} dio_map_binding;

typedef struct dio_retained_material {
    dio_material source;   // as it was last read
    bool is_current;       // the key, the row and the maps match `source`
    uint64_t built;        // the serial of the last render that rebuilt them
    uint64_t seen;         // the serial of the last render that used it
    const void *seen_at;   // its address in that render: another surface with that address needs no comparison
    uint64_t binding_hash; // equal for materials that can share a draw
    dio_material_key key;
    dio_range row;
    dio_map_binding bindings[DIO_MAX_MAP_BINDINGS];
    dio_map_layer *layers[DIO_USED_MAP_SLOTS];
    dio_map_desc native_descs[DIO_USED_MAP_SLOTS]; // of the sources; a layer that was resampled has another
} dio_retained_material;

// Brings `material`, which starts zeroed, up to date with the material of surface `index`. NULL is the default one.
dio_status dio_material_retain(dio_retained_material *material, dio_store *store, const dio_render_call *call,
                               const dio_material *given, size_t index);

// Uploads the maps that are not up to date. Call it between passes, once every material of the render is retained.
dio_status dio_material_fill_maps(const dio_retained_material *material, const dio_render_call *call);

void dio_material_release(dio_retained_material *material, dio_store *store);
