#include "render/store/map_groups.h"

#include "base/error.h"

static dio_status sampler_for(const dio_map *map, const dio_map_groups *groups, dio_sampler *out) {
    dio_sampler_options options = dio_sampler_defaults();
    options.wrap_u = map->wrap_u;
    options.wrap_v = map->wrap_v;
    options.mag_filter = map->mag_filter;
    options.min_filter = map->min_filter;
    if (map->no_mips) {
        // Not 0, which would make every sample a magnification.
        options.max_lod = 0.25F;
        options.mip_filter = DIO_FILTER_NEAREST;
    } else if (map->mip_filter == DIO_MIP_FILTER_NEAREST) {
        options.mip_filter = DIO_FILTER_NEAREST;
    } else if (map->mag_filter == DIO_FILTER_LINEAR && map->min_filter == DIO_FILTER_LINEAR) {
        options.anisotropy = groups->max_anisotropy;
    }
    return dio_sampler_get(groups->gpu, &options, out);
}

static bool are_alike(const dio_map_group *a, const dio_map_group *b) {
    return a->sampler.id == b->sampler.id && dio_same_map_desc(a->desc, b->desc);
}

dio_status dio_add_to_group(dio_map_groups *groups, dio_map_slot slot, const dio_map *map, dio_map_desc desc) {
    dio_map_group own = {.desc = desc, .is_nearest = map->mag_filter == DIO_FILTER_NEAREST};
    DIO_TRY(sampler_for(map, groups, &own.sampler));
    size_t i = 0;
    while (i < groups->count && !are_alike(&groups->items[i], &own)) i++;
    if (i == groups->count) groups->items[groups->count++] = own;
    groups->items[i].slots |= 1U << slot;
    return DIO_OK;
}

// Half floats hold both sRGB and linear bytes without loss.
static dio_map_desc common_desc(dio_map_desc a, dio_map_desc b, dio_gpu gpu) {
    if (dio_same_map_desc(a, b)) return a;
    dio_map_desc common = {DIO_MAX(a.width, b.width), DIO_MAX(a.height, b.height), dio_uncompressed_format(a.format)};
    if (common.format == dio_uncompressed_format(b.format)) return common;
    bool has_floats = dio_format_can(gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER);
    common.format = has_floats ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
    return common;
}

// The bytes that merging would add. Crossed sizes such as 1 x 4096 and 4096 x 1 cost the most, and are merged last.
static uint64_t merge_cost(const dio_map_group *a, const dio_map_group *b, dio_gpu gpu) {
    enum { BLUR_COST = 1 << 20 }; // the memory that is worth spending to keep a nearest filter
    uint64_t common = dio_map_bytes(common_desc(a->desc, b->desc, gpu));
    return dio_count_bits(a->slots) * (common - dio_map_bytes(a->desc)) +
           dio_count_bits(b->slots) * (common - dio_map_bytes(b->desc)) +
           (a->is_nearest || b->is_nearest ? BLUR_COST : 0);
}

static dio_status merge(dio_map_groups *groups, size_t into, size_t from) {
    static const dio_map repeating = {.wrap_u = DIO_WRAP_REPEAT,
                                      .wrap_v = DIO_WRAP_REPEAT,
                                      .mag_filter = DIO_FILTER_LINEAR,
                                      .min_filter = DIO_FILTER_LINEAR};
    dio_map_group *group = &groups->items[into], other = groups->items[from];
    groups->items[from] = groups->items[--groups->count];
    group->slots |= other.slots;
    group->desc = common_desc(group->desc, other.desc, groups->gpu);
    group->is_nearest = false; // it has been paid for
    group->mixes_samplers |= other.mixes_samplers || group->sampler.id != other.sampler.id;
    return group->mixes_samplers ? sampler_for(&repeating, groups, &group->sampler) : DIO_OK;
}

dio_status dio_merge_cheapest_groups(dio_map_groups *groups) {
    size_t into = 0, from = 1;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < groups->count; i++) {
        for (size_t j = i + 1; j < groups->count; j++) {
            uint64_t cost = merge_cost(&groups->items[i], &groups->items[j], groups->gpu);
            if (cost < least) least = cost, into = i, from = j;
        }
    }
    return merge(groups, into, from);
}

const dio_map_group *dio_group_of_slot(const dio_map_groups *groups, dio_map_slot slot) {
    const dio_map_group *group = groups->items;
    while (!(group->slots >> slot & 1)) group++;
    return group;
}
