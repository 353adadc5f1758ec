#include "render/scene/decals.h"

#include "base/error.h"
#include "base/options.h"

static dio_status create_cube(dio_mesh *out) {
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    dio_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) {
        corners[i] = (dio_vec3){i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    }
    dio_mesh_data data = dio_mesh_data_defaults();
    data.positions = corners;
    data.vertex_count = DIO_COUNT_OF(corners);
    data.indices = indices;
    data.index_count = DIO_COUNT_OF(indices);
    return dio_mesh_create(&data, out);
}

dio_status dio_shape_decal(dio_retained_surface *surface, dio_store *store) {
    dio_surface *given = &surface->given;
    if (given->particles && surface->particles.billboard) {
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("surfaces[%u].particles.billboard", surface->index),
                        "must be DIO_FACING_FIXED for a decal");
    }
    if (!store->decal_cube.id) DIO_TRY(create_cube(&store->decal_cube));
    given->mesh = store->decal_cube;
    given->joint_count = given->morph_weight_count = 0;
    given->shadows_only = false;
    surface->particles.soft_distance = 0;
    return DIO_OK;
}

dio_status dio_material_of_decal(const dio_retained_surface *surface, dio_material *out) {
    *out = dio_material_defaults();
    DIO_TRY(dio_read_options(out, surface->given.material, DIO_PATH("surfaces[%u].material", surface->index)));
    if (out->alpha_mode == DIO_ALPHA_OPAQUE || out->alpha_mode == DIO_ALPHA_MASK) out->blending = DIO_BLENDING_OVER;
    out->alpha_mode = DIO_ALPHA_BLEND;
    out->double_sided = false;
    out->transmission = 0;
    return DIO_OK;
}
