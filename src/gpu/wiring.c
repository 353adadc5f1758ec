#include "gpu/wiring.h"

#include "gpu/groups.h"

#include <string.h>

// ---- From reflection ----

// 2D also for those that there is no kind for.
static dio_texture_kind kind_of(dio_wgsl_dimension dimension) {
    switch (dimension) {
    case DIO_WGSL_2D_ARRAY: return DIO_TEXTURE_ARRAY;
    case DIO_WGSL_CUBE: return DIO_TEXTURE_CUBE;
    case DIO_WGSL_3D: return DIO_TEXTURE_3D;
    default: return DIO_TEXTURE_2D;
    }
}

static dio_status describe_texture(gpu_device *device, gpu_binding *binding) {
    const dio_wgsl_binding *declared = binding->declared;
    gpu_binding_desc *desc = &binding->desc;
    desc->dimension = kind_of(declared->dimension);
    desc->multisampled = declared->multisampled;
    if (declared->kind == DIO_WGSL_TEXTURE) desc->sample_type = declared->sample_type;
    if (declared->kind == DIO_WGSL_STORAGE_TEXTURE) desc->storage_format = dio_format_named(declared->format);
    if (!desc->stages) return DIO_OK;
    if (desc->dimension == DIO_TEXTURE_2D && declared->dimension != DIO_WGSL_2D) {
        return dio_fail(DIO_UNSUPPORTED, declared->name, "textures are 2D, 2D arrays, cubes or 3D");
    }
    if (declared->kind == DIO_WGSL_STORAGE_TEXTURE &&
        !(desc->storage_format && dio_device_format_can(device, desc->storage_format, DIO_CAN_STORE))) {
        return dio_fail(DIO_UNSUPPORTED, declared->name, "the device has no storage textures of %s", declared->format);
    }
    return DIO_OK;
}

static dio_status describe_binding(gpu_device *device, gpu_binding *binding) {
    const dio_wgsl_binding *declared = binding->declared;
    const dio_gpu_info *info = &device->info;
    binding->desc.binding = declared->binding;
    binding->desc.kind = declared->kind;
    binding->desc.access = declared->access;
    if (declared->type) binding->desc.min_size = declared->type->size;
    if (declared->kind >= DIO_WGSL_TEXTURE) DIO_TRY(describe_texture(device, binding));
    if (!binding->desc.stages) return DIO_OK;
    if (declared->group >= info->max_bind_groups) {
        return dio_fail(DIO_LIMIT, declared->name, "@group(%u) is past the device's %u groups", declared->group,
                        info->max_bind_groups);
    }
    if (declared->kind == DIO_WGSL_UNIFORM && binding->desc.min_size > info->max_uniform_size) {
        return dio_fail(DIO_LIMIT, declared->name, "a uniform of %u bytes is over the device's limit of %u",
                        binding->desc.min_size, (uint32_t)info->max_uniform_size);
    }
    if (declared->kind == DIO_WGSL_STORAGE && !info->has_storage) {
        return dio_fail(DIO_UNSUPPORTED, declared->name, "the device has no storage buffers");
    }
    return DIO_OK;
}

// The reflection is in order of group, so each group's bindings lie together.
static void add_to_group(gpu_wiring *wiring, gpu_binding *binding) {
    gpu_group *group = &wiring->groups[binding->declared->group];
    if (group->count++ == 0) group->bindings = &wiring->used[wiring->used_count];
    wiring->used[wiring->used_count++] = binding;
    wiring->group_count = binding->declared->group + 1;
}

// Returns where the uniforms end, and points each at its place once there are bytes.
static size_t place_uniforms(gpu_wiring *wiring, bool used, size_t offset) {
    const dio_gpu_info *info = &wiring->device->info;
    for (uint32_t i = 0; i < wiring->program->reflection.binding_count; i++) {
        gpu_binding *binding = &wiring->bindings[i];
        if (binding->desc.kind != DIO_WGSL_UNIFORM || (binding->desc.stages != 0) != used) continue;
        if (binding->desc.min_size > info->max_uniform_size) continue;
        if (wiring->bytes) binding->bytes = wiring->bytes + offset;
        offset += dio_round_up(dio_uniform_size(binding), used ? info->uniform_alignment : 16);
    }
    return offset;
}

static dio_status allocate_uniforms(gpu_wiring *wiring) {
    uint32_t count = 0, limit = wiring->device->info.max_uniforms;
    for (uint32_t i = 0; i < wiring->used_count; i++) count += wiring->used[i]->desc.kind == DIO_WGSL_UNIFORM;
    if (count > limit) return dio_fail(DIO_LIMIT, "shader", "it uses %u uniforms, over the device's %u", count, limit);
    wiring->used_size = place_uniforms(wiring, true, 0);
    wiring->bytes = dio_allocate(place_uniforms(wiring, false, wiring->used_size), 1);
    if (!wiring->bytes) return DIO_OUT_OF_MEMORY;
    place_uniforms(wiring, false, place_uniforms(wiring, true, 0));
    return DIO_OK;
}

