// The public face of environments: checking arguments, and owning what is made.
#include <diorama/environment.h>

#include "base/error.h"
#include "base/handle.h"
#include "base/options.h"
#include "render/core/owned.h"
#include "render/environment/brdf_table.h"
#include "render/environment/cpu_filter.h"
#include "render/environment/gpu_filter.h"
#include "render/environment/texture_scale.h"

#include <math.h>

static void release_generator(void *filter) {
    dio_gpu_filter_release(filter);
}

static const dio_owned_kind generator_kind = {{"environment generator"}, release_generator};

DIO_DEFINE_DEFAULTS(dio_environment, dio_environment, reserved, .intensity = 1, .up = {0, 1, 0}, .texture_scale = 1);
DIO_DEFINE_DEFAULTS(dio_environment_options, dio_environment_options, reserved, .size = 64, .irradiance_size = 16,
                    .sheen_size = 16, .brdf_size = 128, .sample_count = 64, .intensity = 1, .background = true);

bool dio_environment_is_complete(const dio_environment *environment) {
    return environment && DIO_HAS_FIELD(environment, brdf) && environment->diffuse.id && environment->specular.id &&
           environment->brdf.id;
}

void dio_environment_destroy(dio_environment *environment) {
    if (!environment) return;
    dio_environment whole;
    dio_write_sized(&whole, sizeof whole, environment, environment->struct_size);
    dio_image_destroy(whole.preview);
    whole.preview = (dio_image){0};
    dio_texture *textures[] = {&whole.diffuse,
                               &whole.specular,
                               &whole.brdf,
                               &whole.sheen,
                               &whole.background,
                               &whole.diffuse_without_sun,
                               &whole.specular_without_sun,
                               &whole.sheen_without_sun};
    for (size_t i = 0; i < DIO_COUNT_OF(textures); i++) {
        dio_texture_destroy(*textures[i]);
        *textures[i] = (dio_texture){0};
    }
    if (environment->struct_size <= sizeof whole)
        dio_write_sized(environment, environment->struct_size, &whole, sizeof whole);
}

dio_status dio_environment_generator_create(dio_gpu gpu, dio_environment_generator *out) {
    DIO_REQUIRE(out);
    dio_gpu_info info = dio_gpu_info_defaults();
    DIO_TRY(dio_gpu_get_info(gpu, &info));
    dio_gpu_filter *filter = NULL;
    DIO_TRY(dio_owned_create(gpu, &generator_kind, sizeof *filter, (void **)&filter, &out->id));
    filter->gpu = gpu;
    return DIO_OK;
}

void dio_environment_generator_destroy(dio_environment_generator generator) {
    dio_owned_destroy(&generator_kind, generator.id);
}

static dio_status check_count(uint32_t value, uint32_t least, uint32_t most, const char *path) {
    if (value >= least && value <= most) return DIO_OK;
    return dio_fail(DIO_RENDER_VALUE, path, "is %u, and must be from %u to %u", value, least, most);
}

static dio_status read_arguments(const dio_environment_options *given, const dio_environment *out,
                                 dio_environment_options *options) {
    DIO_REQUIRE(out);
    dio_environment sized = dio_environment_defaults();
    DIO_TRY(dio_read_options(&sized, out, "out"));
    DIO_TRY(dio_read_options(options, given, "options"));
    DIO_TRY(check_count(options->size, 1, 2048, "options.size"));
    DIO_TRY(check_count(options->irradiance_size, 1, 256, "options.irradiance_size"));
    DIO_TRY(check_count(options->sheen_size, 0, 256, "options.sheen_size"));
    DIO_TRY(check_count(options->brdf_size, 1, 512, "options.brdf_size"));
    DIO_TRY(check_count(options->sample_count, 1, DIO_MAX_TAPS, "options.sample_count"));
    if (!isfinite(options->intensity) || options->intensity < 0) {
        return dio_fail(DIO_RENDER_VALUE, "options.intensity", "is negative or not finite");
    }
    if (!isfinite(options->rotation)) return dio_fail(DIO_RENDER_VALUE, "options.rotation", "is not finite");
    return DIO_OK;
}

static dio_status make_preview(dio_image panorama, dio_image *out) {
    dio_image_resize_options options = dio_image_resize_defaults();
    options.filter = DIO_IMAGE_FILTER_BOX;
    return dio_image_resize(panorama, 256, 128, &options, out);
}

// From the image if there is one, and otherwise from the texture.
static dio_status generate(dio_environment_generator generator, const dio_image *image, dio_texture texture,
                           const dio_environment_options *given, dio_environment *out) {
    dio_gpu_filter *filter = dio_handle_get(&generator_kind.handle, generator.id, "generator");
    if (!filter) return DIO_HANDLE;
    dio_environment_options options = dio_environment_options_defaults();
    DIO_TRY(read_arguments(given, out, &options));

    dio_environment made = dio_environment_defaults();
    made.intensity = options.intensity;
    made.rotation = options.rotation;
    // A binding may declare only the struct's first fields, and would then lose the scale or the sun.
    bool finds_sun = DIO_HAS_FIELD(out, sun_radius);
    bool may_scale = image && !options.eight_bit && out->struct_size > offsetof(dio_environment, texture_scale);
    if (may_scale) DIO_TRY(dio_choose_texture_scale(*image, &made.texture_scale));
    dio_status status = image ? dio_filter_image(filter->gpu, *image, &options, finds_sun, &made)
                              : dio_filter_texture(filter, texture, &options, &made);
    if (!status) status = dio_brdf_table_create(filter->gpu, options.brdf_size, &made.brdf);
    if (!status && image) status = make_preview(*image, &made.preview);
    if (!status) status = dio_write_result(out, &made, "out");
    if (status) dio_environment_destroy(&made);
    return status;
}

dio_status dio_environment_from_texture(dio_environment_generator generator, dio_texture panorama,
                                        const dio_environment_options *options, dio_environment *out) {
    return generate(generator, NULL, panorama, options, out);
}

dio_status dio_environment_from_image(dio_environment_generator generator, dio_image panorama,
                                      const dio_environment_options *options, dio_environment *out) {
    dio_image flat = {0};
    DIO_TRY(dio_image_flatten(panorama, &flat));
    dio_status status = generate(generator, flat.id ? &flat : &panorama, (dio_texture){0}, options, out);
    dio_image_destroy(flat);
    return status;
}
