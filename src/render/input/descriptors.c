#include "render/input/descriptors.h"

#include "base/error.h"
#include "base/options.h"
#include "base/vector.h"
#include "render/core/matrices.h"

#include <string.h>

enum {
    MAX_SAMPLES = 4096,
    MAX_SURFACES = 1 << 24,
    MAX_LIGHTS = 1 << 16,
    MAX_LINES = 1 << 22,
    MAX_POSE_ITEMS = 1 << 16,
    MAX_BOUNCES = 256,
    MAX_SHADOW_SAMPLES = 32,
    MAX_TRACED_SAMPLES = 1 << 20,
};

// Makes the calling function return the field and its fault.
#define EXPECT(condition, field, problem) \
    if (!(condition)) return (fault) {    \
            field, problem                \
        }

typedef struct fault {
    const char *field, *problem; // NULL if all is well
} fault;

static const char not_finite[] = "is not finite";
static const char not_nonnegative[] = "must be finite and not negative";
static const char not_enumerator[] = "is no value of its enum";

static bool are_nonnegative(const float *numbers, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) all &= numbers[i] >= 0 && numbers[i] < INFINITY;
    return all;
}

static bool color_is_valid(dio_rgb color) {
    return are_nonnegative((const float[]){color.r, color.g, color.b}, 3);
}

