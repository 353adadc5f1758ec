// What a file format is. load.c lists them all.
#pragma once

#include "formats/files.h"

#include <string.h>

typedef struct model_format {
    // Whether the bytes are meant to be of this format, sound or not. It is quick, and raises no error.
    bool (*recognises)(model_bytes file);
    // Adds the file's parts to the builder, and ends with dio_builder_complete. The bytes last for the call. It may
    // read other files only through `files`. Numbers are read and printed as in the C locale while it runs. An error's
    // path may be empty, for the file as a whole.
    dio_status (*read)(model_bytes file, model_files *files, model_builder *builder);
    dio_status invalid; // what the builder's DIO_MODEL_INVALID is called for this format
} model_format;

extern const model_format dio_gltf_format, dio_stl_format;

static inline uint32_t read_uint16(const unsigned char *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t read_uint32(const unsigned char *bytes) {
    return read_uint16(bytes) | read_uint16(bytes + 2) << 16;
}

static inline float read_float(const unsigned char *bytes) {
    float value;
    memcpy(&value, &(uint32_t){read_uint32(bytes)}, sizeof value);
    return value;
}

static inline bool starts_with(model_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

// Text without the UTF-8 byte-order mark that Windows programs put before it.
static inline model_bytes without_byte_order_mark(model_bytes text) {
    return starts_with(text, "\xef\xbb\xbf") ? (model_bytes){text.data + 3, text.size - 3} : text;
}
