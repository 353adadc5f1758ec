// From a scene that ufbx has read to the builder's parts. ufbx reads both FBX and OBJ, so the two share this.
#pragma once

#include "formats/format.h"
#include "formats/parts/materials.h"

#include <ufbx.h>

// Starts zeroed, down to `scene`.
typedef struct scene_importer {
    model_files *files;
    model_builder *builder;
    const char *folder; // where pictures' names start, relative to the model's
    // What differs between the formats. The first may find that the file says nothing of the material. The second may
    // be NULL, and has the last word on each mesh, in the file's order.
    dio_status (*read_material)(struct scene_importer *self, const ufbx_material *from, model_material *out,
                                loose_maps *out_maps, bool *out_is_known);
    dio_status (*adjust_mesh)(struct scene_importer *self, polygon_mesh *mesh);
    void *context;

    ufbx_scene *scene;
    const ufbx_mesh *mesh;        // the one whose materials are being read
    struct imported_mesh *meshes; // by the scene's index
    uint32_t *materials;          // by the scene's index: one more than the builder's, or 0
    plain_materials plain;
    dio_table mesh_variants;
} scene_importer;

// ---- scene.c ----

// Has ufbx read the file, on Diorama's allocator and within its limits. `format` is its name, for messages.
dio_status dio_ufbx_load(scene_importer *self, model_bytes file, ufbx_load_opts options, const char *format);
// Adds the nodes, which keep the scene's indices, with all that is on them.
dio_status dio_ufbx_add_nodes(scene_importer *self);
void dio_ufbx_free(scene_importer *self);

ufbx_allocator_opts dio_ufbx_allocator(const scene_importer *self);
dio_status dio_ufbx_fail(const scene_importer *self, const ufbx_error *error, const char *format);

// ---- meshes.c ----

dio_status dio_ufbx_split_meshes(scene_importer *self);
// Sets the node's mesh and skin. `out_origin` is what the mesh's vertices are relative to.
dio_status dio_ufbx_add_mesh_of(scene_importer *self, const ufbx_node *from, model_node *node, dio_dvec3 *out_origin);
// The weight of one of a channel's shapes while the channel has the weight `amount`. It may pass through several.
double dio_ufbx_shape_weight(const ufbx_blend_channel *channel, size_t shape, double amount);

// ---- materials.c ----

// The picture behind a texture, which may be a stack of layers or a graph. `from` may be NULL.
dio_status dio_ufbx_read_texture(scene_importer *self, const ufbx_texture *from, texture_use *out);
// Whether that picture is to be found.
dio_status dio_ufbx_has_picture(scene_importer *self, const ufbx_texture *from, bool *out);
// The roughness whose highlight is as wide as that of a Phong exponent.
float dio_roughness_of_exponent(double exponent);
dio_status dio_fbx_read_material(scene_importer *self, const ufbx_material *from, model_material *out,
                                 loose_maps *out_maps, bool *out_is_known);

// ---- animations.c ----

dio_status dio_fbx_add_animations(scene_importer *self);