static bool point_is_finite(dio_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// Within float's range, so that the difference of two is too.
static bool origin_is_valid(dio_dvec3 origin) {
    return fabs(origin.x) < 1e37 && fabs(origin.y) < 1e37 && fabs(origin.z) < 1e37;
}

static fault fault_in_settings(const dio_scene *s) {
    dio_rgba back = s->background;
    EXPECT((unsigned)s->backdrop <= DIO_BACKDROP_TARGET, "backdrop", not_enumerator);
    EXPECT(color_is_valid((dio_rgb){back.r, back.g, back.b}), "background", not_nonnegative);
    EXPECT(back.a >= 0 && back.a <= 1, "background.a", "must be from 0 to 1");
    EXPECT(are_nonnegative(&s->exposure, 1), "exposure", not_nonnegative);
    EXPECT(are_nonnegative(&s->exposure_adaptation, 1), "exposure_adaptation", not_nonnegative);
    EXPECT(s->tone_map >= DIO_TONE_MAP_AUTO && s->tone_map <= DIO_TONE_MAP_AGX, "tone_map", not_enumerator);
    EXPECT(s->encoding >= DIO_ENCODING_AUTO && s->encoding <= DIO_ENCODING_GAMMA_2_2, "encoding", not_enumerator);
    EXPECT((unsigned)s->view <= DIO_VIEW_DEBUG_DEPTH, "view", not_enumerator);
    EXPECT(isfinite(s->time), "time", not_finite);
    EXPECT((unsigned)s->transparency <= DIO_TRANSPARENCY_PIXEL, "transparency", not_enumerator);
    EXPECT(s->samples >= 1 && s->samples <= MAX_SAMPLES, "samples", "must be from 1 to 4096");
    return (fault){0};
}

static fault fault_in_fog(const dio_scene *s) {
    dio_rgb albedo = s->fog_albedo;
    EXPECT(color_is_valid(s->fog_color), "fog_color", not_nonnegative);
    EXPECT(are_nonnegative(&s->fog_density, 1), "fog_density", not_nonnegative);
    EXPECT(are_nonnegative(&s->fog_height, 1), "fog_height", not_nonnegative);
    EXPECT(isfinite(s->fog_base), "fog_base", not_finite);
    EXPECT(color_is_valid(albedo) && albedo.r <= 1 && albedo.g <= 1 && albedo.b <= 1, "fog_albedo",
           "must be from 0 to 1");
    EXPECT(fabsf(s->fog_anisotropy) <= 0.95F, "fog_anisotropy", "must be from -0.95 to 0.95");
    EXPECT(s->fog_distance >= 1e-9F && s->fog_distance <= 1e12F, "fog_distance", "must be from 1e-9 to 1e12");
    return (fault){0};
}

static fault fault_in_effects(const dio_scene *s) {
    uint32_t directions = s->occlusion_directions;
    EXPECT((unsigned)s->method <= DIO_METHOD_TRACE, "method", not_enumerator);
    EXPECT(s->shadow_size >= 64 && s->shadow_size <= 16384, "shadow_size", "must be from 64 to 16384");
    EXPECT(are_nonnegative(&s->shadow_distance, 1), "shadow_distance", not_nonnegative);
    EXPECT(s->shadow_softness >= 0 && s->shadow_softness <= 8, "shadow_softness", "must be from 0 to 8");
    EXPECT(!directions || (directions >= 16 && directions <= 1024), "occlusion_directions",
           "must be 0, or from 16 to 1024");
    EXPECT(are_nonnegative(&s->occlusion_radius, 1), "occlusion_radius", not_nonnegative);
    EXPECT((unsigned)s->indirect_light <= DIO_INDIRECT_RAYS, "indirect_light", not_enumerator);
    EXPECT(s->bloom >= 0 && s->bloom <= 1, "bloom", "must be from 0 to 1");
    EXPECT(s->vignette >= 0 && s->vignette <= 1, "vignette", "must be from 0 to 1");
    EXPECT(s->motion_blur >= 0 && s->motion_blur <= 1, "motion_blur", "must be from 0 to 1");
    EXPECT(s->resolution_scale >= 0.25F && s->resolution_scale <= 1, "resolution_scale", "must be from 0.25 to 1");
    EXPECT(are_nonnegative(&s->lod_error, 1), "lod_error", not_nonnegative);
    EXPECT(are_nonnegative(&s->min_adapted_exposure, 1), "min_adapted_exposure", not_nonnegative);
    EXPECT(s->max_adapted_exposure > 0 && s->max_adapted_exposure >= s->min_adapted_exposure, "max_adapted_exposure",
           "must be above 0, and no less than min_adapted_exposure");
    EXPECT(are_nonnegative(&s->lens_radius, 1), "lens_radius", not_nonnegative);
    EXPECT(s->focus_distance > 0 && isfinite(s->focus_distance), "focus_distance", "must be finite and above 0");
    EXPECT(s->transparency_layers >= 1 && s->transparency_layers <= 8, "transparency_layers", "must be from 1 to 8");
    return (fault){0};
}

static fault fault_in_camera(const dio_camera *camera) {
    EXPECT(origin_is_valid(camera->origin), "origin", not_finite);
    EXPECT(dio_is_finite_affine(&camera->view), "view", "is not a finite affine matrix");
    EXPECT(dio_all_finite(camera->projection.m, 16), "projection", not_finite);
    EXPECT((unsigned)camera->depth_range <= DIO_DEPTH_REVERSED, "depth_range", not_enumerator);
    return (fault){0};
}

static fault fault_in_environment(const dio_environment *environment) {
    EXPECT(are_nonnegative(&environment->intensity, 1), "intensity", not_nonnegative);
    EXPECT(environment->texture_scale > 0 && isfinite(environment->intensity * environment->texture_scale),
           "texture_scale", "must be above 0, and finite when multiplied by the intensity");
    EXPECT(isfinite(environment->rotation), "rotation", not_finite);
    EXPECT(point_is_finite(environment->up), "up", not_finite);
    EXPECT(dio_length3(environment->up) > 0, "up", "has no length");
    EXPECT(environment->sun_radius >= 0 && environment->sun_radius <= 1, "sun_radius", "must be from 0 to 1");
    if (environment->sun_radius == 0) return (fault){0};
    EXPECT(point_is_finite(environment->sun_direction), "sun_direction", not_finite);
    EXPECT(dio_length3(environment->sun_direction) > 0, "sun_direction", "has no length");
    EXPECT(are_nonnegative(&environment->sun_illuminance.r, 3), "sun_illuminance", not_nonnegative);
    if (environment->textures_lack_sun) return (fault){0};
    EXPECT(environment->diffuse_without_sun.id && environment->specular_without_sun.id, "sun_radius",
           "is above 0, which needs diffuse_without_sun and specular_without_sun");
    return (fault){0};
}

static fault fault_in_surface(const dio_surface *s) {
    dio_vec4 values = s->hook_values;
    EXPECT(!s->instances.id || !s->transform_count, "transforms", "cannot be given beside a collection");
    EXPECT(s->transforms || !s->transform_count, "transforms", "is NULL, but transform_count is not 0");
    EXPECT(s->transform_count <= DIO_MAX_INSTANCES, "transform_count", "is above DIO_MAX_INSTANCES");
    EXPECT(origin_is_valid(s->origin), "origin", not_finite);
    EXPECT(s->lod_error >= 0 && isfinite(s->lod_error), "lod_error", "must be finite and not negative");
    EXPECT(s->joints || !s->joint_count, "joints", "is NULL, but joint_count is not 0");
    EXPECT(s->joint_count <= MAX_POSE_ITEMS, "joint_count", "is above 65536");
    EXPECT(s->morph_weights || !s->morph_weight_count, "morph_weights", "is NULL, but morph_weight_count is not 0");
    EXPECT(s->morph_weight_count <= MAX_POSE_ITEMS, "morph_weight_count", "is above 65536");
    EXPECT(point_is_finite((dio_vec3){values.x, values.y, values.z}) && isfinite(values.w), "hook_values", not_finite);
    return (fault){0};
}

static fault fault_in_light(const dio_light *light) {
    bool is_aimed = light->type == DIO_LIGHT_DIRECTIONAL || light->type == DIO_LIGHT_SPOT;
    EXPECT((unsigned)light->type <= DIO_LIGHT_AMBIENT, "type", not_enumerator);
    EXPECT(origin_is_valid(light->origin), "origin", not_finite);
    EXPECT(color_is_valid(light->color), "color", not_nonnegative);
    EXPECT(are_nonnegative(&light->intensity, 1), "intensity", not_nonnegative);
    EXPECT(point_is_finite(light->position), "position", not_finite);
    EXPECT(point_is_finite(light->direction), "direction", not_finite);
    EXPECT(!is_aimed || dio_length3(light->direction) > 0, "direction", "has no length");
    EXPECT(are_nonnegative(&light->range, 1), "range", not_nonnegative);
    if (light->type != DIO_LIGHT_SPOT) return (fault){0};
    EXPECT(light->outer_cone >= 0 && light->outer_cone <= (float)DIO_PI, "outer_cone", "must be from 0 to pi");
    EXPECT(light->inner_cone >= 0 && light->inner_cone <= light->outer_cone, "inner_cone",
           "must be from 0 to outer_cone");
    return (fault){0};
}

static fault fault_in_pass(const dio_user_pass *pass) {
    EXPECT(pass->encode, "encode", "is NULL");
    EXPECT((unsigned)pass->point <= DIO_PASS_BEFORE_TONE_MAP, "point", not_enumerator);
    EXPECT(pass->needs < 2 * DIO_NEEDS_VELOCITY, "needs", "has a flag that is none of dio_pass_needs");
    return (fault){0};
}

static dio_status report(fault found, const char *owner) {
    return found.field ? dio_fail(DIO_RENDER_VALUE, DIO_PATH("%s.%s", owner, found.field), "%s", found.problem)
                       : DIO_OK;
}

static dio_status check_count(const void *items, size_t count, size_t limit, const char *name) {
    if (count && !items) return dio_fail(DIO_ARGUMENT, name, "is NULL, but its count is %zu", count);
    return count > limit ? dio_fail(DIO_LIMIT, name, "has %zu items; the limit is %zu", count, limit) : DIO_OK;
}

dio_status dio_check_array(const void *items, size_t count, size_t limit, size_t *stride, const char *name,
                           const char *stride_name) {
    DIO_TRY(check_count(items, count, limit, name));
    if (count == 0) return DIO_OK;
    size_t item_size = *(const size_t *)items;
    if (*stride == 0) *stride = item_size;
    // A size that is wrong in itself is reported when the first item is read.
    if (*stride == item_size || (*stride > item_size && *stride % sizeof(size_t) == 0)) return DIO_OK;
    return dio_fail(DIO_ARGUMENT, stride_name, "is %zu, but must be a multiple of %zu and at least an item's %zu bytes",
                    *stride, sizeof(size_t), item_size);
}

static dio_status check_arrays(dio_scene *s) {
    DIO_TRY(dio_check_array(s->surfaces, s->surface_count, MAX_SURFACES, &s->surface_stride, "scene.surfaces",
                            "scene.surface_stride"));
    DIO_TRY(
        dio_check_array(s->lights, s->light_count, MAX_LIGHTS, &s->light_stride, "scene.lights", "scene.light_stride"));
    DIO_TRY(dio_check_array(s->passes, s->pass_count, DIO_MAX_USER_PASSES, &s->pass_stride, "scene.passes",
                            "scene.pass_stride"));
    return check_count(s->lines, s->line_count, MAX_LINES, "scene.lines");
}

static dio_status read_environment(const dio_environment *given, dio_environment *out) {
    *out = dio_environment_defaults();
    DIO_TRY(dio_read_options(out, given, "scene.environment"));
    DIO_TRY(report(fault_in_environment(out), "scene.environment"));
    if (!dio_environment_is_complete(out)) *out = dio_environment_defaults();
    return DIO_OK;
}

static dio_status read_trace_options(const dio_trace_options *given, dio_trace_options *out) {
    static const float huge = 1e30F;
    *out = dio_trace_defaults();
    DIO_TRY(dio_read_options(out, given, "scene.trace"));
    const struct {
        const char *name;
        double value, least, most;
    } fields[] = {
        {"max_bounces", out->max_bounces, 0, MAX_BOUNCES},
        {"max_samples", out->max_samples, 0, MAX_TRACED_SAMPLES},
        {"shadow_samples", out->shadow_samples, 0, MAX_SHADOW_SAMPLES},
        {"indirect_limit", out->indirect_limit, 0, huge},
        {"lens_radius", out->lens_radius, 0, huge},
        {"focus_distance", out->focus_distance, 1 / huge, huge},
        {"frame_seconds", out->frame_seconds, 0, huge},
        {"min_resolution_scale", out->min_resolution_scale, 0.01F, 1},
    };
    for (size_t i = 0; i < DIO_COUNT_OF(fields); i++) {
        if (fields[i].value >= fields[i].least && fields[i].value <= fields[i].most) continue;
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("scene.trace.%s", fields[i].name), "is %.7g, not from %.7g to %.7g",
                        fields[i].value, fields[i].least, fields[i].most);
    }
    if (out->max_samples == 0) out->max_samples = MAX_TRACED_SAMPLES;
    if (out->shadow_samples == 0) out->shadow_samples = MAX_SHADOW_SAMPLES;
    if (out->indirect_limit == 0) out->indirect_limit = huge;
    return DIO_OK;
}

