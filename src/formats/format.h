// What a file format is. formats.c lists them all.
#pragma once

#include "formats/files.h"

#include <string.h>

// Adds the file's parts to the builder, and ends with dio_builder_complete. The bytes last for the call. It may read
// other files only through `files`. Numbers are read and printed as in the C locale while it runs. An error's path may
// be empty, for the file as a whole.
typedef dio_status model_reader(model_bytes file, model_files *files, model_builder *builder);
model_reader dio_read_gltf, dio_read_stl, dio_read_ply, dio_read_obj, dio_read_fbx, dio_read_usd, dio_read_zip,
    dio_read_3mf;

// Whether the bytes are meant to be of a format, sound or not. It is quick, and raises no error. Those of formats that
// a build may leave out are in signatures.c, so that such a file can still be named.
typedef bool model_signature(model_bytes file);
model_signature dio_is_gltf, dio_is_stl, dio_is_ply, dio_is_obj, dio_is_fbx, dio_is_usd, dio_is_zip, dio_is_3mf;

// Has the reader of the file's format read it.
model_reader dio_read_model;
// Whether some format claims the bytes.
model_signature dio_is_model;

// Fails with DIO_UNSUPPORTED and a way to convert the file if it is of a format that is known and not read.
dio_status dio_refuse_known_format(model_bytes file, const char *name);
// The same for Gaussian splats, which several formats can hold.
dio_status dio_refuse_splats(void);

static inline uint32_t read_uint16(const unsigned char *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t read_uint32(const unsigned char *bytes) {
    return read_uint16(bytes) | read_uint16(bytes + 2) << 16;
}

static inline uint64_t read_uint64(const unsigned char *bytes) {
    return read_uint32(bytes) | (uint64_t)read_uint32(bytes + 4) << 32;
}

static inline float read_float(const unsigned char *bytes) {
    float value;
    memcpy(&value, &(uint32_t){read_uint32(bytes)}, sizeof value);
    return value;
}

static inline double read_double(const unsigned char *bytes) {
    double value;
    memcpy(&value, &(uint64_t){read_uint64(bytes)}, sizeof value);
    return value;
}

static inline bool starts_with(model_bytes bytes, const char *prefix) {
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

// Whether the text stands anywhere within the first `reach` bytes.
bool dio_has_text(model_bytes bytes, size_t reach, const char *text);

// Text without the UTF-8 byte-order mark that Windows programs put before it.
static inline model_bytes without_byte_order_mark(model_bytes text) {
    return starts_with(text, "\xef\xbb\xbf") ? (model_bytes){text.data + 3, text.size - 3} : text;
}
