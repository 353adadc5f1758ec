#include "gpu/texture.h"

#include "base/options.h"

DIO_DEFINE_DEFAULTS(dio_texture_options, dio_texture, reserved, .format = DIO_FORMAT_RGBA8_UNORM, .layers = 1,
                    .mips = 1);
DIO_DEFINE_DEFAULTS(dio_texture_view_options, dio_texture_view, layers, .mips = DIO_ALL, .layers = DIO_ALL);
DIO_DEFINE_DEFAULTS(dio_texture_info, dio_texture_info, reserved, .version = 0);

static void retire_storage(gpu_texture *texture) {
    dio_retire(texture->storage);
    dio_release_all(&texture->views);
}

static void release_texture(gpu_child *child) {
    gpu_texture *texture = (gpu_texture *)child;
    for (size_t i = 0; i < GPU_MAX_MIPS; i++) dio_texture_destroy(texture->mip_views[i]);
    retire_storage(texture);
    child->device->epoch++;
}

const gpu_kind dio_texture_child = {{"texture"}, release_texture};

// ---- Creating ----

dio_status dio_check_texture_size(const gpu_device *device, uint32_t width, uint32_t height) {
    uint32_t limit = device->info.max_texture_size;
    if (width == 0 || height == 0) return dio_fail(DIO_ARGUMENT, "size", "%ux%u has no pixels", width, height);
    if (width > limit || height > limit) {
        return dio_fail(DIO_LIMIT, "size", "%ux%u is over the device's limit of %u a side", width, height, limit);
    }
    return DIO_OK;
}

dio_status dio_create_texture_storage(gpu_device *device, const gpu_texture_desc *desc, gpu_object **out) {
    void *native = NULL;
    DIO_TRY(device->backend->create_texture(device->driver, desc, &native));
    return dio_object_create(device, GPU_TEXTURE, native, NULL, 0, out);
}

dio_status dio_texture_from_storage(gpu_object *storage, const gpu_texture_desc *desc, const char *label,
                                    dio_texture *out) {
    gpu_texture *texture = dio_child_create(storage->device, &dio_texture_child, sizeof *texture);
    if (!texture) {
        dio_release(storage);
        return dio_last_status();
    }
    dio_copy_label(texture->label, label, "the texture");
    texture->range = (gpu_range){0, desc->mips, 0, desc->kind == DIO_TEXTURE_3D ? 1 : desc->layers};
    texture->desc = *desc;
    texture->storage = storage;
    dio_touch(texture);
    out->id = texture->child.id;
    return DIO_OK;
}

void dio_texture_replace_storage(gpu_texture *texture, gpu_object *storage, uint32_t width, uint32_t height) {
    retire_storage(texture);
    texture->storage = storage;
    texture->desc.width = width;
    texture->desc.height = height;
    dio_touch(texture);
}

static dio_status choose_layers(const gpu_device *device, const dio_texture_options *options, gpu_texture_desc *desc) {
    bool is_3d = options->kind == DIO_TEXTURE_3D;
    uint32_t limit = is_3d ? device->info.max_texture_size_3d : device->info.max_texture_layers;
    desc->layers = options->kind == DIO_TEXTURE_2D ? 1 : options->kind == DIO_TEXTURE_CUBE ? 6 : options->layers;
    if (desc->layers == 0 || desc->layers > limit) {
        return dio_fail(desc->layers ? DIO_LIMIT : DIO_ARGUMENT, "options.layers", "%u is not from 1 to %u",
                        desc->layers, limit);
    }
    if (is_3d && (desc->width > limit || desc->height > limit)) {
        return dio_fail(DIO_LIMIT, "size", "%ux%u is over the device's limit of %u a side in 3D", desc->width,
                        desc->height, limit);
    }
    return DIO_OK;
}

static dio_status choose_shape(const gpu_device *device, const dio_texture_options *options, gpu_texture_desc *desc) {
    DIO_TRY(dio_check_texture_size(device, desc->width, desc->height));
    DIO_TRY(choose_layers(device, options, desc));
    if (options->kind == DIO_TEXTURE_CUBE && desc->width != desc->height) {
        return dio_fail(DIO_ARGUMENT, "size", "a cube's faces are square, not %ux%u", desc->width, desc->height);
    }
    uint32_t side = dio_format_of(desc->format)->block_side;
    if (desc->width % side || desc->height % side) {
        return dio_fail(DIO_ARGUMENT, "size", "%ux%u is not whole blocks of %ux%u", desc->width, desc->height, side,
                        side);
    }
    uint32_t chain =
        1 + dio_highest_bit(desc->width | desc->height | (desc->kind == DIO_TEXTURE_3D ? desc->layers : 1));
    desc->mips = options->mips == DIO_ALL ? chain : options->mips;
    if (desc->mips == 0 || desc->mips > chain) {
        return dio_fail(DIO_ARGUMENT, "options.mips", "%u is not from 1 to %u", desc->mips, chain);
    }
    return DIO_OK;
}

