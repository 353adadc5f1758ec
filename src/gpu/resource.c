// Whether a handle suits a binding, and which of the back end's objects it stands for there.
#include "gpu/wiring.h"

#include "gpu/bridge.h"
#include "gpu/sampler.h"
#include "gpu/target.h"

#define refuse(binding, ...) \
    dio_fail_with_fix(DIO_SET_VALUE_INVALID, (binding)->declared->name, "Bind what the shader declares.", __VA_ARGS__)

static dio_status fail_for_kind(const gpu_binding *binding, uint64_t id, const char *wanted) {
    const char *name = binding->declared->name;
    if (id == 0) return dio_fail(DIO_HANDLE, name, "the handle is null; the binding takes %s", wanted);
    if (dio_handle_is_dead(id)) return dio_fail(DIO_HANDLE, name, "the resource for this binding was destroyed");
    return refuse(binding, "the binding takes %s", wanted);
}

static dio_status find_buffer(gpu_device *device, const gpu_binding *binding, uint64_t id, gpu_found *out) {
    bool is_uniform = binding->desc.kind == DIO_WGSL_UNIFORM;
    const gpu_bridge *bridge = is_uniform ? NULL : dio_child_find(&dio_bridge_child, id);
    if (bridge) {
        gpu_geometry *geometry = NULL;
        DIO_TRY(dio_geometry_use(device, bridge->geometry, &geometry));
        if (binding->desc.access != DIO_WGSL_READ) return refuse(binding, "a bridge binds only as var<storage, read>");
        id = bridge->buffer.id;
    } else if (binding->was_bridge && id == binding->resource) {
        return dio_fail_for_dead_bridge(binding->declared->name);
    }
    if (!dio_child_find(&dio_buffer_child, id)) {
        return fail_for_kind(binding, id, is_uniform ? "values or a buffer" : "a buffer or a bridge");
    }
    const gpu_buffer *buffer =
        dio_buffer_get(device, (dio_buffer){id}, is_uniform ? DIO_BUFFER_UNIFORM : DIO_BUFFER_STORAGE,
                       DIO_SET_VALUE_INVALID, binding->declared->name);
    if (!buffer) return dio_last_status();
    if (buffer->size < binding->desc.min_size) {
        return refuse(binding, "the buffer has %zu bytes, and %s needs %u", buffer->size, binding->declared->type->name,
                      binding->desc.min_size);
    }
    if (!is_uniform && buffer->size > device->info.max_storage_size) {
        return dio_fail(DIO_LIMIT, binding->declared->name, "%zu bytes are more than the %zu that the device can bind",
                        buffer->size, (size_t)device->info.max_storage_size);
    }
    out->object = buffer->storage;
    out->size = is_uniform ? dio_uniform_size(binding) : dio_round_up(buffer->size, 4);
    return DIO_OK;
}

static dio_status find_sampler(const gpu_device *device, const gpu_binding *binding, uint64_t id, gpu_found *out) {
    if (!dio_child_find(&dio_sampler_child, id)) return fail_for_kind(binding, id, "a sampler");
    const gpu_sampler *sampler = dio_child_get(device, &dio_sampler_child, id, binding->declared->name);
    if (!sampler) return dio_last_status();
    if (sampler->compares != (binding->desc.kind == DIO_WGSL_COMPARISON_SAMPLER)) {
        return refuse(binding, "the binding takes a sampler %s a comparison", sampler->compares ? "without" : "with");
    }
    out->object = sampler->object;
    out->filters = sampler->filters;
    return DIO_OK;
}

static dio_status find_subtexture(const gpu_device *device, const gpu_binding *binding, uint64_t id,
                                  gpu_subtexture *out) {
    const char *name = binding->declared->name;
    const gpu_target *target = dio_child_find(&dio_target_child, id);
    if (!target) {
        if (!dio_child_find(&dio_texture_child, id)) return fail_for_kind(binding, id, "a texture or a target");
        return dio_subtexture_get(device, (dio_texture){id}, name, out);
    }
    dio_attachment attachment = {0};
    DIO_TRY(dio_target_main_attachment(target, name, &attachment));
    return dio_attachment_get(device, &attachment, name, out);
}

