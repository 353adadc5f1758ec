// The surfaces' shaders and draws, built when a shape of surface first meets a shape of pass.
#pragma once

#include "render/draw_list.h"
#include "render/variant_source.h"

// One of a variant's two draws, and what has been set on it.
typedef struct dio_variant_draw {
    dio_draw draw;
    dio_slot batch;
    dio_pass_resources resources;
    uint64_t inputs_serial; // of the pass inputs that it has
    uint64_t binding_hash;  // of the maps that it has been given since then
} dio_variant_draw;

// Starts zeroed.
typedef struct dio_variants {
    dio_table by_key;
    uint64_t inputs_serial;
} dio_variants;

dio_status dio_variant_for(dio_variants *variants, dio_gpu gpu, const dio_batch *batch, dio_pass_shape pass,
                           bool is_clockwise, dio_variant_draw **out);

// Compiles a built-in shader against the modules generated for `key`.
dio_status dio_compile_variant(dio_gpu gpu, const char *root, const dio_variant_key *key, dio_instances collection,
                               dio_shader *out);

// Frees the variants of hooks that have been destroyed.
void dio_variants_collect(dio_variants *variants);
void dio_variants_free(dio_variants *variants);
