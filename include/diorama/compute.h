// Compute shaders. They need has_compute. Layer: gpu.
#ifndef DIORAMA_COMPUTE_H
#define DIORAMA_COMPUTE_H

#include <diorama/draw.h>

DIO_HANDLE_TYPE(dio_compute);

typedef struct dio_compute_options {
    size_t struct_size;
    const char *label; // for messages
    const char *entry; // NULL: cs_main, or else the first
    const dio_constant *constants;
    size_t constant_count;
} dio_compute_options;
DIO_DEFAULTS(dio_compute_options, dio_compute);

// Builds the pipeline at once, unless a rehearsal is open. A shader must write its var<workgroup> memory before reading
// it: it starts undefined.
DIO_API dio_status dio_compute_create(dio_shader shader, const dio_compute_options *options, dio_compute *out);

// These four are as for a draw.
DIO_API dio_status dio_compute_set(dio_compute compute, const dio_value *values, size_t count);
DIO_API dio_status dio_compute_find(dio_compute compute, const char *name, dio_slot *out);
DIO_API dio_status dio_compute_set_slot(dio_compute compute, dio_slot slot, dio_value value);
DIO_API bool dio_compute_uses(dio_compute compute, const char *name);

// Submits a frame that holds only this dispatch, of x by y by z workgroups. It does not wait.
DIO_API dio_status dio_compute_dispatch(dio_compute compute, uint32_t x, uint32_t y, uint32_t z);

// What was encoded before still runs.
DIO_API void dio_compute_destroy(dio_compute compute);

#endif