// `kinds` has a bit for each kind that counts towards the limit.
static dio_status check_stage_limit(const gpu_wiring *wiring, uint32_t kinds, uint32_t limit, const char *noun) {
    for (uint32_t stage = DIO_WGSL_VERTEX; stage <= DIO_WGSL_COMPUTE; stage++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < wiring->used_count; i++) {
            const gpu_binding_desc *desc = &wiring->used[i]->desc;
            count += (desc->stages & 1U << stage) && (kinds & 1U << desc->kind);
        }
        if (count > limit) {
            return dio_fail(DIO_LIMIT, "shader", "one stage uses %u %s, over the device's %u", count, noun, limit);
        }
    }
    return DIO_OK;
}

// wgpu holds each group to these limits, but WebGPU all groups together.
static dio_status check_stage_limits(const gpu_wiring *wiring) {
    const dio_gpu_info *info = &wiring->device->info;
    uint32_t textures = 1U << DIO_WGSL_TEXTURE | 1U << DIO_WGSL_DEPTH_TEXTURE;
    uint32_t samplers = 1U << DIO_WGSL_SAMPLER | 1U << DIO_WGSL_COMPARISON_SAMPLER;
    DIO_TRY(check_stage_limit(wiring, textures, info->max_textures, "textures"));
    DIO_TRY(check_stage_limit(wiring, samplers, info->max_samplers, "samplers"));
    return check_stage_limit(wiring, 1U << DIO_WGSL_STORAGE, info->max_storage_buffers, "storage buffers");
}

dio_status dio_wiring_init(gpu_wiring *wiring, gpu_device *device, gpu_program *program,
                           const dio_wgsl_entry *const *entries, size_t entry_count) {
    *wiring = (gpu_wiring){.device = device, .program = program};
    program->references++;
    const dio_wgsl_reflection *reflection = &program->reflection;
    wiring->bindings = dio_allocate(reflection->binding_count, sizeof *wiring->bindings);
    wiring->used = dio_allocate(reflection->binding_count, sizeof(gpu_binding *));
    if (!wiring->bindings || !wiring->used) return DIO_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        gpu_binding *binding = &wiring->bindings[i];
        binding->declared = &reflection->bindings[i];
        for (size_t e = 0; e < entry_count; e++) {
            if (!entries[e] || entries[e]->uses[i] == DIO_WGSL_UNUSED) continue;
            binding->desc.stages |= 1U << entries[e]->stage;
            binding->is_sampled |= entries[e]->uses[i] == DIO_WGSL_SAMPLED;
        }
        DIO_TRY(describe_binding(device, binding));
        if (binding->desc.stages) add_to_group(wiring, binding);
    }
    DIO_TRY(check_stage_limits(wiring));
    return allocate_uniforms(wiring);
}

void dio_wiring_free(gpu_wiring *wiring) {
    dio_program_release(wiring->program);
    dio_free(wiring->bindings);
    dio_free(wiring->used);
    dio_free(wiring->bytes);
}

// ---- Across a reload ----

static void copy_what_fits(const dio_wgsl_type *from_type, const char *from, const dio_wgsl_type *type, char *to) {
    if (from_type->shape != type->shape) return;
    if (type->shape == DIO_WGSL_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            for (uint32_t old = 0; old < from_type->count; old++) {
                const dio_wgsl_member *source = &from_type->members[old], *member = &type->members[i];
                if (strcmp(source->name, member->name) != 0) continue;
                copy_what_fits(source->type, from + source->offset, member->type, to + member->offset);
            }
        }
    } else if (type->shape == DIO_WGSL_ARRAY) {
        for (size_t i = 0; i < DIO_MIN(type->count, from_type->count); i++) {
            copy_what_fits(from_type->element, from + i * from_type->stride, type->element, to + i * type->stride);
        }
    } else if (from_type->scalar == type->scalar && from_type->size == type->size) {
        memcpy(to, from, type->size);
    }
}

static const gpu_binding *find_namesake(const gpu_wiring *wiring, const dio_wgsl_binding *declared) {
    for (uint32_t i = 0; i < wiring->program->reflection.binding_count; i++) {
        const dio_wgsl_binding *other = wiring->bindings[i].declared;
        if (other->kind == declared->kind && strcmp(other->name, declared->name) == 0) return &wiring->bindings[i];
    }
    return NULL;
}

void dio_wiring_inherit(gpu_wiring *wiring, const gpu_wiring *old) {
    for (uint32_t i = 0; i < wiring->program->reflection.binding_count; i++) {
        gpu_binding *binding = &wiring->bindings[i];
        const gpu_binding *source = find_namesake(old, binding->declared);
        if (source) binding->resource = source->resource;
        if (!binding->bytes || binding->resource) continue;
        bool is_newly_needed = binding->desc.stages && !(source && source->desc.stages);
        if (is_newly_needed || (source && source->members_set)) binding->members_set = UINT64_MAX;
        if (source && source->bytes) {
            copy_what_fits(source->declared->type, source->bytes, binding->declared->type, binding->bytes);
        }
    }
}

