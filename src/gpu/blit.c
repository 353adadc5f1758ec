// Resampling one texture into another by drawing, and making mips that way.
#include "gpu/frame.h"

#include "gpu/scratch.h"

#include <math.h>

enum { MAX_TAPS = 16 }; // along each axis

// The Blit struct of shaders/gpu/blit.wgsl.
typedef struct blit_values {
    float origin[2], extent[2], mip_size[2], footprint[2];
    int32_t taps[2];
    int32_t layer;
    uint32_t filters_by_hand;
} blit_values;

static const char *const entries[] = {"from_2d", "from_array", "from_cube"};
static const char *const sources[] = {"source_2d", "source_array", "source_cube"};

static dio_status find_effect(gpu_device *device, dio_texture_kind kind, dio_draw *out) {
    if (!dio_child_find(&dio_draw_child, device->blits[kind].id)) {
        dio_shader shader = {0};
        DIO_TRY(dio_shader_load(device->handle, "diorama/gpu/blit", NULL, &shader));
        dio_draw_options options = dio_effect_defaults();
        options.label = "the blit";
        options.fragment_entry = entries[kind];
        dio_status status = dio_effect_create(shader, &options, &device->blits[kind]);
        dio_shader_destroy(shader);
        DIO_TRY(status);
    }
    *out = device->blits[kind];
    return DIO_OK;
}

static dio_status find_mip_view(gpu_texture *texture, uint32_t mip, dio_texture *out) {
    if (!dio_child_find(&dio_texture_child, texture->mip_views[mip].id)) {
        dio_texture_view_options options = dio_texture_view_defaults();
        options.first_mip = mip;
        options.mips = 1;
        DIO_TRY(dio_texture_view((dio_texture){texture->child.id}, &options, &texture->mip_views[mip]));
    }
    *out = texture->mip_views[mip];
    return DIO_OK;
}

// One linear tap averages two texels, so a footprint of n texels takes n / 2 of them.
static int32_t taps_for(float footprint) {
    return (int32_t)fminf(ceilf(footprint / 2), MAX_TAPS);
}

static dio_status set_source(const gpu_box *from, const gpu_box *to, dio_draw effect, blit_values *out) {
    gpu_device *device = from->whole->child.device;
    const gpu_texture_desc *desc = &from->whole->desc;
    const dio_region *region = &from->region;
    bool blends = dio_format_of(desc->format)->type != GPU_DEPTH &&
                  (region->width != to->region.width || region->height != to->region.height);
    bool can_filter = dio_device_format_can(device, desc->format, DIO_CAN_FILTER);
    *out = (blit_values){
        .origin = {(float)region->x, (float)region->y},
        .extent = {(float)region->width, (float)region->height},
        .mip_size = {(float)dio_mip_extent(desc->width, region->mip), (float)dio_mip_extent(desc->height, region->mip)},
        .footprint = {(float)region->width / (float)to->region.width, (float)region->height / (float)to->region.height},
        .filters_by_hand = blends && !can_filter,
    };
    for (size_t axis = 0; axis < 2; axis++) out->taps[axis] = blends ? taps_for(out->footprint[axis]) : 1;
    dio_sampler_options filtering = dio_sampler_defaults();
    filtering.mip_filter = DIO_FILTER_NEAREST;
    filtering.mag_filter = filtering.min_filter = blends && can_filter ? DIO_FILTER_LINEAR : DIO_FILTER_NEAREST;
    dio_sampler sampler = {0};
    DIO_TRY(dio_sampler_get(device->handle, &filtering, &sampler));
    dio_texture view = {0};
    DIO_TRY(find_mip_view(from->whole, region->mip, &view));
    return dio_draw_set(effect,
                        DIO_VALUES(DIO_RESOURCE(sources[desc->kind], view), DIO_RESOURCE("source_sampler", sampler)));
}

static dio_status begin_layer(gpu_frame *frame, const gpu_box *to, uint32_t layer) {
    const gpu_texture_desc *desc = &to->whole->desc;
    const dio_region *region = &to->region;
    gpu_framebuffer framebuffer = {
        .signature = {.formats = {desc->format}, .color_count = 1, .samples = 1},
        .width = dio_mip_extent(desc->width, region->mip),
        .height = dio_mip_extent(desc->height, region->mip),
        .colors = {{{to->whole->child.id}, region->mip, region->layer + layer}},
    };
    dio_pass_options options = dio_pass_defaults();
    if (region->width != framebuffer.width || region->height != framebuffer.height) options.color_load = DIO_LOAD_KEEP;
    DIO_TRY(dio_begin_pass(frame, &framebuffer, &options));
    dio_frame handle = {frame->id};
    DIO_TRY(dio_frame_set_scissor(handle, region->x, region->y, region->width, region->height));
    return dio_frame_set_viewport(handle, (float)region->x, (float)region->y, (float)region->width,
                                  (float)region->height, 0, 1);
}

