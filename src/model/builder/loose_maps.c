// Maps as formats other than glTF have them. Once they are decoded, they are packed into the channels that a material
// reads, and their pixels settle what the file left open.
#include "model/builder/steps.h"

#include <string.h>

dio_status dio_builder_add_loose_material(model_builder *builder, const char *name, const model_material *material,
                                          const loose_maps *maps) {
    loose_material added = {count_in(builder->model, DIO_MODEL_MATERIALS), *maps};
    DIO_TRY(dio_builder_add_material(builder, name, material));
    return dio_builder_push(builder, &builder->loose_materials, added);
}

void dio_builder_choose_loose_images(model_builder *builder) {
    for (size_t i = 0; i < builder->loose_materials.count; i++) {
        const loose_material *loose = &builder->loose_materials.items[i];
        const loose_maps *maps = &loose->maps;
        const uint32_t images[] = {maps->roughness.image, maps->metallic.image, maps->occlusion.image,
                                   maps->opacity.image};
        for (size_t k = 0; builder->model->materials.items[loose->material].is_used && k < DIO_COUNT_OF(images); k++) {
            if (images[k] != DIO_NO_INDEX) builder->images.items[images[k]].progress = IMAGE_WANTED;
        }
    }
}

// ---- Reading pixels ----

DIO_BEGIN_HASHED
// A channel of an image that could be had.
typedef struct channel_source {
    dio_image image; // null for a channel that is all 1
    uint32_t channel;
    float scale, bias;
    uint32_t is_srgb; // how float pixels are stored
} channel_source;
DIO_END_HASHED

static float texel_of(const dio_pixels *pixels, size_t pixel, size_t channel) {
    size_t at = pixel * 4 + channel;
    return pixels->type == DIO_PIXEL_UINT8 ? (float)((const uint8_t *)pixels->data)[at] / 255
                                           : ((const float *)pixels->data)[at];
}

// The shares of an image's pixels, from a sample of them.
typedef struct census {
    float clear, opaque, grey;
} census;

static census take_census(dio_image image, size_t channel, float scale, float bias) {
    enum { MOST_PIXELS = 1 << 16 };
    dio_pixels pixels;
    uint32_t clear = 0, opaque = 0, grey = 0;
    dio_image_get_pixels(image, &pixels);
    size_t count = (size_t)pixels.width * pixels.height, sampled = DIO_MIN(count, MOST_PIXELS);
    for (size_t i = 0; i < sampled; i++) {
        // The step is a prime, so no grid is followed.
        size_t at = sampled == count ? i : (size_t)(i * UINT64_C(2654435761) % count);
        float value = bias + scale * texel_of(&pixels, at, channel), green = texel_of(&pixels, at, 1);
        clear += value < 0.1f, opaque += value > 0.97f;
        grey += fabsf(texel_of(&pixels, at, 2) - green) + fabsf(texel_of(&pixels, at, 0) - green) < 0.15f;
    }
    return (census){(float)clear / (float)sampled, (float)opaque / (float)sampled, (float)grey / (float)sampled};
}

// The soft rims of leaves and hair are a small part of their picture.
static bool is_outline(census alpha) {
    return alpha.clear > 0 && alpha.opaque > 0 && alpha.clear + alpha.opaque > 0.85f;
}

static channel_source source_of(const model_builder *builder, model_channel_map map) {
    uint32_t index = dio_builder_resolve_image(builder, map.image);
    if (index == DIO_NO_INDEX || !builder->model->images.items[index].image.id) return (channel_source){0};
    channel_source source = {builder->model->images.items[index].image, map.channel, map.scale, map.bias, false};
    if (map.channel == CHANNEL_COVERAGE) source.channel = take_census(source.image, 3, 1, 0).opaque < 1 ? 3 : 1;
    return source;
}

// ---- Packing ----

static uint8_t byte_of(const channel_source *source, float texel) {
    float value = source->bias + source->scale * texel;
    return (uint8_t)(value > 0 ? fminf(value, 1) * 255 + 0.5f : 0);
}

