// Buffers, textures, samplers, bind groups and the canvas.
#include "gpu/backend/webgpu/driver.h"

#include <math.h>

static const char *const dimensions[] = {"2d", "2d-array", "cube", "3d"};

// Bit i of `flags` stands for meanings[i].
static uint32_t translate_flags(uint32_t flags, const uint32_t meanings[5]) {
    uint32_t translated = 0;
    for (uint32_t bit = 0; bit < 5; bit++) translated |= flags >> bit & 1 ? meanings[bit] : 0;
    return translated;
}

js_ref dio_webgpu_new_buffer(webgpu_driver *driver, uint32_t webgpu_usage, size_t size) {
    return dio_call(driver, driver->device, "createBuffer", "{'size':%zu,'usage':%u}", size, webgpu_usage);
}

dio_status dio_webgpu_create_buffer(gpu_driver *driver, uint32_t usage, size_t size, void **out) {
    static const uint32_t usages[] = {WEBGPU_VERTEX, WEBGPU_INDEX, WEBGPU_UNIFORM, WEBGPU_STORAGE, WEBGPU_INDIRECT};
    uint32_t flags = translate_flags(usage, usages) | WEBGPU_COPY_SRC | WEBGPU_COPY_DST;
    return dio_calls_made(driver, dio_webgpu_new_buffer(driver, flags, size), out);
}

dio_status dio_webgpu_create_texture(gpu_driver *self, const gpu_texture_desc *desc, void **out) {
    static const uint32_t usages[] = {WEBGPU_TEXTURE_BINDING, WEBGPU_RENDER_ATTACHMENT, WEBGPU_STORAGE_BINDING,
                                      WEBGPU_TEXTURE_COPY_SRC, WEBGPU_TEXTURE_COPY_DST};
    webgpu_driver *driver = self;
    js_ref texture =
        dio_call(driver, driver->device, "createTexture",
                 "{'dimension':'%s','size':[%u,%u,%u],'mipLevelCount':%u,'sampleCount':%u,'format':'%s','usage':%u}",
                 desc->kind == DIO_TEXTURE_3D ? "3d" : "2d", desc->width, desc->height, desc->layers, desc->mips,
                 desc->samples, dio_format_name(desc->format), translate_flags(desc->usage, usages));
    return dio_calls_made(driver, texture, out);
}

dio_status dio_webgpu_create_view(gpu_driver *self, void *texture, const gpu_view_desc *desc, void **out) {
    webgpu_driver *driver = self;
    const gpu_range *range = &desc->range;
    js_ref view = dio_call(driver, dio_ref(texture), "createView",
                           "{'dimension':'%s','aspect':'%s','baseMipLevel':%u,'mipLevelCount':%u,"
                           "'baseArrayLayer':%u,'arrayLayerCount':%u}",
                           dimensions[desc->kind], desc->depth_only ? "depth-only" : "all", range->first_mip,
                           range->mips, range->first_layer, range->layers);
    return dio_calls_made(driver, view, out);
}

const char *dio_webgpu_compare_name(dio_compare compare) {
    static const char *const names[] = {"always",  "never",     "less",          "equal", "less-equal",
                                        "greater", "not-equal", "greater-equal", "always"};
    return names[compare];
}

dio_status dio_webgpu_create_sampler(gpu_driver *self, const dio_sampler_options *options, void **out) {
    static const char *const filters[] = {"nearest", "linear"};
    static const char *const wraps[] = {"clamp-to-edge", "repeat", "mirror-repeat"};
    webgpu_driver *driver = self;
    dio_say(driver, "{'magFilter':'%s','minFilter':'%s','mipmapFilter':'%s','addressModeU':'%s','addressModeV':'%s',",
            filters[options->mag_filter], filters[options->min_filter], filters[options->mip_filter],
            wraps[options->wrap_u], wraps[options->wrap_v]);
    dio_say(driver, "'addressModeW':'%s',", wraps[options->wrap_w]);
    if (options->compare) dio_say(driver, "'compare':'%s',", dio_webgpu_compare_name(options->compare));
    js_ref sampler =
        dio_call(driver, driver->device, "createSampler", "'lodMinClamp':%.9g,'lodMaxClamp':%.9g,'maxAnisotropy':%u}",
                 fminf(options->min_lod, 32), fminf(options->max_lod, 32), options->anisotropy);
    return dio_calls_made(driver, sampler, out);
}

static const char *sample_type(const gpu_binding_desc *binding) {
    if (binding->kind == DIO_WGSL_DEPTH_TEXTURE) return "depth";
    if (binding->sample_type != DIO_WGSL_F32) return binding->sample_type == DIO_WGSL_I32 ? "sint" : "uint";
    return binding->unfiltered || binding->multisampled ? "unfilterable-float" : "float";
}

