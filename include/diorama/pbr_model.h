// The renderer's materials below its scenes: a model that is drawn in a pass of the caller's. Layer: render.
//
// A model is lit, tone-mapped and encoded by its own shader, straight into the open pass, among the caller's draws and
// in the caller's order. So it has no shadows or occlusion, and its glass shows only the environment or the background.
// For a shader of your own with the same optics, import the WGSL modules "diorama/pbr/...".
#ifndef DIORAMA_PBR_MODEL_H
#define DIORAMA_PBR_MODEL_H

#include <diorama/renderer.h>

DIO_HANDLE_TYPE(dio_pbr_material);
DIO_HANDLE_TYPE(dio_pbr_model);

// Checks and copies the material, which any number of models may then share; NULL is the default one. Its images and
// textures are borrowed. The second call replaces it, for models that are prepared afterwards.
DIO_API dio_status dio_pbr_material_create(const dio_material *material, dio_pbr_material *out);
DIO_API dio_status dio_pbr_material_update(dio_pbr_material handle, const dio_material *material);
DIO_API void dio_pbr_material_destroy(dio_pbr_material material);

// `factory` lends its pipelines, meshes and maps, and the model is an error to use without it. The mesh and the
// material are borrowed. The model ends with the factory's device at the latest.
DIO_API dio_status dio_pbr_model_create(dio_renderer factory, dio_mesh mesh, dio_pbr_material material,
                                        dio_pbr_model *out);

// Uploads what the model needs in order to be drawn to `target`, which ends the frame's open pass. `scene` gives the
// camera, lights, environment, fog and output; its surfaces are not read. `placement` gives the places and the pose;
// its mesh and material are not read, and NULL is one instance at the origin. An error also sticks to the frame.
DIO_API dio_status dio_pbr_model_prepare(dio_pbr_model model, dio_frame frame, dio_target target,
                                         const dio_scene *scene, const dio_surface *placement);

// Draws it in the open pass. Fails with DIO_STATE unless it was prepared in this frame.
DIO_API dio_status dio_pbr_model_draw(dio_pbr_model model, dio_frame frame);

// Leaves the mesh and the material alone. What was encoded before still runs.
DIO_API void dio_pbr_model_destroy(dio_pbr_model model);

// What the shader for a mesh and a material is specialised on. Its layout is frozen.
typedef struct dio_pbr_features {
    uint32_t maps;   // bit n is set if dio_map_slot n is in use, and its layer is
    uint32_t layers; // the LAYER_ constants of the WGSL module "diorama/pbr/material"
    uint32_t influences;
    bool has_normals, has_tangents, has_colors, has_uv0, has_uv1;
    bool reserved[3];
} dio_pbr_features;

// Needs no device. A NULL material is the default one.
DIO_API dio_status dio_pbr_features_of(dio_mesh mesh, const dio_material *material, dio_pbr_features *out);

#endif
