// The state of reading one glTF file, and its steps.
//
// The first failure sticks in the loader. After it every helper here and in json.h does nothing and returns NULL or its
// fallback, so a step reads a whole object and tests `status` once, before it trusts what it read.
//
// A flaw must cost only the part that it is in, unless the picture needs that part. So a step brackets a part with
// dio_gltf_attempt and one of two endings, which clear the failure again:
//
//     dio_gltf_forgive     for a part that the picture can do without, such as an animation. It warns.
//     dio_gltf_set_aside   for a part that others may use, such as an accessor. Whoever uses it raises the flaw anew,
//                          inside an attempt of its own or not. If nobody does, it becomes a warning at the end.
#pragma once

#include "formats/format.h"

#include <jansson.h>

// Working out a path searches the whole document, so that waits until the flaw is reported.
typedef struct gltf_flaw {
    const json_t *at;      // an object or array; NULL if the error's path is the whole path
    dio_saved_error error; // whose path is otherwise a key inside `at`, or empty
    bool was_raised;
    struct gltf_flaw *next; // among those that were set aside
} gltf_flaw;

typedef struct gltf_loader {
    model_builder *builder;
    model_files *files;
    dio_status status;
    gltf_flaw flaw; // while `status` is a failure
    gltf_flaw *first_set_aside, *last_set_aside;

    model_bytes binary_chunk;
    json_t *root;
    const json_t *lists[MODEL_LISTS]; // arrays, or NULL

    struct gltf_buffer *buffers;
    struct gltf_view *views;
    struct gltf_accessor *accessors;
    uint32_t buffer_count, view_count, accessor_count;
    struct gltf_material *materials;
    gltf_flaw **light_flaws;
    struct gltf_node_use *node_uses;
    bool *is_mesh_shown;
} gltf_loader;

// ---- Errors and warnings ----
//
// A place in the file is an object or array `at` and, unless NULL, a `key` inside it: a name, or an index such as
// "[3]". With `at` NULL it is the file as a whole.

// These make the thread's error stick if `status` is one, with its own path or at that place. They return whether the
// load is still sound.
bool dio_gltf_check(gltf_loader *loader, dio_status status);
bool dio_gltf_check_at(gltf_loader *loader, dio_status status, const json_t *at, const char *key);

// These stick any status, and DIO_GLTF_INVALID.
#define dio_gltf_refuse(loader, code, at, key, ...) \
    ((void)((loader)->status || dio_gltf_check_at(loader, dio_fail(code, "", __VA_ARGS__), at, key)))
#define dio_gltf_reject(loader, at, key, ...) dio_gltf_refuse(loader, DIO_GLTF_INVALID, at, key, __VA_ARGS__)

void dio_gltf_warn(gltf_loader *loader, const json_t *at, const char *key, const char *format, ...) DIO_PRINTF(4);

// Clears the failure, if there is one, and makes it the thread's error with its whole path. Returns its status.
dio_status dio_gltf_take_failure(gltf_loader *loader);
// The same with no path, for a caller that has one of its own.
dio_status dio_gltf_take_cause(gltf_loader *loader);

// ---- Forgiving ----

// NULL if the load had failed before the attempt began.
typedef struct gltf_attempt {
    gltf_loader *loader;
} gltf_attempt;

static inline gltf_attempt dio_gltf_attempt(gltf_loader *loader) {
    return (gltf_attempt){loader->status ? NULL : loader};
}

// Neither of these clears a limit or a lack of memory.

// Returns whether there was a flaw. The warning ends with `consequence`, such as "the channel is ignored".
bool dio_gltf_forgive(gltf_attempt attempt, const char *consequence);
// NULL if there was no flaw.
gltf_flaw *dio_gltf_set_aside(gltf_attempt attempt);

// Sticks a flaw that was set aside, unless it is NULL. Returns whether the load is still sound.
bool dio_gltf_raise(gltf_loader *loader, gltf_flaw *flaw);

// ---- Memory ----
//
// The builder's functions, but sticking.

bool dio_gltf_afford(gltf_loader *loader, const json_t *at, double bytes);
bool dio_gltf_within(gltf_loader *loader, const json_t *at, double amount, const char *unit, uint64_t limit,
                     const char *option);
void *dio_gltf_keep(gltf_loader *loader, size_t count, size_t item_size);
void *dio_gltf_borrow(gltf_loader *loader, size_t count, size_t item_size);
// For bytes that were counted beforehand.
void *dio_gltf_take(gltf_loader *loader, dio_arena *arena, size_t count, size_t item_size);

// ---- The steps, in order ----

void dio_gltf_read_document(gltf_loader *loader, model_bytes file);
void dio_gltf_read_buffers(gltf_loader *loader);
void dio_gltf_read_accessors(gltf_loader *loader);
void dio_gltf_read_hierarchy(gltf_loader *loader);
void dio_gltf_read_images(gltf_loader *loader);
void dio_gltf_read_materials(gltf_loader *loader);
void dio_gltf_read_lights(gltf_loader *loader);
void dio_gltf_read_cameras(gltf_loader *loader);
void dio_gltf_read_meshes(gltf_loader *loader);
void dio_gltf_read_nodes(gltf_loader *loader);
void dio_gltf_read_scenes(gltf_loader *loader);
void dio_gltf_read_skins(gltf_loader *loader);
void dio_gltf_read_animations(gltf_loader *loader);
// The builder completes the model here.
void dio_gltf_list_files(gltf_loader *loader);
void dio_gltf_warn_of_unused_flaws(gltf_loader *loader);