// ---- Before a draw ----

static dio_status check_is_set(const gpu_program *program, const gpu_binding *binding) {
    const dio_wgsl_binding *declared = binding->declared;
    if (binding->bytes && dio_wgsl_is_scoped(&program->reflection, declared)) return DIO_OK; // it starts as zero
    if (!binding->members_set) {
        return dio_fail(DIO_R1_BINDING_NEVER_SET, declared->name, "'%s' at @group(%u) @binding(%u) was never set",
                        declared->name, declared->group, declared->binding);
    }
    uint32_t first_unset = ~binding->members_set ? dio_lowest_bit(~binding->members_set) : UINT32_MAX;
    if (declared->type->shape != DIO_WGSL_STRUCT || first_unset >= declared->type->count) return DIO_OK;
    const char *member = declared->type->members[first_unset].name;
    return dio_fail(DIO_R1_BINDING_NEVER_SET, DIO_PATH("%s.%s", declared->name, member),
                    "the member '%s' of '%s' at @group(%u) @binding(%u) was never set", member, declared->name,
                    declared->group, declared->binding);
}

static dio_status find_resources(gpu_wiring *wiring, bool must_be_set) {
    if (wiring->epoch != wiring->device->epoch) {
        for (uint32_t i = 0; i < wiring->used_count; i++) wiring->used[i]->found.object = NULL;
        for (uint32_t i = 0; i < wiring->group_count; i++) wiring->groups[i].object = NULL;
        wiring->epoch = wiring->device->epoch;
    }
    for (uint32_t i = 0; i < wiring->used_count; i++) {
        gpu_binding *binding = wiring->used[i];
        if (!binding->resource) {
            if (must_be_set) DIO_TRY(check_is_set(wiring->program, binding));
        } else if (!binding->found.object) {
            gpu_found found = {0};
            DIO_TRY(dio_find_resource(wiring->device, binding, binding->resource, &found));
            binding->found = found;
        }
    }
    return DIO_OK;
}

static void set_unfiltered(gpu_wiring *wiring, gpu_binding *binding, bool unfiltered) {
    if (binding->desc.unfiltered == unfiltered) return;
    binding->desc.unfiltered = unfiltered;
    wiring->groups[binding->declared->group].layout = NULL;
}

// WebGPU wants to know in the layout which textures cannot be filtered, and that their samplers do not try. Samplers
// are declared so only then, which keeps a change from a linear sampler to a nearest one from costing a pipeline.
static dio_status choose_filtering(gpu_wiring *wiring) {
    const gpu_binding *needs_nearest = NULL;
    bool wants_nearest = false, may_be_nearest = false;
    for (uint32_t i = 0; i < wiring->used_count; i++) {
        gpu_binding *binding = wiring->used[i];
        wants_nearest |= binding->desc.kind == DIO_WGSL_DEPTH_TEXTURE;
        if (binding->desc.kind != DIO_WGSL_TEXTURE || binding->desc.sample_type != DIO_WGSL_F32) continue;
        bool cannot_filter = binding->resource && !binding->found.filters;
        if (binding->is_sampled && cannot_filter) needs_nearest = binding;
        set_unfiltered(wiring, binding, !binding->is_sampled || cannot_filter);
    }
    for (uint32_t i = 0; i < wiring->used_count; i++) {
        gpu_binding *binding = wiring->used[i];
        if (binding->desc.kind != DIO_WGSL_SAMPLER) continue;
        bool is_nearest = binding->resource ? !binding->found.filters : needs_nearest != NULL;
        may_be_nearest |= is_nearest;
        set_unfiltered(wiring, binding, is_nearest && (needs_nearest || wants_nearest));
    }
    if (!needs_nearest || may_be_nearest) return DIO_OK;
    return dio_fail_with_fix(DIO_SET_VALUE_INVALID, needs_nearest->declared->name,
                             "Bind a sampler whose three filters are DIO_FILTER_NEAREST, or use textureLoad.",
                             "this device cannot filter %s",
                             dio_format_name(needs_nearest->found.texture->desc.format));
}

dio_status dio_wiring_resolve(gpu_wiring *wiring, bool must_be_set) {
    wiring->is_ready = false;
    wiring->checked_pass = 0;
    DIO_TRY(find_resources(wiring, must_be_set));
    DIO_TRY(choose_filtering(wiring));
    uint64_t serials[GPU_MAX_GROUPS] = {0};
    for (uint32_t i = 0; i < wiring->group_count; i++) {
        gpu_group *group = &wiring->groups[i];
        if (!group->layout) DIO_TRY(dio_find_group_layout(wiring->device, group));
        serials[i] = group->layout->serial;
    }
    wiring->layouts_key = dio_hash(0, serials, sizeof serials);
    wiring->is_ready = must_be_set;
    return DIO_OK;
}
