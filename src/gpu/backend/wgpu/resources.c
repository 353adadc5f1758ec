// Buffers, textures, samplers and bind groups.
#include "gpu/backend/wgpu/driver.h"

#include "gpu/format.h"

#include <string.h>

static const WGPUTextureFormat formats[GPU_FORMAT_COUNT] = {
    [DIO_FORMAT_R8_UNORM] = WGPUTextureFormat_R8Unorm,
    [DIO_FORMAT_RG8_UNORM] = WGPUTextureFormat_RG8Unorm,
    [DIO_FORMAT_RGBA8_UNORM] = WGPUTextureFormat_RGBA8Unorm,
    [DIO_FORMAT_RGBA8_SRGB] = WGPUTextureFormat_RGBA8UnormSrgb,
    [DIO_FORMAT_BGRA8_UNORM] = WGPUTextureFormat_BGRA8Unorm,
    [DIO_FORMAT_BGRA8_SRGB] = WGPUTextureFormat_BGRA8UnormSrgb,
    [DIO_FORMAT_RGB10A2_UNORM] = WGPUTextureFormat_RGB10A2Unorm,
    [DIO_FORMAT_R16_FLOAT] = WGPUTextureFormat_R16Float,
    [DIO_FORMAT_RG16_FLOAT] = WGPUTextureFormat_RG16Float,
    [DIO_FORMAT_RGBA16_FLOAT] = WGPUTextureFormat_RGBA16Float,
    [DIO_FORMAT_R32_FLOAT] = WGPUTextureFormat_R32Float,
    [DIO_FORMAT_RG32_FLOAT] = WGPUTextureFormat_RG32Float,
    [DIO_FORMAT_RGBA32_FLOAT] = WGPUTextureFormat_RGBA32Float,
    [DIO_FORMAT_RGBA8_UINT] = WGPUTextureFormat_RGBA8Uint,
    [DIO_FORMAT_RGBA16_UINT] = WGPUTextureFormat_RGBA16Uint,
    [DIO_FORMAT_R32_UINT] = WGPUTextureFormat_R32Uint,
    [DIO_FORMAT_RG32_UINT] = WGPUTextureFormat_RG32Uint,
    [DIO_FORMAT_RGBA32_UINT] = WGPUTextureFormat_RGBA32Uint,
    [DIO_FORMAT_R32_SINT] = WGPUTextureFormat_R32Sint,
    [DIO_FORMAT_DEPTH16_UNORM] = WGPUTextureFormat_Depth16Unorm,
    [DIO_FORMAT_DEPTH24_PLUS] = WGPUTextureFormat_Depth24Plus,
    [DIO_FORMAT_DEPTH24_PLUS_STENCIL8] = WGPUTextureFormat_Depth24PlusStencil8,
    [DIO_FORMAT_DEPTH32_FLOAT] = WGPUTextureFormat_Depth32Float,
    [DIO_FORMAT_BC1_UNORM] = WGPUTextureFormat_BC1RGBAUnorm,
    [DIO_FORMAT_BC1_SRGB] = WGPUTextureFormat_BC1RGBAUnormSrgb,
    [DIO_FORMAT_BC3_UNORM] = WGPUTextureFormat_BC3RGBAUnorm,
    [DIO_FORMAT_BC3_SRGB] = WGPUTextureFormat_BC3RGBAUnormSrgb,
    [DIO_FORMAT_BC4_UNORM] = WGPUTextureFormat_BC4RUnorm,
    [DIO_FORMAT_BC5_UNORM] = WGPUTextureFormat_BC5RGUnorm,
    [DIO_FORMAT_BC6H_UFLOAT] = WGPUTextureFormat_BC6HRGBUfloat,
    [DIO_FORMAT_BC7_UNORM] = WGPUTextureFormat_BC7RGBAUnorm,
    [DIO_FORMAT_BC7_SRGB] = WGPUTextureFormat_BC7RGBAUnormSrgb,
    [DIO_FORMAT_ETC2_RGB8_UNORM] = WGPUTextureFormat_ETC2RGB8Unorm,
    [DIO_FORMAT_ETC2_RGB8_SRGB] = WGPUTextureFormat_ETC2RGB8UnormSrgb,
    [DIO_FORMAT_ETC2_RGBA8_UNORM] = WGPUTextureFormat_ETC2RGBA8Unorm,
    [DIO_FORMAT_ETC2_RGBA8_SRGB] = WGPUTextureFormat_ETC2RGBA8UnormSrgb,
    [DIO_FORMAT_EAC_R11_UNORM] = WGPUTextureFormat_EACR11Unorm,
    [DIO_FORMAT_EAC_RG11_UNORM] = WGPUTextureFormat_EACRG11Unorm,
    [DIO_FORMAT_ASTC_4X4_UNORM] = WGPUTextureFormat_ASTC4x4Unorm,
    [DIO_FORMAT_ASTC_4X4_SRGB] = WGPUTextureFormat_ASTC4x4UnormSrgb,
    [DIO_FORMAT_ASTC_6X6_UNORM] = WGPUTextureFormat_ASTC6x6Unorm,
    [DIO_FORMAT_ASTC_6X6_SRGB] = WGPUTextureFormat_ASTC6x6UnormSrgb,
    [DIO_FORMAT_ASTC_8X8_UNORM] = WGPUTextureFormat_ASTC8x8Unorm,
    [DIO_FORMAT_ASTC_8X8_SRGB] = WGPUTextureFormat_ASTC8x8UnormSrgb,
};

