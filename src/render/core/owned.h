// This layer's objects that have a handle and end with their device.
#pragma once

#include "base/handle.h"

#include <diorama/gpu.h>

typedef struct dio_owned_kind {
    dio_kind handle;
    void (*release)(void *object); // of what it holds; it may have been only partly built
} dio_owned_kind;

// A zeroed object of `size` bytes, which the handle table finds under `kind->handle`.
dio_status dio_owned_create(dio_gpu gpu, const dio_owned_kind *kind, size_t size, void **out_object, uint64_t *out_id);

// Does nothing unless the id is a live one of that kind.
void dio_owned_destroy(const dio_owned_kind *kind, uint64_t id);
