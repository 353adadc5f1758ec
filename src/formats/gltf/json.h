// Typed reading of a JSON object's members. A member that is absent or null gives NULL or the fallback, as does any
// member of a NULL object; one of another type is an error that sticks. An empty array or object stands for either.
#pragma once

#include "formats/gltf/loader.h"

// Rejects the object if it lacks the member.
void dio_json_require(gltf_loader *loader, const json_t *object, const char *key);

bool dio_json_has(const json_t *object, const char *key);
const json_t *dio_json_object(gltf_loader *loader, const json_t *object, const char *key);
const json_t *dio_json_array(gltf_loader *loader, const json_t *object, const char *key);
// An array's item, which must be an object; NULL past the end.
const json_t *dio_json_item(gltf_loader *loader, const json_t *array, size_t index);
const json_t *dio_json_extension(gltf_loader *loader, const json_t *object, const char *name);
// The object that keys joined with '/' lead to; `object` itself for "".
const json_t *dio_json_descend(gltf_loader *loader, const json_t *object, const char *keys);

const char *dio_json_string(gltf_loader *loader, const json_t *object, const char *key, const char *fallback);
// The position of a string in `choices`, which ends with NULL.
unsigned dio_json_choice(gltf_loader *loader, const json_t *object, const char *key, const char *const *choices,
                         unsigned fallback);
bool dio_json_bool(gltf_loader *loader, const json_t *object, const char *key, bool fallback);

// A whole number from 0 to `most`, however it is spelled: 1, 1.0 or 1e0.
uint64_t dio_json_whole(gltf_loader *loader, const json_t *object, const char *key, uint64_t most, uint64_t fallback);
// An index into an array of `count` things, or DIO_NO_INDEX.
uint32_t dio_json_index(gltf_loader *loader, const json_t *object, const char *key, size_t count);
// An array of such indices, kept as long as the model.
model_indices dio_json_indices(gltf_loader *loader, const json_t *object, const char *key, size_t count);

// These leave `out` alone without the member, and say whether it was there. A count of 1 also takes a bare number. An
// array that is too long is a warning, as is a null in it, which is how JavaScript writes NaN; that number is left
// alone.
bool dio_json_doubles(gltf_loader *loader, const json_t *object, const char *key, double *out, size_t count);
// Numbers too large for float, which some exporters write for infinity, become the largest. An array that has at least
// `least` of them is a warning too, and no error.
bool dio_json_floats(gltf_loader *loader, const json_t *object, const char *key, float *out, size_t least,
                     size_t count);

// ---- The file's scenes, nodes, meshes and so on ----

static inline uint32_t count_of(const gltf_loader *loader, dio_model_list list) {
    return (uint32_t)json_array_size(loader->lists[list]);
}

// An entry of any type, or NULL.
static inline const json_t *json_of(const gltf_loader *loader, dio_model_list list, size_t index) {
    return json_array_get(loader->lists[list], index);
}

// The entry, which must be an object.
static inline const json_t *dio_json_entry_at(gltf_loader *loader, dio_model_list list, size_t index) {
    return dio_json_item(loader, loader->lists[list], index);
}

// NULL if it has none, or one that is no string.
static inline const char *name_of(const gltf_loader *loader, dio_model_list list, size_t index) {
    return json_string_value(json_object_get(json_of(loader, list, index), "name"));
}

// The index of the entry that a member names, or DIO_NO_INDEX.
static inline uint32_t dio_json_entry(gltf_loader *loader, const json_t *object, const char *key, dio_model_list list) {
    return dio_json_index(loader, object, key, count_of(loader, list));
}