static const WGPUTextureViewDimension dimensions[] = {WGPUTextureViewDimension_2D, WGPUTextureViewDimension_2DArray,
                                                      WGPUTextureViewDimension_Cube, WGPUTextureViewDimension_3D};

// In the order of gpu_texture_usage's bits.
static const WGPUTextureUsage texture_usages[] = {WGPUTextureUsage_TextureBinding, WGPUTextureUsage_RenderAttachment,
                                                  WGPUTextureUsage_StorageBinding, WGPUTextureUsage_CopySrc,
                                                  WGPUTextureUsage_CopyDst};

WGPUTextureFormat dio_format_to_wgpu(dio_format format) {
    return (unsigned)format < GPU_FORMAT_COUNT ? formats[format] : WGPUTextureFormat_Undefined;
}

dio_format dio_wgpu_format_from(WGPUTextureFormat format) {
    unsigned ours = GPU_FORMAT_COUNT - 1;
    while (ours && formats[ours] != format) ours--;
    return (dio_format)ours;
}

uint32_t dio_wgpu_usage_from(WGPUTextureUsage usage) {
    uint32_t ours = 0;
    for (size_t bit = 0; bit < DIO_COUNT_OF(texture_usages); bit++) ours |= usage & texture_usages[bit] ? 1U << bit : 0;
    return ours;
}

static WGPUFlags translate_flags(uint32_t flags, const WGPUFlags *theirs) {
    WGPUFlags translated = 0;
    for (; flags; flags &= flags - 1) translated |= theirs[dio_lowest_bit(flags)];
    return translated;
}

dio_status dio_wgpu_create_buffer(gpu_driver *context, uint32_t usage, size_t size, void **out) {
    const WGPUBufferUsage usages[] = {WGPUBufferUsage_Vertex, WGPUBufferUsage_Index, WGPUBufferUsage_Uniform,
                                      WGPUBufferUsage_Storage, WGPUBufferUsage_Indirect};
    wgpu_driver *driver = context;
    WGPUBufferDescriptor descriptor = {
        .usage = translate_flags(usage, usages) | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, .size = size};
    DIO_TRY(dio_wgpu_check_room(driver, size));
    dio_wgpu_push_scope(driver);
    return dio_wgpu_created(driver, GPU_BUFFER, wgpuDeviceCreateBuffer(driver->handles.device, &descriptor), "buffer",
                            out);
}

// ---- Textures ----

WGPUTexture dio_wgpu_make_texture(const wgpu_driver *driver, const gpu_texture_desc *desc) {
    // wgpu picks OpenGL's target from the size alone: one layer is 2D, and square sixes are cubes. A spare layer, which
    // no view includes, makes it an array.
    bool would_be_misread = desc->layers == 1 || (desc->layers % 6 == 0 && desc->width == desc->height);
    bool needs_spare = dio_wgpu_is_gl(driver) && desc->kind == DIO_TEXTURE_ARRAY && would_be_misread;
    WGPUTextureDescriptor descriptor = {.usage = translate_flags(desc->usage, texture_usages),
                                        .dimension = desc->kind == DIO_TEXTURE_3D ? WGPUTextureDimension_3D
                                                                                  : WGPUTextureDimension_2D,
                                        .size = {desc->width, desc->height, desc->layers + needs_spare},
                                        .format = formats[desc->format],
                                        .mipLevelCount = desc->mips,
                                        .sampleCount = desc->samples};
    return wgpuDeviceCreateTexture(driver->handles.device, &descriptor);
}