static void say_binding_type(webgpu_driver *driver, const gpu_binding_desc *binding) {
    static const char *const accesses[] = {"read-only", "write-only", "read-write"};
    switch (binding->kind) {
    case DIO_WGSL_UNIFORM:
        dio_say(driver, "'buffer':{'hasDynamicOffset':true,'minBindingSize':%u}", binding->min_size);
        break;
    case DIO_WGSL_STORAGE:
        dio_say(driver, "'buffer':{'type':'%s','minBindingSize':%u}",
                binding->access == DIO_WGSL_READ ? "read-only-storage" : "storage", binding->min_size);
        break;
    case DIO_WGSL_SAMPLER:
        dio_say(driver, "'sampler':{'type':'%s'}", binding->unfiltered ? "non-filtering" : "filtering");
        break;
    case DIO_WGSL_COMPARISON_SAMPLER: dio_say(driver, "'sampler':{'type':'comparison'}"); break;
    case DIO_WGSL_TEXTURE:
    case DIO_WGSL_DEPTH_TEXTURE:
        dio_say(driver, "'texture':{'sampleType':'%s','viewDimension':'%s','multisampled':%s}", sample_type(binding),
                dimensions[binding->dimension], dio_json_bool(binding->multisampled));
        break;
    case DIO_WGSL_STORAGE_TEXTURE:
        dio_say(driver, "'storageTexture':{'access':'%s','format':'%s','viewDimension':'%s'}",
                accesses[binding->access], dio_format_name(binding->storage_format), dimensions[binding->dimension]);
    }
}

dio_status dio_webgpu_create_group_layout(gpu_driver *self, const gpu_binding_desc *bindings, size_t count,
                                          void **out) {
    _Static_assert(DIO_WGSL_VERTEX == 0 && DIO_WGSL_FRAGMENT == 1 && DIO_WGSL_COMPUTE == 2, "bits of GPUShaderStage");
    webgpu_driver *driver = self;
    dio_say(driver, "{'entries':[");
    for (size_t i = 0; i < count; i++) {
        dio_say(driver, "%s{'binding':%u,'visibility':%u,", i ? "," : "", bindings[i].binding, bindings[i].stages);
        say_binding_type(driver, &bindings[i]);
        dio_say(driver, "}");
    }
    return dio_calls_made(driver, dio_call(driver, driver->device, "createBindGroupLayout", "]}"), out);
}

dio_status dio_webgpu_create_group(gpu_driver *self, void *layout, const gpu_group_entry *entries, size_t count,
                                   void **out) {
    webgpu_driver *driver = self;
    dio_say(driver, "{'layout':'#%d','entries':[", dio_ref(layout));
    for (size_t i = 0; i < count; i++) {
        const gpu_group_entry *entry = &entries[i];
        dio_say(driver, "%s{'binding':%u,'resource':", i ? "," : "", entry->binding);
        if (entry->kind == GPU_BUFFER) {
            dio_say(driver, "{'buffer':'#%d','size':%zu}}", dio_ref(entry->object), (size_t)entry->size);
        } else {
            dio_say(driver, "'#%d'}", dio_ref(entry->object));
        }
    }
    return dio_calls_made(driver, dio_call(driver, driver->device, "createBindGroup", "]}"), out);
}

dio_status dio_webgpu_create_swapchain(gpu_driver *self, const dio_swapchain_options *options, dio_format *out_format,
                                       void **out) {
    webgpu_driver *driver = self;
    DIO_TRY(dio_check_canvas(options));
    js_ref context = dio_js_canvas_context();
    if (!context) return dio_fail(DIO_UNSUPPORTED, "options", "the canvas already has a context that is not WebGPU's");
    bool is_bgra = dio_js_prefers_bgra();
    dio_format stored = is_bgra ? DIO_FORMAT_BGRA8_UNORM : DIO_FORMAT_RGBA8_UNORM;
    *out_format = !options->srgb ? stored : is_bgra ? DIO_FORMAT_BGRA8_SRGB : DIO_FORMAT_RGBA8_SRGB;
    webgpu_swapchain swapchain = {context, *out_format,
                                  .resolves_aside = options->srgb && dio_js_adapter_is_software()};
    dio_call(driver, context, "configure",
             "{'device':'#%d','format':'%s','viewFormats':['%s'],'alphaMode':'%s','usage':%d}", driver->device,
             dio_format_name(stored), dio_format_name(*out_format), options->transparent ? "premultiplied" : "opaque",
             WEBGPU_RENDER_ATTACHMENT | (swapchain.resolves_aside ? WEBGPU_TEXTURE_COPY_DST : 0));
    dio_status status = dio_calls_end(driver);
    *out = status ? NULL : dio_duplicate(&swapchain, 1, sizeof swapchain);
    if (*out) return DIO_OK;
    dio_js_drop(context);
    return status ? status : DIO_OUT_OF_MEMORY;
}
