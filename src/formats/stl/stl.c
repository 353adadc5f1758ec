// STL (3D Systems, "StereoLithography Interface Specification", 1989): bare triangles, in a binary or a text form.
//
// The normals in a file are ignored. They are flat at best, and often zero or wrong, so the builder makes smooth ones
// from the order of the corners. STL has no units and no up axis, and its coordinates are kept as they are.
#include "formats/stl/solids.h"

static bool recognises(model_bytes file) {
    return dio_stl_has_binary_size(file) || dio_stl_looks_like_text(file) || dio_stl_looks_binary(file);
}

// Matte grey, which shows a shape on a light or a dark background. Both sides are drawn, since many files have
// triangles that face inwards.
static dio_status add_material(model_builder *builder) {
    model_material material = dio_model_plain_material();
    material.drawn.base_color = (dio_rgba){0.4f, 0.4f, 0.4f, 1};
    material.drawn.metallic = 0;
    material.drawn.roughness = 0.6f;
    material.drawn.double_sided = true;
    return dio_builder_add_material(builder, NULL, &material);
}

// Many binary files start with "solid" too, so the size decides first.
static dio_status read_stl(model_bytes file, model_files *files, model_builder *builder) {
    (void)files;
    DIO_TRY(add_material(builder));
    bool is_text = !dio_stl_has_binary_size(file) && dio_stl_looks_like_text(file) && !dio_stl_looks_binary(file);
    return is_text ? dio_stl_read_text(file, builder) : dio_stl_read_binary(file, builder);
}

const model_format dio_stl_format = {recognises, read_stl, DIO_MODEL_INVALID};
