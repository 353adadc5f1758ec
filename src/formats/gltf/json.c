#include "formats/gltf/json.h"

#include <string.h>

static const char *describe(json_type type) {
    switch (type) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "an array";
    case JSON_STRING: return "a string";
    case JSON_TRUE:
    case JSON_FALSE: return "true or false";
    case JSON_NULL: return "null";
    default: return "a number";
    }
}

// The parser reads every number as JSON_REAL; JSON_TRUE stands for both truth values.
static bool is_a(const json_t *value, json_type type) {
    return (json_is_false(value) ? JSON_TRUE : json_typeof(value)) == type;
}

static const json_t *typed_member(gltf_loader *loader, const json_t *object, const char *key, json_type type) {
    const json_t *value = json_object_get(object, key);
    if (loader->status || !value || json_is_null(value)) return NULL;
    if (is_a(value, type)) return value;
    // Lua and PHP have one type for both, and cannot tell which an empty one is.
    bool is_empty =
        (json_is_array(value) && !json_array_size(value)) || (json_is_object(value) && !json_object_size(value));
    if (is_empty && (type == JSON_OBJECT || type == JSON_ARRAY)) return NULL;
    dio_gltf_reject(loader, object, key, "must be %s, not %s", describe(type), describe(json_typeof(value)));
    return NULL;
}

static const json_t *typed_array(gltf_loader *loader, const json_t *object, const char *key, json_type type) {
    const json_t *array = dio_json_array(loader, object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        if (is_a(item, type)) continue;
        dio_gltf_reject(loader, array, DIO_PATH("[%zu]", i), "must be %s, not %s", describe(type),
                        describe(json_typeof(item)));
        return NULL;
    }
    return array;
}

bool dio_json_has(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

void dio_json_require(gltf_loader *loader, const json_t *object, const char *key) {
    if (object && !dio_json_has(object, key)) dio_gltf_reject(loader, object, key, "is required, and missing");
}

const json_t *dio_json_object(gltf_loader *loader, const json_t *object, const char *key) {
    return typed_member(loader, object, key, JSON_OBJECT);
}

const json_t *dio_json_array(gltf_loader *loader, const json_t *object, const char *key) {
    return typed_member(loader, object, key, JSON_ARRAY);
}

const json_t *dio_json_item(gltf_loader *loader, const json_t *array, size_t index) {
    const json_t *item = loader->status ? NULL : json_array_get(array, index);
    if (!item || json_is_object(item)) return item;
    dio_gltf_reject(loader, array, DIO_PATH("[%zu]", index), "must be an object, not %s", describe(json_typeof(item)));
    return NULL;
}

const json_t *dio_json_extension(gltf_loader *loader, const json_t *object, const char *name) {
    return dio_json_object(loader, dio_json_object(loader, object, "extensions"), name);
}

const json_t *dio_json_descend(gltf_loader *loader, const json_t *object, const char *keys) {
    while (object && *keys) {
        char key[64] = "";
        size_t length = strcspn(keys, "/");
        memcpy(key, keys, DIO_MIN(length, sizeof key - 1));
        object = dio_json_object(loader, object, key);
        keys += length + (keys[length] == '/');
    }
    return object;
}

const char *dio_json_string(gltf_loader *loader, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = typed_member(loader, object, key, JSON_STRING);
    return value ? json_string_value(value) : fallback;
}

unsigned dio_json_choice(gltf_loader *loader, const json_t *object, const char *key, const char *const *choices,
                         unsigned fallback) {
    const char *text = dio_json_string(loader, object, key, NULL);
    if (!text) return fallback;
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) return i;
    }
    dio_path_text allowed = {""};
    for (unsigned i = 0; choices[i]; i++) allowed = dio_format_path("%s%s%s", allowed.text, i ? ", " : "", choices[i]);
    dio_gltf_reject(loader, object, key, "\"%.100s\" is not one of %s", text, allowed.text);
    return fallback;
}

bool dio_json_bool(gltf_loader *loader, const json_t *object, const char *key, bool fallback) {
    if (json_is_number(json_object_get(object, key))) return json_number_value(json_object_get(object, key)) != 0;
    const json_t *value = typed_member(loader, object, key, JSON_TRUE);
    return value ? json_is_true(value) : fallback;
}