static dio_status check_format(gpu_device *device, const dio_texture_options *options) {
    DIO_TRY(dio_check_format(options->format, "options.format"));
    const gpu_format *format = dio_format_of(options->format);
    if (!dio_device_format_can(device, options->format, DIO_CAN_SAMPLE)) {
        return dio_fail(DIO_UNSUPPORTED, "options.format", "this device does not have %s", format->name);
    }
    if (options->kind == DIO_TEXTURE_3D && (format->type == GPU_DEPTH || format->compression)) {
        return dio_fail(DIO_UNSUPPORTED, "options.format", "a 3D texture cannot be %s", format->name);
    }
    if (options->storage && !dio_device_format_can(device, options->format, DIO_CAN_STORE)) {
        return dio_fail(DIO_UNSUPPORTED, "options.storage", "shaders cannot write %s on this device", format->name);
    }
    // wgpu would bind only the first slice.
    if (options->storage && options->kind == DIO_TEXTURE_3D && device->info.adapter.backend == DIO_BACKEND_GL) {
        return dio_fail(DIO_UNSUPPORTED, "options.storage", "shaders cannot write a 3D texture on OpenGL");
    }
    return DIO_OK;
}

static uint32_t usage_for(gpu_device *device, const dio_texture_options *options) {
    const gpu_format *format = dio_format_of(options->format);
    uint32_t usage = GPU_SAMPLED | (options->storage ? GPU_STORED : 0);
    if (format->type != GPU_DEPTH) usage |= GPU_COPIED_TO | (format->compression ? 0 : GPU_COPIED_FROM);
    bool is_rendered = !options->never_rendered && options->kind != DIO_TEXTURE_3D &&
                       dio_device_format_can(device, options->format, DIO_CAN_RENDER);
    return usage | (is_rendered ? GPU_RENDERED : 0);
}

dio_status dio_texture_create(dio_gpu gpu, uint32_t width, uint32_t height, const dio_texture_options *given,
                              dio_texture *out) {
    DIO_REQUIRE(out);
    gpu_device *device = NULL;
    DIO_TRY(dio_device_use(gpu, &device));
    dio_texture_options options = dio_texture_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    DIO_REQUIRE_ENUM(options.kind, DIO_TEXTURE_3D);
    DIO_TRY(check_format(device, &options));
    gpu_texture_desc desc = {width, height, .samples = 1, .format = options.format, .kind = options.kind};
    DIO_TRY(choose_shape(device, &options, &desc));
    desc.usage = usage_for(device, &options);
    gpu_object *storage = NULL;
    DIO_TRY(dio_create_texture_storage(device, &desc, &storage));
    return dio_texture_from_storage(storage, &desc, options.label, out);
}

void dio_texture_destroy(dio_texture handle) {
    const gpu_texture *texture = dio_child_find(&dio_texture_child, handle.id);
    if (texture && !texture->belongs_to_target) dio_child_destroy(&dio_texture_child, handle.id);
}

// ---- Parts of a texture ----

dio_status dio_subtexture_get(const gpu_device *device, dio_texture handle, const char *path, gpu_subtexture *out) {
    gpu_texture *texture = dio_child_get(device, &dio_texture_child, handle.id, path);
    if (!texture) return dio_last_status();
    out->range = texture->range;
    out->whole = texture->whole.id ? dio_child_find(&dio_texture_child, texture->whole.id) : texture;
    return out->whole ? DIO_OK
                      : dio_fail(DIO_HANDLE, path, "this is a view of %s, which was destroyed", texture->label);
}

dio_status dio_attachment_get(const gpu_device *device, const dio_attachment *attachment, const char *path,
                              gpu_subtexture *out) {
    DIO_TRY(dio_subtexture_get(device, attachment->texture, path, out));
    out->range = (gpu_range){out->range.first_mip + attachment->mip, 1, out->range.first_layer + attachment->layer, 1};
    return DIO_OK;
}

// Turns DIO_ALL into a number, and says whether the span lies within `limit`.
static bool fit_span(uint32_t first, uint32_t *count, uint32_t limit) {
    if (first > limit) return false;
    if (*count == DIO_ALL) *count = limit - first;
    return *count <= limit - first;
}

dio_status dio_check_texture_usage(const gpu_texture *texture, uint32_t usage, const char *path) {
    static const char *const verbs[] = {"sampled", "rendered to", "written by shaders", "copied from", "written to"};
    uint32_t missing = usage & ~texture->desc.usage;
    if (!missing) return DIO_OK;
    const char *shape = texture->desc.kind == DIO_TEXTURE_3D ? ", 3D"
                        : texture->desc.samples > 1          ? ", multisampled"
                                                             : "";
    return dio_fail(DIO_UNSUPPORTED, path, "%s (%s%s) cannot be %s", texture->label,
                    dio_format_name(texture->desc.format), shape, verbs[dio_lowest_bit(missing)]);
}

