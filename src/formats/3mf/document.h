// What the XML of a 3MF package says (3MF Consortium, "3MF Core Specification", with its extensions for materials and
// for production). A package may spread its objects over several parts, each of which numbers its own resources.
#pragma once

#include "formats/format.h"
#include "formats/parts/materials.h"

// An object, placed within another or on the build plate.
typedef struct placement {
    const char *part; // its path in the package; "" for the main part
    uint32_t id;
    dio_affine transform;
    struct placement *next;
} placement;

typedef struct placement_list {
    placement *first, *last;
} placement_list;

typedef struct printed_object {
    const char *name;
    placement_list components;
    DIO_ARRAY(dio_vec3) positions;
    DIO_ARRAY(uint32_t)
    points, colors, uvs;           // for each corner. The last two are among the document's, and may end early.
    DIO_ARRAY(uint32_t) slots;     // for each triangle
    DIO_ARRAY(uint32_t) materials; // for each slot: the builder's
    polygon_mesh polygons;
    uint32_t mesh; // one more than the builder's, once it is added
    struct printed_object *previous;
} printed_object;

// One entry of a group of properties, which a triangle's corner can name.
typedef struct surface_property {
    uint32_t material;  // the builder's
    uint32_t color, uv; // among the document's, or DIO_NO_INDEX
} surface_property;

// Starts zeroed, but for `files`.
typedef struct print_document {
    model_files *files;
    double unit; // in metres
    placement_list build;
    dio_table resources; // by part and id
    dio_table slots;     // by object and material: one more than the slot
    printed_object *latest_object;
    DIO_ARRAY(surface_property) properties;
    DIO_ARRAY(dio_rgba) colors; // sRGB
    DIO_ARRAY(dio_vec2) uvs;
    uint32_t color_materials[2]; // one more than the white one for opaque colours, and for others
} print_document;

// Reads one part. Only the main part's unit and build count.
dio_status dio_3mf_parse(print_document *document, const char *part, model_bytes text);

// Reads the placement's part if that has not happened yet. Fails if it has no such object.
dio_status dio_3mf_find_object(print_document *document, const placement *where, printed_object **out);

void dio_3mf_free(print_document *document);
