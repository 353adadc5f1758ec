// FBX, binary or text. Its nodes keep their own axes and unit, and the model's root turns them into Y up and metres.
#include "formats/fbx/importer.h"

static void set_space(const ufbx_scene_settings *settings, model_builder *builder) {
    const ufbx_coordinate_axis axes[] = {settings->axes.right, settings->axes.up, settings->axes.front};
    double unit = settings->unit_meters > 1e-12 && settings->unit_meters < 1e12 ? settings->unit_meters : 1;
    dio_builder_set_space(builder, DIO_UP_Y, unit);
    if (!ufbx_coordinate_axes_valid(settings->axes)) return;
    dio_affine *root = &builder->model->root;
    *root = (dio_affine){0};
    for (size_t row = 0; row < 3; row++) root->c[axes[row] / 2][row] = axes[row] % 2 ? -unit : unit;
}

static dio_status describe(const ufbx_metadata *metadata, model_builder *builder) {
    dio_model_info *info = &builder->model->info;
    DIO_TRY(dio_builder_keep_text(builder, DIO_PATH("%u.%u", metadata->version / 1000, metadata->version / 100 % 10),
                                  &info->version));
    return dio_builder_keep_text(builder, metadata->creator.data, &info->generator);
}

static dio_status import(scene_importer *self, model_bytes file) {
    // Helper nodes stand in for what a plain hierarchy cannot say: a transform of the mesh alone, and a scale that
    // children do not inherit. Lights and cameras look down -Z, as glTF's do.
    ufbx_load_opts options = {.file_format = UFBX_FILE_FORMAT_FBX,
                              .geometry_transform_handling = UFBX_GEOMETRY_TRANSFORM_HANDLING_HELPER_NODES,
                              .inherit_mode_handling = UFBX_INHERIT_MODE_HANDLING_HELPER_NODES,
                              .target_camera_axes = ufbx_axes_right_handed_y_up,
                              .target_light_axes = ufbx_axes_right_handed_y_up,
                              .use_blender_pbr_material = true,
                              .generate_missing_normals = true,
                              .allow_empty_faces = true};
    DIO_TRY(dio_ufbx_load(self, without_byte_order_mark(file), options, "FBX"));
    set_space(&self->scene->settings, self->builder);
    DIO_TRY(describe(&self->scene->metadata, self->builder));
    DIO_TRY(dio_ufbx_add_nodes(self));
    DIO_TRY(dio_fbx_add_animations(self));
    return dio_builder_complete(self->builder);
}

dio_status dio_read_fbx(model_bytes file, model_files *files, model_builder *builder) {
    scene_importer self = {.files = files, .builder = builder, .folder = "", .read_material = dio_fbx_read_material};
    dio_status status = import(&self, file);
    dio_ufbx_free(&self);
    return status;
}
