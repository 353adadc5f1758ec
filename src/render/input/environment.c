#include "render/input/environment.h"

#include "base/error.h"
#include "base/vector.h"
#include "render/environment/brdf_table.h"

#include <diorama/renderer.h>

enum { BRDF_TABLE_SIZE = 64 };

static void release_texture(void *texture) {
    dio_texture_destroy(*(dio_texture *)texture);
}

// Lights need the table too. It is made only once a scene has had no environment.
static dio_status own_brdf_table(const dio_pass_context *context, dio_texture *out) {
    static const dio_state_kind kind = {sizeof(dio_texture), release_texture, false};
    dio_texture *table = dio_state_of(context->states, &kind);
    if (!table) return DIO_OUT_OF_MEMORY;
    if (!table->id) DIO_TRY(dio_brdf_table_create(context->call.gpu, BRDF_TABLE_SIZE, table));
    *out = *table;
    return DIO_OK;
}

static dio_status count_levels(dio_texture texture, dio_texture_kind kind, dio_gpu gpu, const char *field, float *out) {
    *out = 0;
    if (!texture.id) return DIO_OK;
    dio_texture_info info = dio_texture_info_defaults();
    if (dio_texture_version(texture)) DIO_TRY(dio_texture_get_info(texture, &info));
    if (info.gpu.id != gpu.id || info.kind != kind || !dio_format_can(gpu, info.format, DIO_CAN_FILTER)) {
        return dio_fail(DIO_RENDER_VALUE, DIO_PATH("scene.environment.%s", field),
                        "must be a live %s texture of this device, in a format that can be filtered",
                        kind == DIO_TEXTURE_CUBE ? "cube" : "2D");
    }
    *out = (float)info.mips;
    return DIO_OK;
}

// The shortest rotation from `up` to +Y. From straight down, it is half a turn about X.
static dio_quat tilt_of(dio_vec3 up) {
    up = dio_normalize3(up);
    dio_vec3 axis = {-up.z, 0, up.x};
    float w = 1 + up.y, length = sqrtf(dio_dot3(axis, axis) + w * w);
    return length < 1e-3F ? (dio_quat){1, 0, 0, 0} : (dio_quat){axis.x / length, 0, axis.z / length, w / length};
}

static dio_sun sun_of(const dio_environment *environment, const dio_sky_uniform *sky) {
    dio_rgb lux = environment->sun_illuminance;
    return (dio_sun){dio_sky_to_world(sky, dio_normalize3(environment->sun_direction)),
                     dio_scale3((dio_vec3){lux.r, lux.g, lux.b}, environment->intensity), environment->sun_radius,
                     environment->textures_lack_sun};
}

dio_status dio_bind_environment(const dio_pass_context *context, const dio_environment *environment,
                                dio_bound_environment *out) {
    dio_texture blank = context->fallbacks->cube;
    dio_sky_uniform sky = {environment->intensity * environment->texture_scale, cosf(environment->rotation),
                           sinf(environment->rotation), 0, tilt_of(environment->up)};
    *out = (dio_bound_environment){
        .diffuse = blank, .specular = blank, .sheen = blank, .whole_specular = blank, .sky = sky};
    if (!environment->specular.id) return own_brdf_table(context, &out->brdf);

    dio_gpu gpu = context->call.gpu;
    float levels = 0;
    DIO_TRY(count_levels(environment->brdf, DIO_TEXTURE_2D, gpu, "brdf", &levels));
    DIO_TRY(count_levels(environment->background, DIO_TEXTURE_2D, gpu, "background", &levels));
    DIO_TRY(count_levels(environment->diffuse, DIO_TEXTURE_CUBE, gpu, "diffuse", &levels));
    DIO_TRY(count_levels(environment->sheen, DIO_TEXTURE_CUBE, gpu, "sheen", &out->sheen_levels));
    DIO_TRY(count_levels(environment->specular, DIO_TEXTURE_CUBE, gpu, "specular", &out->sky.specular_levels));
    out->is_present = true;
    out->brdf = environment->brdf;
    out->diffuse = environment->diffuse;
    out->specular = out->whole_specular = environment->specular;
    out->sheen = environment->sheen.id ? environment->sheen : environment->specular;
    out->panorama = environment->background;
    if (environment->textures_lack_sun && environment->sun_radius > 0) out->sun = sun_of(environment, &out->sky);
    return DIO_OK;
}

dio_status dio_bind_without_sun(const dio_pass_context *context, const dio_environment *environment,
                                const dio_bound_environment *whole, dio_bound_environment *out) {
    *out = *whole;
    if (environment->sun_radius == 0 || environment->textures_lack_sun) return DIO_OK;
    dio_gpu gpu = context->call.gpu;
    float levels = 0;
    dio_texture sheen = environment->sheen.id ? environment->sheen_without_sun : (dio_texture){0};
    out->diffuse = environment->diffuse_without_sun;
    out->specular = environment->specular_without_sun;
    out->sheen = sheen.id ? sheen : out->specular;
    DIO_TRY(count_levels(out->diffuse, DIO_TEXTURE_CUBE, gpu, "diffuse_without_sun", &levels));
    DIO_TRY(count_levels(out->specular, DIO_TEXTURE_CUBE, gpu, "specular_without_sun", &out->sky.specular_levels));
    DIO_TRY(count_levels(sheen, DIO_TEXTURE_CUBE, gpu, "sheen_without_sun", &out->sheen_levels));
    out->sun = sun_of(environment, &out->sky);
    return DIO_OK;
}

dio_vec3 dio_sky_to_world(const dio_sky_uniform *sky, dio_vec3 d) {
    dio_vec3 turned = {sky->cosine * d.x + sky->sine * d.z, d.y, sky->cosine * d.z - sky->sine * d.x};
    dio_vec3 axis = {-sky->tilt.x, -sky->tilt.y, -sky->tilt.z};
    dio_vec3 inner = dio_add3(dio_cross3(axis, turned), dio_scale3(turned, sky->tilt.w));
    return dio_add3(turned, dio_scale3(dio_cross3(axis, inner), 2));
}