static dio_status check_format(const gpu_binding *binding, const gpu_texture *texture) {
    const gpu_binding_desc *wanted = &binding->desc;
    dio_format format = texture->desc.format;
    const char *name = dio_format_name(format);
    if (wanted->kind == DIO_WGSL_STORAGE_TEXTURE && format != wanted->storage_format) {
        return refuse(binding, "the shader stores %s, but the texture is %s", binding->declared->format, name);
    }
    if (wanted->kind == DIO_WGSL_DEPTH_TEXTURE && dio_format_of(format)->type != GPU_DEPTH) {
        return refuse(binding, "the binding takes a depth texture, not one of %s", name);
    }
    if (wanted->kind == DIO_WGSL_TEXTURE && dio_format_scalar(format) != wanted->sample_type) {
        return refuse(binding, "the shader reads %s, but the texture is %s", dio_scalar_name(wanted->sample_type),
                      name);
    }
    if ((texture->desc.samples > 1) != (wanted->multisampled != 0)) {
        return refuse(binding, "the %s is multisampled, and the %s is not",
                      wanted->multisampled ? "binding" : "texture", wanted->multisampled ? "texture" : "binding");
    }
    uint32_t usage = wanted->kind == DIO_WGSL_STORAGE_TEXTURE ? GPU_STORED : GPU_SAMPLED;
    return dio_check_texture_usage(texture, usage, binding->declared->name);
}

static dio_status check_shape(const gpu_device *device, const gpu_binding *binding, const gpu_subtexture *part) {
    const gpu_texture_desc *desc = &part->whole->desc;
    dio_texture_kind wanted = binding->desc.dimension;
    uint32_t layers = part->range.layers;
    if ((wanted == DIO_TEXTURE_3D) != (desc->kind == DIO_TEXTURE_3D)) {
        bool wants_3d = wanted == DIO_TEXTURE_3D;
        return refuse(binding, "the %s is 3D, and the %s is not", wants_3d ? "binding" : "texture",
                      wants_3d ? "texture" : "binding");
    }
    if (wanted == DIO_TEXTURE_2D && layers != 1) return refuse(binding, "the binding takes one layer, not %u", layers);
    if (wanted == DIO_TEXTURE_CUBE && (layers != 6 || desc->width != desc->height)) {
        return refuse(binding, "the binding takes a cube, not %u layers of %ux%u", layers, desc->width, desc->height);
    }
    if (binding->desc.kind == DIO_WGSL_STORAGE_TEXTURE && part->range.mips != 1) {
        return refuse(binding, "a storage texture is a view of one mip, not %u", part->range.mips);
    }
    if (!device->info.has_layer_views && (wanted != desc->kind || layers != part->whole->range.layers)) {
        return dio_fail(
            DIO_UNSUPPORTED, binding->declared->name,
            "this device binds a texture only with all of its layers, as the kind that it was created with");
    }
    return DIO_OK;
}

static dio_status find_texture(gpu_device *device, const gpu_binding *binding, uint64_t id, gpu_found *out) {
    gpu_subtexture part;
    DIO_TRY(find_subtexture(device, binding, id, &part));
    DIO_TRY(check_format(binding, part.whole));
    DIO_TRY(check_shape(device, binding, &part));
    dio_format format = part.whole->desc.format;
    out->texture = part.whole;
    out->filters = dio_device_format_can(device, format, DIO_CAN_FILTER);
    gpu_view_desc view = {part.range, binding->desc.dimension, format == DIO_FORMAT_DEPTH24_PLUS_STENCIL8};
    DIO_TRY(dio_count_shape(part.whole, &view));
    return dio_get_view(part.whole, &view, &out->object);
}

dio_status dio_find_resource(gpu_device *device, const gpu_binding *binding, uint64_t id, gpu_found *out) {
    switch (binding->desc.kind) {
    case DIO_WGSL_UNIFORM:
    case DIO_WGSL_STORAGE: return find_buffer(device, binding, id, out);
    case DIO_WGSL_SAMPLER:
    case DIO_WGSL_COMPARISON_SAMPLER: return find_sampler(device, binding, id, out);
    default: return find_texture(device, binding, id, out);
    }
}