static void copy_channel(const channel_source *source, const dio_pixels *from, uint8_t *out) {
    uint8_t table[256];
    size_t count = (size_t)from->width * from->height;
    for (size_t i = 0; i < DIO_COUNT_OF(table); i++) table[i] = byte_of(source, (float)i / 255);
    for (size_t i = 0; from->type == DIO_PIXEL_UINT8 && i < count; i++)
        out[i * 4] = table[((const uint8_t *)from->data)[i * 4 + source->channel]];
    for (size_t i = 0; from->type != DIO_PIXEL_UINT8 && i < count; i++) {
        float texel = texel_of(from, i, source->channel);
        out[i * 4] = byte_of(source, source->is_srgb ? powf(texel, 1 / 2.2f) : texel);
    }
}

static dio_status fill_channel(const channel_source *source, const dio_pixels *packed, uint8_t *out) {
    dio_pixels from;
    dio_image resized = {0};
    dio_image_resize_options options = dio_image_resize_defaults();
    options.srgb = false;
    DIO_TRY(dio_image_get_pixels(source->image, &from));
    if (from.width != packed->width || from.height != packed->height) {
        DIO_TRY(dio_image_resize(source->image, packed->width, packed->height, &options, &resized));
        dio_image_get_pixels(resized, &from);
    }
    copy_channel(source, &from, out);
    dio_image_destroy(resized);
    return DIO_OK;
}

static dio_status make_packed_image(model_builder *builder, const channel_source sources[4], dio_image *out) {
    dio_pixels packed = {.type = DIO_PIXEL_UINT8}, from;
    for (size_t i = 0; i < 4; i++) {
        if (!sources[i].image.id) continue;
        DIO_TRY(dio_image_get_pixels(sources[i].image, &from));
        packed.width = DIO_MAX(packed.width, from.width), packed.height = DIO_MAX(packed.height, from.height);
    }
    size_t count = (size_t)packed.width * packed.height;
    builder->pixel_bytes += 4 * (double)count;
    DIO_TRY(dio_check_model_limit(builder->pixel_bytes, "bytes of pixels", (double)builder->options.max_image_bytes,
                                  "max_image_bytes"));
    uint8_t *texels = dio_allocate_raw(count, 4);
    if (!texels) return DIO_OUT_OF_MEMORY;
    packed.data = memset(texels, 255, count * 4);
    dio_status status = DIO_OK;
    for (size_t i = 0; i < 4 && !status; i++) {
        if (sources[i].image.id) status = fill_channel(&sources[i], &packed, texels + i);
    }
    if (!status) status = dio_image_create(&packed, out);
    dio_free(texels);
    return status;
}

// An image whose channels are already where the slot reads them. `read` has a bit for each channel that it does.
static dio_image image_as_it_is(const channel_source sources[4], unsigned read) {
    dio_image same = {0};
    for (uint32_t i = 0; i < 4; i++) {
        const channel_source *source = &sources[i];
        if (!(read >> i & 1)) continue;
        bool fits = source->image.id && source->channel == i && source->scale == 1 && source->bias == 0;
        if (!fits || (same.id && same.id != source->image.id)) return (dio_image){0};
        same = source->image;
    }
    return same;
}

// The model owns packed images, after those that its list names. `known` holds one more than each one's index.
static dio_status pack(model_builder *builder, dio_table *known, const channel_source sources[4], unsigned read,
                       dio_map *map) {
    model_data *model = builder->model;
    map->image = image_as_it_is(sources, read);
    if (map->image.id) return DIO_OK;
    uint64_t key = dio_hash(0, sources, 4 * sizeof *sources);
    if (!dio_table_get(known, key)) {
        DIO_TRY(dio_array_push(&model->images, (model_image){0}));
        DIO_TRY(make_packed_image(builder, sources, &model->images.items[model->images.count - 1].image));
        DIO_TRY(dio_table_put(known, key, (void *)(uintptr_t)model->images.count));
    }
    map->image = model->images.items[(uintptr_t)dio_table_get(known, key) - 1].image;
    return DIO_OK;
}

// ---- Materials ----

