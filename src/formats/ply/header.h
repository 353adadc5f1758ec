// A PLY file's header, which lists its tables (elements) and their columns (properties), and the values that follow it.
#pragma once

#include "formats/format.h"

typedef enum ply_type {
    PLY_NONE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_FLOAT,
    PLY_DOUBLE
} ply_type;

// What a column means. Those that make up one attribute are in a row.
// clang-format off
typedef enum ply_role {
    ROLE_X, ROLE_Y, ROLE_Z,
    ROLE_NX, ROLE_NY, ROLE_NZ,
    ROLE_U, ROLE_V,
    ROLE_RED, ROLE_GREEN, ROLE_BLUE,
    ROLE_FROM, ROLE_TO, // of an edge
    ROLE_TEXTURE,       // which of the pictures a face has
    ROLE_CORNERS, ROLE_CORNER_UVS, // lists
    ROLE_SPLAT,
    ROLE_UNUSED,
    ROLE_COUNT,
} ply_role;
// clang-format on

typedef struct ply_property {
    ply_role role;
    ply_type type;
    ply_type count_type; // of a list; otherwise PLY_NONE
} ply_property;

enum { PLY_MOST_PROPERTIES = 512, PLY_MOST_TEXTURES = 256 };

typedef struct ply_element {
    enum { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES, PLY_OTHERS } kind;
    uint64_t count;
    ply_property properties[PLY_MOST_PROPERTIES];
    size_t property_count;
    ply_type types[ROLE_COUNT]; // PLY_NONE for a role that no column has
    struct ply_element *next;
} ply_element;

typedef struct ply_header {
    enum { PLY_UNKNOWN, PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } encoding;
    ply_element *first;
    const char *textures[PLY_MOST_TEXTURES];
    uint32_t texture_count;
    dio_up_axis up;
    size_t size; // in bytes
} ply_header;

dio_status dio_ply_read_header(model_bytes file, model_builder *builder, ply_header *out);