static dio_status check_color_lut(dio_texture table) {
    dio_texture_info info = dio_texture_info_defaults();
    if (!table.id) return DIO_OK;
    DIO_TRY(dio_texture_get_info(table, &info));
    bool decodes = strstr(dio_format_name(info.format), "srgb");
    if (info.height > 1 && info.width == info.height * info.height && !decodes) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, "scene.color_lut",
                    "is %u x %u %s, but must be N * N x N, in a format that is not sRGB", info.width, info.height,
                    dio_format_name(info.format));
}

static dio_status read_pass(const dio_scene *scene, size_t index, dio_user_pass *out) {
    dio_path_text path = dio_format_path("scene.passes[%zu]", index);
    *out = dio_user_pass_defaults();
    DIO_TRY(dio_read_options(out, (const char *)scene->passes + index * scene->pass_stride, path.text));
    return report(fault_in_pass(out), path.text);
}

dio_status dio_read_scene(const dio_scene *given, dio_checked_scene *out) {
    if (!given) return dio_fail(DIO_ARGUMENT, "scene", "is NULL");
    dio_scene *scene = &out->scene;
    *scene = dio_scene_defaults();
    DIO_TRY(dio_read_options(scene, given, "scene"));
    DIO_TRY(report(fault_in_settings(scene), "scene"));
    DIO_TRY(report(fault_in_fog(scene), "scene"));
    DIO_TRY(report(fault_in_effects(scene), "scene"));
    DIO_TRY(check_arrays(scene));
    for (size_t i = 0; i < scene->pass_count; i++) DIO_TRY(read_pass(scene, i, &out->passes[i]));
    DIO_TRY(read_trace_options(scene->method == DIO_METHOD_TRACE ? scene->trace : NULL, &out->trace));
    if (scene->method == DIO_METHOD_TRACE && out->trace.lens_radius == 0 && scene->lens_radius > 0)
        out->trace.lens_radius = scene->lens_radius, out->trace.focus_distance = scene->focus_distance;
    DIO_TRY(check_color_lut(scene->color_lut));
    return read_environment(scene->environment, &out->environment);
}