dio_status dio_wgpu_create_texture(gpu_driver *context, const gpu_texture_desc *desc, void **out) {
    const gpu_format *format = dio_format_of(desc->format);
    size_t blocks = (size_t)(desc->width / format->block_side) * (desc->height / format->block_side);
    size_t size = blocks * desc->layers * desc->samples * format->size;
    DIO_TRY(dio_wgpu_check_room(context, desc->mips > 1 ? size + size / 3 : size));
    dio_wgpu_push_scope(context);
    return dio_wgpu_created(context, GPU_TEXTURE, dio_wgpu_make_texture(context, desc), "texture", out);
}

static bool can_create(wgpu_driver *driver, dio_format format, uint32_t usage, uint32_t samples) {
    dio_wgpu_push_scope(driver);
    wgpuTextureRelease(
        dio_wgpu_make_texture(driver, &(gpu_texture_desc){1, 1, 1, 1, samples, usage, format, DIO_TEXTURE_2D}));
    return dio_wgpu_pop_scope(driver) != DIO_GPU_VALIDATION;
}

// webgpu.h cannot be asked about a format, so where the promises may not hold this tries them.
uint32_t dio_wgpu_format_features(gpu_driver *context, dio_format format, uint32_t promised) {
    wgpu_driver *driver = context;
    uint32_t features = promised;
    bool filters_floats = wgpuDeviceHasFeature(driver->handles.device, WGPUFeatureName_Float32Filterable);
    if (filters_floats && dio_format_of(format)->type == GPU_FLOAT) features |= DIO_CAN_FILTER;
    if (!dio_wgpu_is_gl(driver)) return features;
    if (!can_create(driver, format, GPU_RENDERED, 1)) features &= DIO_CAN_FILTER | DIO_CAN_STORE;
    if (!can_create(driver, format, GPU_RENDERED, 4)) features &= ~(uint32_t)DIO_CAN_MULTISAMPLE;
    bool has_storage =
        driver->limits.maxStorageTexturesPerShaderStage && driver->limits.maxComputeWorkgroupsPerDimension;
    if (!has_storage || !can_create(driver, format, GPU_STORED, 1)) features &= ~(uint32_t)DIO_CAN_STORE;
    return features;
}

// A destroyed texture in a bind group passes every check up to the submit, but no view can be made of it.
dio_status dio_wgpu_check_texture(gpu_driver *context, void *texture) {
    dio_wgpu_push_scope(context);
    wgpuTextureViewRelease(wgpuTextureCreateView(texture, NULL));
    dio_status status = dio_wgpu_pop_scope(context);
    if (status == DIO_GPU_VALIDATION && !strstr(((const wgpu_driver *)context)->message, "destroyed")) return DIO_OK;
    return dio_wgpu_raise(context, status, "texture");
}

dio_status dio_wgpu_create_view(gpu_driver *context, void *texture, const gpu_view_desc *desc, void **out) {
    WGPUTextureViewDescriptor descriptor = {.dimension = dimensions[desc->kind],
                                            .baseMipLevel = desc->range.first_mip,
                                            .mipLevelCount = desc->range.mips,
                                            .baseArrayLayer = desc->range.first_layer,
                                            .arrayLayerCount = desc->range.layers,
                                            .aspect =
                                                desc->depth_only ? WGPUTextureAspect_DepthOnly : WGPUTextureAspect_All};
    dio_wgpu_push_scope(context);
    return dio_wgpu_created(context, GPU_VIEW, wgpuTextureCreateView(texture, &descriptor), "texture", out);
}

// Our enums list the same values as webgpu.h's, in its order, most of them without its first: Undefined.
dio_status dio_wgpu_create_sampler(gpu_driver *context, const dio_sampler_options *options, void **out) {
    wgpu_driver *driver = context;
    WGPUSamplerDescriptor descriptor = {
        .addressModeU = (WGPUAddressMode)(WGPUAddressMode_ClampToEdge + options->wrap_u),
        .addressModeV = (WGPUAddressMode)(WGPUAddressMode_ClampToEdge + options->wrap_v),
        .addressModeW = (WGPUAddressMode)(WGPUAddressMode_ClampToEdge + options->wrap_w),
        .magFilter = options->mag_filter ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest,
        .minFilter = options->min_filter ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest,
        .mipmapFilter = options->mip_filter ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest,
        .lodMinClamp = options->min_lod,
        .lodMaxClamp = options->max_lod,
        .compare = (WGPUCompareFunction)options->compare,
        .maxAnisotropy = (uint16_t)options->anisotropy,
    };
    dio_wgpu_push_scope(driver);
    WGPUSampler sampler = wgpuDeviceCreateSampler(driver->handles.device, &descriptor);
    return dio_wgpu_created(driver, GPU_SAMPLER, sampler, "sampler", out);
}

