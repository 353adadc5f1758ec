#include "formats/parts/materials.h"

#include <string.h>

model_material dio_matte_material(void) {
    model_material material = dio_model_plain_material();
    material.drawn.base_color = (dio_rgba){0.4f, 0.4f, 0.4f, 1};
    material.drawn.metallic = 0;
    material.drawn.roughness = 0.6f;
    material.drawn.double_sided = true;
    return material;
}

loose_maps dio_no_loose_maps(void) {
    const model_channel_map none = {.image = DIO_NO_INDEX};
    return (loose_maps){none, none, none, none, .color_factor = {1, 1, 1}};
}

dio_status dio_plain_material_for(model_builder *builder, plain_materials *known, const polygon_part *part,
                                  uint32_t *out) {
    bool has_colors = part->mesh->colors.values, is_unlit = has_colors && part->topology != DIO_TRIANGLE_LIST;
    uint32_t *index = is_unlit ? &known->unlit : has_colors ? &known->white : &known->grey;
    if (!*index) {
        model_material material = dio_matte_material();
        if (has_colors) material.drawn.base_color = (dio_rgba){1, 1, 1, 1};
        material.drawn.unlit = is_unlit;
        DIO_TRY(dio_builder_add_material(builder, NULL, &material));
        *index = count_in(builder->model, DIO_MODEL_MATERIALS);
    }
    *out = *index - 1;
    return DIO_OK;
}

// ---- Pictures ----

typedef struct named_image {
    model_files *files;
    const char *folder, *name;
    model_bytes embedded;
    uint32_t index;
} named_image;

static dio_status fetch_image(void *context, uint32_t image, model_bytes *out) {
    (void)image;
    const named_image *self = context;
    const char *found = NULL;
    *out = self->embedded;
    if (out->size) return DIO_OK;
    DIO_TRY(dio_model_files_search(self->files, self->folder, self->name, &found));
    return dio_model_files_fetch(self->files, found, self->name, out);
}

dio_status dio_add_named_image(model_files *files, const char *folder, const char *name, model_bytes embedded,
                               uint32_t *out) {
    model_builder *builder = files->builder;
    uint64_t key = dio_hash(dio_hash((uintptr_t)embedded.data, folder, strlen(folder)), name, strlen(name));
    named_image *image = dio_table_get(&files->images, key);
    if (!image) {
        DIO_TRY(dio_builder_borrow(builder, 1, sizeof *image, &image));
        *image = (named_image){files, .embedded = embedded, .index = count_in(builder->model, DIO_MODEL_IMAGES)};
        DIO_TRY(dio_builder_borrow_text(builder, folder, &image->folder));
        DIO_TRY(dio_builder_borrow_text(builder, name, &image->name));
        DIO_TRY(dio_builder_add_image(builder, name, &(image_source){fetch_image, image, image->name}));
        DIO_TRY(dio_builder_add_name(builder, DIO_MODEL_TEXTURES, name));
        DIO_TRY(dio_table_put(&files->images, key, image));
    }
    *out = image->index;
    return DIO_OK;
}

dio_status dio_has_named_image(model_files *files, const char *folder, const char *name, bool *out) {
    DIO_TRY(dio_model_files_search(files, folder, name, &name));
    return dio_model_files_has(files, name, out);
}

texture_use dio_no_texture(void) {
    return (texture_use){DIO_NO_INDEX, 0, DIO_WRAP_REPEAT, DIO_WRAP_REPEAT, {1, 0, 0, 1, 0, 0}};
}

// The mesh holds 1 - v, and the picture is read at 1 - v', so the transform is mirrored on both sides.
static void set_sampling(dio_map *map, const texture_use *texture) {
    const double *t = texture->transform;
    const double mirrored[6] = {t[0], 0 - t[1], 0 - t[2], t[3], t[2] + t[4], 1 - t[3] - t[5]};
    bool is_finite = true;
    for (size_t i = 0; i < 6; i++) is_finite &= fabs(mirrored[i]) < FLT_MAX;
    for (size_t i = 0; is_finite && i < 6; i++) map->transform[i] = (float)mirrored[i];
    map->uv_set = texture->uv_set;
    map->wrap_u = texture->wrap_u, map->wrap_v = texture->wrap_v;
}

void dio_set_map(model_material *material, dio_map_slot slot, const texture_use *texture) {
    if (texture->image == DIO_NO_INDEX) return;
    material->images[slot] = texture->image;
    set_sampling(&material->drawn.maps[slot], texture);
}

void dio_set_loose_map(model_material *material, dio_map_slot slot, const texture_use *texture,
                       model_channel_map *out) {
    if (texture->image == DIO_NO_INDEX) return;
    *out = (model_channel_map){texture->image, CHANNEL_G, 1, 0};
    if (slot == DIO_MAP_OCCLUSION) out->channel = CHANNEL_R;
    if (slot == DIO_MAP_BASE_COLOR) out->channel = CHANNEL_COVERAGE;
    if (material->images[slot] == DIO_NO_INDEX) set_sampling(&material->drawn.maps[slot], texture);
}