dio_status dio_read_camera(const dio_camera *given, const char *path, dio_camera *out) {
    if (!given) return dio_fail(DIO_RENDER_VALUE, path, "is NULL");
    *out = dio_camera_defaults();
    DIO_TRY(dio_read_options(out, given, path));
    return report(fault_in_camera(out), path);
}

// Defaults and a path cost more than reading an item, so they are left to callers of another version.
dio_status dio_read_surface(const dio_scene *scene, size_t index, dio_surface *out) {
    const dio_surface *given = dio_given_surface(scene, index);
    *out = given->struct_size == sizeof *out ? *given : dio_surface_defaults();
    if (given->struct_size != sizeof *out) DIO_TRY(dio_read_options(out, given, DIO_PATH("surfaces[%zu]", index)));
    fault found = fault_in_surface(out);
    return found.field ? report(found, DIO_PATH("surfaces[%zu]", index)) : DIO_OK;
}

dio_status dio_read_light(const dio_scene *scene, size_t index, dio_light *out) {
    const dio_light *given = (const dio_light *)((const char *)scene->lights + index * scene->light_stride);
    *out = given->struct_size == sizeof *out ? *given : dio_light_defaults();
    if (given->struct_size != sizeof *out) DIO_TRY(dio_read_options(out, given, DIO_PATH("lights[%zu]", index)));
    fault found = fault_in_light(out);
    return found.field ? report(found, DIO_PATH("lights[%zu]", index)) : DIO_OK;
}