// ---- Bind groups ----

static WGPUTextureSampleType sample_type_of(const gpu_binding_desc *binding) {
    if (binding->kind == DIO_WGSL_DEPTH_TEXTURE) return WGPUTextureSampleType_Depth;
    if (binding->sample_type == DIO_WGSL_U32) return WGPUTextureSampleType_Uint;
    if (binding->sample_type == DIO_WGSL_I32) return WGPUTextureSampleType_Sint;
    return binding->unfiltered ? WGPUTextureSampleType_UnfilterableFloat : WGPUTextureSampleType_Float;
}

static WGPUBindGroupLayoutEntry layout_entry_of(const gpu_binding_desc *binding) {
    static const WGPUStorageTextureAccess accesses[] = {
        WGPUStorageTextureAccess_ReadOnly, WGPUStorageTextureAccess_WriteOnly, WGPUStorageTextureAccess_ReadWrite};
    const WGPUShaderStage stages[] = {WGPUShaderStage_Vertex, WGPUShaderStage_Fragment, WGPUShaderStage_Compute};
    WGPUBindGroupLayoutEntry entry = {.binding = binding->binding,
                                      .visibility = translate_flags(binding->stages, stages)};
    switch (binding->kind) {
    case DIO_WGSL_UNIFORM:
        entry.buffer = (WGPUBufferBindingLayout){NULL, WGPUBufferBindingType_Uniform, true, binding->min_size};
        break;
    case DIO_WGSL_STORAGE:
        entry.buffer.type = binding->access ? WGPUBufferBindingType_Storage : WGPUBufferBindingType_ReadOnlyStorage;
        entry.buffer.minBindingSize = binding->min_size;
        break;
    case DIO_WGSL_SAMPLER:
        entry.sampler.type =
            binding->unfiltered ? WGPUSamplerBindingType_NonFiltering : WGPUSamplerBindingType_Filtering;
        break;
    case DIO_WGSL_COMPARISON_SAMPLER: entry.sampler.type = WGPUSamplerBindingType_Comparison; break;
    case DIO_WGSL_STORAGE_TEXTURE:
        entry.storageTexture = (WGPUStorageTextureBindingLayout){
            NULL, accesses[binding->access], formats[binding->storage_format], dimensions[binding->dimension]};
        break;
    default:
        entry.texture = (WGPUTextureBindingLayout){NULL, sample_type_of(binding), dimensions[binding->dimension],
                                                   binding->multisampled};
    }
    return entry;
}

dio_status dio_wgpu_create_group_layout(gpu_driver *context, const gpu_binding_desc *bindings, size_t count,
                                        void **out) {
    wgpu_driver *driver = context;
    WGPUBindGroupLayoutEntry entries[DIO_WGSL_MAX_BINDINGS];
    for (size_t i = 0; i < count; i++) entries[i] = layout_entry_of(&bindings[i]);
    WGPUBindGroupLayoutDescriptor descriptor = {.entryCount = count, .entries = entries};
    dio_wgpu_push_scope(driver);
    WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(driver->handles.device, &descriptor);
    return dio_wgpu_created(driver, GPU_GROUP_LAYOUT, layout, "shader", out);
}

dio_status dio_wgpu_create_group(gpu_driver *context, void *layout, const gpu_group_entry *entries, size_t count,
                                 void **out) {
    wgpu_driver *driver = context;
    WGPUBindGroupEntry translated[DIO_WGSL_MAX_BINDINGS];
    for (size_t i = 0; i < count; i++) {
        const gpu_group_entry *entry = &entries[i];
        translated[i] = (WGPUBindGroupEntry){.binding = entry->binding,
                                             .buffer = entry->kind == GPU_BUFFER ? entry->object : NULL,
                                             .size = entry->size,
                                             .sampler = entry->kind == GPU_SAMPLER ? entry->object : NULL,
                                             .textureView = entry->kind == GPU_VIEW ? entry->object : NULL};
    }
    WGPUBindGroupDescriptor descriptor = {.layout = layout, .entryCount = count, .entries = translated};
    dio_wgpu_push_scope(driver);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(driver->handles.device, &descriptor);
    return dio_wgpu_created(driver, GPU_GROUP, group, "bindings", out);
}
