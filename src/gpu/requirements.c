#include "gpu/requirements.h"

#include "base/error.h"
#include "base/options.h"

typedef struct shortfall {
    const char *field; // NULL if there is none
    bool is_feature;
    uint64_t value, required;
} shortfall;

static shortfall find_shortfall(const dio_gpu_info *info, const dio_gpu_info *required) {
#define FEATURE(field) {#field, true, info->field, required->field}
#define LIMIT(field)                                \
    {                                               \
        #field, false, info->field, required->field \
    }
    const shortfall fields[] = {
        FEATURE(has_compute),
        FEATURE(has_storage),
        FEATURE(has_indirect),
        FEATURE(has_indirect_first_instance),
        FEATURE(has_timers),
        FEATURE(has_unclipped_depth),
        FEATURE(has_base_vertex),
        FEATURE(has_layer_views),
        FEATURE(has_bc),
        FEATURE(has_etc2),
        FEATURE(has_astc),
        FEATURE(has_f16),
        LIMIT(max_texture_size),
        LIMIT(max_texture_size_3d),
        LIMIT(max_texture_layers),
        LIMIT(max_color_attachments),
        LIMIT(max_color_bytes_per_sample),
        LIMIT(max_vertex_streams),
        LIMIT(max_vertex_attributes),
        LIMIT(max_vertex_stride),
        LIMIT(max_bind_groups),
        LIMIT(max_uniforms),
        LIMIT(max_textures),
        LIMIT(max_samplers),
        LIMIT(max_storage_buffers),
        LIMIT(max_workgroups),
        LIMIT(max_buffer_size),
        LIMIT(max_uniform_size),
        LIMIT(max_storage_size),
    };
#undef FEATURE
#undef LIMIT
    for (size_t i = 0; i < DIO_COUNT_OF(fields); i++) {
        if (fields[i].value < fields[i].required) return fields[i];
    }
    return (shortfall){0};
}

dio_status dio_read_requirements(const dio_gpu_options *options, dio_gpu_info *out) {
    *out = dio_gpu_info_defaults();
    return dio_read_options(out, options->required, "options.required");
}

bool dio_meets_requirements(const dio_gpu_info *info, const dio_gpu_info *required) {
    return !find_shortfall(info, required).field;
}

dio_status dio_check_requirements(const dio_gpu_info *info, const dio_gpu_info *required) {
    shortfall found = find_shortfall(info, required);
    if (!found.field) return DIO_OK;
    const char *fix = "Require less, use another adapter, or turn default_limits off.";
    dio_path_text path = dio_format_path("options.required.%s", found.field);
    if (found.is_feature)
        return dio_fail_with_fix(DIO_UNSUPPORTED, path.text, fix, "%s lacks this feature", info->adapter.name);
    return dio_fail_with_fix(DIO_UNSUPPORTED, path.text, fix, "%llu is over the %llu of %s",
                             (unsigned long long)found.required, (unsigned long long)found.value, info->adapter.name);
}