static dio_status check_blit(const gpu_box *from, const gpu_box *to) {
    DIO_TRY(dio_check_texture_usage(from->whole, GPU_SAMPLED, "from"));
    DIO_TRY(dio_check_texture_usage(to->whole, GPU_RENDERED, "to"));
    if (from->whole->desc.kind == DIO_TEXTURE_3D)
        return dio_fail(DIO_UNSUPPORTED, "from", "a 3D texture cannot be resampled");
    dio_format from_format = from->whole->desc.format, to_format = to->whole->desc.format;
    if (dio_format_scalar(from_format) != DIO_WGSL_F32 || dio_format_scalar(to_format) != DIO_WGSL_F32 ||
        dio_format_of(to_format)->type == GPU_DEPTH) {
        return dio_fail(DIO_UNSUPPORTED, "to", "%s cannot be resampled into %s", dio_format_name(from_format),
                        dio_format_name(to_format));
    }
    if (from->region.layers != to->region.layers) {
        return dio_fail(DIO_ARGUMENT, "to_region", "it has %u layers, and from_region %u", to->region.layers,
                        from->region.layers);
    }
    if (from->whole == to->whole && from->region.mip == to->region.mip) {
        return dio_fail(DIO_BINDING_CONFLICT, "to", "a mip cannot be resampled into itself");
    }
    return DIO_OK;
}

static dio_status draw_layers(gpu_frame *frame, const gpu_box *from, const gpu_box *to) {
    dio_draw effect = {0};
    DIO_TRY(find_effect(frame->recorder.device, from->whole->desc.kind, &effect));
    blit_values values;
    DIO_TRY(set_source(from, to, effect, &values));
    for (uint32_t layer = 0; layer < to->region.layers; layer++) {
        values.layer = (int32_t)(from->region.layer + layer);
        DIO_TRY(dio_draw_set(effect, DIO_VALUES(dio_bytes("blit", &values, sizeof values))));
        DIO_TRY(begin_layer(frame, to, layer));
        DIO_TRY(dio_frame_draw((dio_frame){frame->id}, effect, 1));
    }
    return DIO_OK;
}

static dio_status draw_through_scratch(gpu_frame *frame, const gpu_box *from, const gpu_box *to) {
    gpu_box scratch, source = *from, destination = *to;
    DIO_TRY(dio_find_scratch(from, &scratch));
    source.region.layers = destination.region.layers = 1;
    for (uint32_t i = 0; i < to->region.layers; i++, source.region.layer++, destination.region.layer++) {
        DIO_TRY(dio_encode_texture_copy(frame, &source, &scratch));
        DIO_TRY(draw_layers(frame, &scratch, &destination));
    }
    return DIO_OK;
}

dio_status dio_encode_blit(gpu_frame *frame, const gpu_box *from, const gpu_box *to) {
    DIO_TRY(check_blit(from, to));
    if (dio_box_is_empty(from) || dio_box_is_empty(to)) return dio_between_passes(frame);
    DIO_TRY(dio_needs_scratch(from) ? draw_through_scratch(frame, from, to) : draw_layers(frame, from, to));
    return dio_between_passes(frame);
}

static dio_status blit(gpu_frame *frame, dio_texture from, const dio_region *from_region, dio_texture to,
                       const dio_region *to_region) {
    gpu_box source, destination;
    DIO_TRY(dio_box_get(frame->recorder.device, from, from_region, 0, "from", &source));
    DIO_TRY(dio_box_get(frame->recorder.device, to, to_region, 0, "to", &destination));
    return dio_encode_blit(frame, &source, &destination);
}

dio_status dio_frame_blit(dio_frame handle, dio_texture from, const dio_region *from_region, dio_texture to,
                          const dio_region *to_region) {
    DIO_ENCODE(handle, blit(frame, from, from_region, to, to_region));
}

static dio_status generate_mips(gpu_frame *frame, dio_texture texture, uint32_t first_layer, uint32_t layers) {
    dio_region from = {0, 0, 0, first_layer, DIO_ALL, DIO_ALL, layers};
    gpu_box checked;
    DIO_TRY(dio_box_get(frame->recorder.device, texture, &from, 0, "texture", &checked));
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(NULL, texture, "texture", &part));
    for (; from.mip + 1 < part.range.mips; from.mip++) {
        dio_region to = from;
        to.mip++;
        DIO_TRY(blit(frame, texture, &from, texture, &to));
    }
    return dio_between_passes(frame);
}

dio_status dio_frame_generate_mips(dio_frame handle, dio_texture texture, uint32_t first_layer, uint32_t layers) {
    DIO_ENCODE(handle, generate_mips(frame, texture, first_layer, layers));
}
