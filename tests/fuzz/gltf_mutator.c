// Mutates a glTF file so that it still parses: a value of its JSON, or the bytes of a GLB's buffer.
#include "fuzz/fuzzer.h"
#include "image/bytes.h"

#include <jansson.h>
#include <stdlib.h>

enum { GLB_LENGTH_AT = 8, JSON_LENGTH_AT = 12, JSON_AT = 20, CHUNK_HEADER = 8 };

typedef struct place {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

// Walks down from the root, and usually as far as a leaf. An empty root has no place, and gives a NULL parent.
static place random_place(json_t *root, uint64_t *random) {
    place here = {.value = root};
    do {
        size_t size = json_array_size(here.value) + json_object_size(here.value);
        if (!size) break;
        here = (place){.parent = here.value, .index = random_bits(random) % size};
        void *member = json_object_iter(here.parent);
        for (size_t i = 0; member && i < here.index; i++) member = json_object_iter_next(here.parent, member);
        here.key = json_object_iter_key(member);
        here.value = member ? json_object_iter_value(member) : json_array_get(here.parent, here.index);
    } while (random_bits(random) % 6);
    return here;
}

static json_t *strange_number(double old, uint64_t *random) {
    static const double edges[] = {-1,    0.5,   255,    256,        5120,   5121,  5122, 5123, 5125, 5126,
                                   65535, 65536, 0x1p31, 4294967294, 0x1p32, 1e-40, 1e19, 3e38, 1e308};
    uint32_t kind = random_bits(random) % 4, pick = random_bits(random);
    if (kind == 0) return json_real(old + (pick % 2 ? 1 : -1));
    return kind == 1 ? json_real(edges[pick % DIO_COUNT_OF(edges)]) : json_integer(pick % 13);
}

// libFuzzer knows the strings that the loader has compared this one with.
static json_t *strange_string(const json_t *old) {
    char text[128] = "";
    size_t length = DIO_MIN(json_string_length(old), sizeof text);
    memcpy(text, json_string_value(old), length);
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, length, sizeof text));
}

static json_t *strange_value(const json_t *old, const json_t *other, uint64_t *random) {
    if (random_bits(random) % 8 == 0) return json_deep_copy(other);
    if (json_is_number(old)) return strange_number(json_number_value(old), random);
    if (json_is_string(old)) return strange_string(old);
    return json_is_boolean(old) ? json_boolean(json_is_false(old)) : json_deep_copy(other);
}

// jansson refuses a change that does not suit the parent, or a NULL value, which is harmless here.
static void mutate_json(json_t *root, uint64_t *random) {
    place here = random_place(root, random), other = random_place(root, random);
    uint32_t kind = random_bits(random) % 8;
    if (kind == 0 && here.key) {
        json_object_del(here.parent, here.key);
    } else if (kind == 0) {
        json_array_remove(here.parent, here.index);
    } else if (kind == 1 && here.key) {
        json_object_set_new(here.parent, other.key, json_deep_copy(other.value));
    } else if (kind == 1) {
        json_array_append_new(here.parent, json_deep_copy(here.value));
    } else if (here.key) {
        json_object_set_new(here.parent, here.key, strange_value(here.value, other.value, random));
    } else {
        json_array_set_new(here.parent, here.index, strange_value(here.value, other.value, random));
    }
}

// Returns the file's new size.
static size_t replace_json(uint8_t *bytes, size_t size, size_t max_size, size_t at, size_t old_length,
                           const json_t *root) {
    char *text = json_dumps(root, JSON_COMPACT);
    size_t length = strlen(text), padded = dio_round_up(length, 4), rest = size - at - old_length;
    if (at + padded + rest <= max_size) {
        size = at + padded + rest;
        memmove(bytes + at + padded, bytes + at + old_length, rest);
        memcpy(memset(bytes + at, ' ', padded), text, length); // NOLINT(bugprone-not-null-terminated-result)
        if (at) memcpy(bytes + GLB_LENGTH_AT, (uint32_t[]){(uint32_t)size, (uint32_t)padded}, 8);
    }
    free(text);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    uint64_t random = seed;
    uint32_t kind = random_bits(&random) % 8;
    bool is_glb = size > JSON_AT && memcmp(bytes, "glTF", 4) == 0;
    size_t at = is_glb ? JSON_AT : 0, length = is_glb ? dio_le32(bytes + JSON_LENGTH_AT) : size;
    if (kind == 0 || length > size - at) return LLVMFuzzerMutate(bytes, size, max_size);
    size_t buffer_at = at + length + CHUNK_HEADER;
    if (kind < 3 && buffer_at < size) {
        LLVMFuzzerMutate(bytes + buffer_at, size - buffer_at, size - buffer_at);
        return size;
    }
    json_t *root = json_loadb((const char *)bytes + at, length, 0, NULL);
    if (!root) return LLVMFuzzerMutate(bytes, size, max_size);
    mutate_json(root, &random);
    size = replace_json(bytes, size, max_size, at, length, root);
    json_decref(root);
    return size;
}
