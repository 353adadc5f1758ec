// What the builder's files share: the steps of dio_builder_complete, and the state that they pass on.
#pragma once

#include "model/builder/builder.h"

typedef struct pending_image {
    image_source source;
    model_bytes bytes;
    uint32_t fallback; // or DIO_NO_INDEX
    uint32_t twin;     // an image with the same bytes whose pixels this one shares, or its own index
    enum { IMAGE_UNUSED, IMAGE_WANTED, IMAGE_FETCHED, IMAGE_DONE } progress;
    bool is_srgb;
    char *problem; // NULL while all is well
} pending_image;

typedef struct loose_material {
    uint32_t material;
    loose_maps maps;
} loose_material;

// All that decides which tangents a material needs: they point the way that its maps' u rises, after their transform.
typedef struct tangent_frame {
    uint32_t uv_set;  // DIO_NO_INDEX if none are to be made
    float u, v;       // that way, as a unit vector in the mesh's own coordinates
    float handedness; // -1 if the transform mirrors
} tangent_frame;

enum { REPAIRED_POSITIONS = 1, REPAIRED_ATTRIBUTES = 2 };

typedef struct geometry_plan {
    uint32_t source;
    tangent_frame frame;
    uint32_t mesh, primitive; // the first that uses it

    // What building it leaves for warnings.
    unsigned repairs;
    const char *warning;
    char *failure;
} geometry_plan;

// Appends an item to one of the model's arrays and its name to the list, or returns from the calling function with
// neither.
#define DIO_BUILDER_APPEND(builder, list, name, array, item)   \
    do {                                                       \
        DIO_TRY(dio_builder_spend(builder, sizeof(item)));     \
        DIO_TRY(dio_array_reserve(array, (array)->count + 1)); \
        DIO_TRY(dio_builder_add_name(builder, list, name));    \
        (array)->items[(array)->count++] = (item);             \
    } while (0)

// Raises the thread's error again with another path, and returns its status. DIO_OK is passed on.
dio_status dio_builder_locate(dio_status status, const char *path);

// ---- nodes.c ----

// Checks the indices that could name later parts, and puts parents before their children.
dio_status dio_builder_link_nodes(model_builder *builder);

// ---- meshes.c ----

// Chooses a geometry for each binding, counts them against the limits, and marks the materials that are used.
dio_status dio_builder_plan_geometries(model_builder *builder);
dio_status dio_builder_build_geometry(model_builder *builder, size_t geometry);
dio_status dio_builder_finish_meshes(model_builder *builder);

// ---- tangent_frame.c ----

tangent_frame dio_tangent_frame_of(const model_material *material);

// ---- repair.c ----

// Leaves out the triangles, lines and points that have a position that is not finite, and makes any other such number
// 0.
dio_status dio_repair_vertices(model_vertices *vertices, unsigned *out_repairs);

// ---- images.c ----

void dio_builder_choose_images(model_builder *builder);
// Fetches the chosen images, reads their headers and counts their pixels.
dio_status dio_builder_fetch_images(model_builder *builder);
dio_status dio_builder_decode_image(model_builder *builder, size_t image);
// Reads the fallbacks of those that failed, and gives the materials their images.
dio_status dio_builder_attach_images(model_builder *builder);

// The image that stands for this one, or DIO_NO_INDEX if neither it nor a fallback can be had.
uint32_t dio_builder_resolve_image(const model_builder *builder, uint32_t image);

// ---- loose_maps.c ----

void dio_builder_choose_loose_images(model_builder *builder);
dio_status dio_builder_pack_loose_maps(model_builder *builder);

// ---- batches.c ----

dio_status dio_builder_make_batches(model_builder *builder);
