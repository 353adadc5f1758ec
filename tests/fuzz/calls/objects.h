// Every handle that a sequence of calls has been given, live or not.
#pragma once

#include "fuzz/calls/dice.h"

#include <diorama/diorama.h>

// clang-format off
#define DESTROYABLE_KINDS(X) \
    X(node) X(hierarchy) X(instances) X(mesh) X(image) X(gpu) X(buffer) X(texture) X(target) X(geometry) X(bridge) \
    X(shader) X(draw) X(compute) X(bundle) X(timer) X(readback) X(hook) X(gbuffer) X(environment_generator) X(renderer) \
    X(pbr_material) X(pbr_model) X(model) X(stage)
// clang-format on

#define KIND_ENUMERATOR(name) KIND_##name,
typedef enum kind { DESTROYABLE_KINDS(KIND_ENUMERATOR) KIND_frame, KIND_instance, KIND_sampler, KIND_slot, KINDS } kind;

// Usually one of the latest of its kind; rarely null, forged or of another kind.
#define ANY(name) ((dio_##name){any_id(KIND_##name)})
uint64_t any_id(kind wanted);

// Keeps what a call writes to `out`: MAKE(mesh, dio_mesh_box(NULL, out)).
#define MAKE(name, call)                                      \
    do {                                                      \
        dio_##name made_ = {0}, *out = &made_;                \
        if (!explained(call)) keep_id(KIND_##name, made_.id); \
    } while (0)
void keep_id(kind its_kind, uint64_t id);
// For a call that makes many objects. It leaves room for all the ordinary calls that may follow.
bool has_room_for_ids(size_t count);

void destroy_any_object(void);
void destroy_any_of(kind chosen);
// In an order that `order` decides.
void destroy_all_objects(size_t order);