static dio_status settle_surface(model_builder *builder, dio_table *known, const loose_maps *maps,
                                 dio_material *material) {
    channel_source surface[4] = {[1] = source_of(builder, maps->roughness), [2] = source_of(builder, maps->metallic)};
    if (surface[1].image.id) material->roughness = 1;
    if (surface[2].image.id) material->metallic = 1;
    unsigned read = (material->roughness > 0 ? 2U : 0) | (material->metallic > 0 ? 4U : 0);
    if (surface[1].image.id || surface[2].image.id)
        DIO_TRY(pack(builder, known, surface, read, &material->maps[DIO_MAP_METALLIC_ROUGHNESS]));
    channel_source occlusion[4] = {source_of(builder, maps->occlusion)};
    return occlusion->image.id ? pack(builder, known, occlusion, 1, &material->maps[DIO_MAP_OCCLUSION]) : DIO_OK;
}

static dio_status settle_color(model_builder *builder, dio_table *known, const loose_maps *maps,
                               dio_material *material) {
    dio_map *map = &material->maps[DIO_MAP_BASE_COLOR];
    dio_rgb factor = maps->color_factor;
    if (map->image.id) material->base_color = (dio_rgba){factor.r, factor.g, factor.b, material->base_color.a};
    channel_source sources[4] = {[3] = source_of(builder, maps->opacity)};
    if (!sources[3].image.id) {
        bool may_cut = map->image.id && maps->alpha_may_cut_out && material->alpha_mode == DIO_ALPHA_OPAQUE;
        if (may_cut && is_outline(take_census(map->image, 3, 1, 0))) material->alpha_mode = DIO_ALPHA_MASK;
        return DIO_OK;
    }
    census alpha = take_census(sources[3].image, sources[3].channel, sources[3].scale, sources[3].bias);
    material->base_color.a = 1;
    if (material->alpha_mode != DIO_ALPHA_MASK)
        material->alpha_mode = alpha.opaque == 1   ? DIO_ALPHA_OPAQUE
                               : is_outline(alpha) ? DIO_ALPHA_MASK
                                                   : DIO_ALPHA_BLEND;
    for (uint32_t i = 0; map->image.id && i < 3; i++) sources[i] = (channel_source){map->image, i, 1, 0, true};
    return pack(builder, known, sources, 15, map);
}

// A normal map is mostly the blue of a flat surface.
static void settle_normal_map(model_material *material) {
    dio_map *maps = material->drawn.maps;
    if (!maps[DIO_MAP_NORMAL].image.id || take_census(maps[DIO_MAP_NORMAL].image, 0, 1, 0).grey < 0.5f) return;
    maps[DIO_MAP_BUMP] = maps[DIO_MAP_NORMAL];
    maps[DIO_MAP_NORMAL].image = (dio_image){0};
    material->drawn.bump = material->drawn.normal_scale;
}

// What was only packed into another image need not stay in memory.
static dio_status release_unused_images(model_data *model, dio_table *used) {
    for (size_t i = 0; i < model->materials.count * MODEL_MAP_SLOTS; i++) {
        dio_image image = model->materials.items[i / MODEL_MAP_SLOTS].drawn.maps[i % MODEL_MAP_SLOTS].image;
        if (image.id) DIO_TRY(dio_table_put(used, image.id, model));
    }
    for (model_image *each = model->images.items; each < model->images.items + model->images.count; each++) {
        if (dio_table_get(used, each->image.id)) continue;
        dio_image_destroy(each->image);
        each->image = (dio_image){0};
    }
    return DIO_OK;
}

dio_status dio_builder_pack_loose_maps(model_builder *builder) {
    if (!builder->loose_materials.count || !builder->images.count) return DIO_OK;
    dio_table known = {0}, used = {0};
    dio_status status = DIO_OK;
    for (size_t i = 0; i < builder->loose_materials.count && !status; i++) {
        const loose_material *loose = &builder->loose_materials.items[i];
        model_material *material = &builder->model->materials.items[loose->material];
        if (!material->is_used) continue;
        if (loose->maps.normal_may_be_height) settle_normal_map(material);
        status = settle_surface(builder, &known, &loose->maps, &material->drawn);
        if (!status) status = settle_color(builder, &known, &loose->maps, &material->drawn);
    }
    if (!status) status = release_unused_images(builder->model, &used);
    dio_free(known.slots);
    dio_free(used.slots);
    return status;
}