dio_status dio_box_get(const gpu_device *device, dio_texture handle, const dio_region *region, uint32_t usage,
                       const char *path, gpu_box *out) {
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(device, handle, path, &part));
    DIO_TRY(dio_check_texture_usage(part.whole, usage, path));
    DIO_TRY(dio_check_borrowed(part.whole->storage));
    const gpu_texture_desc *desc = &part.whole->desc;
    if (desc->samples > 1) return dio_fail(DIO_UNSUPPORTED, path, "%s is multisampled", part.whole->label);
    dio_region box = region ? *region : (dio_region){.width = DIO_ALL, .height = DIO_ALL, .layers = DIO_ALL};
    if (box.mip >= part.range.mips) {
        return dio_fail(DIO_ARGUMENT, path, "there is no mip %u among %u", box.mip, part.range.mips);
    }
    box.mip += part.range.first_mip;
    uint32_t width = dio_mip_extent(desc->width, box.mip), height = dio_mip_extent(desc->height, box.mip);
    uint32_t layers = dio_mip_layers(&part, box.mip);
    if (!fit_span(box.x, &box.width, width) || !fit_span(box.y, &box.height, height) ||
        !fit_span(box.layer, &box.layers, layers)) {
        return dio_fail(DIO_ARGUMENT, path, "the region reaches outside the mip's %ux%u texels and %u layers", width,
                        height, layers);
    }
    box.layer += part.range.first_layer;
    *out = (gpu_box){part.whole, box};
    return DIO_OK;
}

dio_status dio_get_view(gpu_texture *texture, const gpu_view_desc *desc, gpu_object **out) {
    uint64_t key = dio_hash(0, desc, sizeof *desc);
    *out = dio_table_get(&texture->views, key);
    if (*out) return DIO_OK;
    gpu_device *device = texture->child.device;
    void *native = NULL;
    DIO_TRY(device->backend->create_view(device->driver, texture->storage->native, desc, &native));
    DIO_TRY(dio_object_create(device, GPU_VIEW, native, &texture->storage, 1, out));
    (*out)->range = desc->range;
    return dio_cache_object(&texture->views, key, *out);
}

dio_status dio_count_shape(const gpu_texture *texture, const gpu_view_desc *view) {
    gpu_device *device = texture->child.device;
    if (!dio_is_lavapipe(device)) return DIO_OK;
    gpu_texture_desc shape = texture->desc;
    shape.usage = 0;
    DIO_TRY(dio_table_put(&device->shapes, dio_hash(dio_hash(0, &shape, sizeof shape), view, sizeof *view), device));
    device->counters.texture_shapes = device->shapes.count;
    return DIO_OK;
}

dio_status dio_texture_view(dio_texture handle, const dio_texture_view_options *given, dio_texture *out) {
    DIO_REQUIRE(out);
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(NULL, handle, "texture", &part));
    dio_texture_view_options options = dio_texture_view_defaults();
    DIO_TRY(dio_read_options(&options, given, "options"));
    if (part.whole->desc.kind == DIO_TEXTURE_3D && (options.first_layer || options.layers != DIO_ALL)) {
        return dio_fail(DIO_ARGUMENT, "options.layers", "a view of a 3D texture has all of its layers");
    }
    if (!fit_span(options.first_mip, &options.mips, part.range.mips) || options.mips == 0 ||
        !fit_span(options.first_layer, &options.layers, part.range.layers) || options.layers == 0) {
        return dio_fail(DIO_ARGUMENT, "options",
                        "the view is empty, or reaches past the texture's %u mips and %u layers", part.range.mips,
                        part.range.layers);
    }
    gpu_texture *view = dio_child_create(part.whole->child.device, &dio_texture_child, sizeof *view);
    if (!view) return dio_last_status();
    dio_copy_label(view->label, part.whole->label, "");
    view->whole.id = part.whole->child.id;
    view->range = (gpu_range){part.range.first_mip + options.first_mip, options.mips,
                              part.range.first_layer + options.first_layer, options.layers};
    out->id = view->child.id;
    return DIO_OK;
}

// ---- Queries ----

dio_status dio_texture_get_info(dio_texture handle, dio_texture_info *out) {
    gpu_subtexture part;
    DIO_TRY(dio_subtexture_get(NULL, handle, "texture", &part));
    const gpu_texture_desc *desc = &part.whole->desc;
    dio_texture_kind kind_of_part = part.range.layers == 1 ? DIO_TEXTURE_2D : DIO_TEXTURE_ARRAY;
    dio_texture_info info = {
        .struct_size = sizeof info,
        .gpu = part.whole->child.device->handle,
        .version = part.whole->version,
        .width = dio_mip_extent(desc->width, part.range.first_mip),
        .height = dio_mip_extent(desc->height, part.range.first_mip),
        .layers = dio_mip_layers(&part, part.range.first_mip),
        .mips = part.range.mips,
        .samples = desc->samples,
        .format = desc->format,
        .kind = part.range.layers == part.whole->range.layers ? desc->kind : kind_of_part,
        .storage = desc->usage & GPU_STORED,
    };
    return dio_write_result(out, &info, "out");
}

uint64_t dio_texture_version(dio_texture handle) {
    const gpu_texture *texture = dio_child_find(&dio_texture_child, handle.id);
    if (texture && texture->whole.id) return dio_texture_version(texture->whole);
    return texture ? texture->version : 0;
}