static bool is_whole_below(double number, double end) {
    return number >= 0 && number < end && number == floor(number);
}

uint64_t dio_json_whole(gltf_loader *loader, const json_t *object, const char *key, uint64_t most, uint64_t fallback) {
    const json_t *value = typed_member(loader, object, key, JSON_REAL);
    if (!value) return fallback;
    double number = json_real_value(value);
    if (is_whole_below(number, (double)most + 1)) return (uint64_t)number;
    dio_gltf_reject(loader, object, key, "must be a whole number from 0 to %llu, not %.16g", (unsigned long long)most,
                    number);
    return fallback;
}

static uint32_t reject_index(gltf_loader *loader, const json_t *at, const char *key, double number, size_t count) {
    dio_gltf_reject(loader, at, key, "index %.16g is out of range: the array that it refers to has %zu item%s", number,
                    count, count == 1 ? "" : "s");
    return DIO_NO_INDEX;
}

uint32_t dio_json_index(gltf_loader *loader, const json_t *object, const char *key, size_t count) {
    const json_t *value = typed_member(loader, object, key, JSON_REAL);
    if (!value) return DIO_NO_INDEX;
    double number = json_real_value(value);
    return is_whole_below(number, (double)count) ? (uint32_t)number : reject_index(loader, object, key, number, count);
}

model_indices dio_json_indices(gltf_loader *loader, const json_t *object, const char *key, size_t count) {
    const json_t *array = typed_array(loader, object, key, JSON_REAL);
    uint32_t length = (uint32_t)json_array_size(array);
    uint32_t *items = length ? dio_gltf_keep(loader, length, sizeof *items) : NULL;
    if (!items) return (model_indices){0};
    for (uint32_t i = 0; i < length; i++) {
        double number = json_real_value(json_array_get(array, i));
        if (!is_whole_below(number, (double)count)) {
            reject_index(loader, array, DIO_PATH("[%u]", i), number, count);
            return (model_indices){0};
        }
        items[i] = (uint32_t)number;
    }
    return (model_indices){items, length};
}

// A bare number, or an array of at least `least` numbers and nulls.
static const json_t *numbers_member(gltf_loader *loader, const json_t *object, const char *key, size_t least,
                                    size_t count) {
    if (count == 1 && !json_is_array(json_object_get(object, key))) return typed_member(loader, object, key, JSON_REAL);
    const json_t *array = dio_json_array(loader, object, key);
    size_t length = json_array_size(array), nulls = 0;
    for (size_t i = 0; i < length; i++) {
        const json_t *item = json_array_get(array, i);
        nulls += json_is_null(item);
        if (json_is_null(item) || json_is_number(item)) continue;
        dio_gltf_reject(loader, array, DIO_PATH("[%zu]", i), "must be a number, not %s", describe(json_typeof(item)));
    }
    if (array && length < least) dio_gltf_reject(loader, object, key, "must have %zu numbers, not %zu", count, length);
    if (array && length != count)
        dio_gltf_warn(loader, object, key, "has %zu numbers, and should have %zu", length, count);
    if (nulls) dio_gltf_warn(loader, object, key, "has null or NaN for a number; the default is used");
    return loader->status ? NULL : array;
}

// NULL where there is no number.
static const json_t *number_at(const json_t *numbers, size_t index) {
    const json_t *number = json_is_array(numbers) ? json_array_get(numbers, index) : numbers;
    return json_is_number(number) ? number : NULL;
}

bool dio_json_doubles(gltf_loader *loader, const json_t *object, const char *key, double *out, size_t count) {
    const json_t *numbers = numbers_member(loader, object, key, count, count);
    for (size_t i = 0; numbers && i < count; i++) {
        if (number_at(numbers, i)) out[i] = json_real_value(number_at(numbers, i));
    }
    return numbers;
}

bool dio_json_floats(gltf_loader *loader, const json_t *object, const char *key, float *out, size_t least,
                     size_t count) {
    const json_t *numbers = numbers_member(loader, object, key, least, count);
    for (size_t i = 0; numbers && i < count; i++) {
        if (number_at(numbers, i)) out[i] = dio_saturate(json_real_value(number_at(numbers, i)));
    }
    return numbers;
}
