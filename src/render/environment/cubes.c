#include "render/environment/cubes.h"

#include "base/error.h"

#include <math.h>

// Fewer texels cannot hold even the cosine's lobe.
enum { SMALLEST_MIP = 4 };

double dio_lobe_weight(dio_lobe lobe, double cosine) {
    if (cosine <= 0) return 0;
    // By reciprocity, what sheen sends to all views together goes with its albedo, whose fall this power follows.
    if (lobe.is_sheen) return cosine * pow(fmax(1 - cosine, 0), 0.9 / fmax(lobe.roughness, 0.15));
    // Karis, "Real Shading in Unreal Engine 4", 2013: the distribution at the half angle, times the cosine.
    double alpha = lobe.roughness * lobe.roughness;
    double denominator = 1 + (1 + cosine) / 2 * (alpha * alpha - 1);
    return cosine / (denominator * denominator);
}

dio_format dio_cube_format(dio_gpu gpu, const dio_environment_options *options) {
    bool halves = !options->eight_bit && dio_format_can(gpu, DIO_FORMAT_RGBA16_FLOAT, DIO_CAN_RENDER | DIO_CAN_FILTER);
    return halves ? DIO_FORMAT_RGBA16_FLOAT : DIO_FORMAT_RGBA8_UNORM;
}

// A cube too small to stop at the smallest mip still needs a rough one.
static uint32_t mip_count(uint32_t size) {
    uint32_t mips = DIO_MIN(size, 2u);
    while (size >> mips >= SMALLEST_MIP) mips++;
    return mips;
}

dio_status dio_make_cubes(dio_gpu gpu, const dio_environment_options *options, dio_format format, dio_fill_mip_fn fill,
                          void *context, dio_environment *out) {
    const struct {
        const char *label;
        dio_texture *cube, *cube_without_sun;
        uint32_t size, mips;
        dio_lobe first_lobe;
    } cubes[] = {
        {"specular environment",
         &out->specular,
         &out->specular_without_sun,
         options->size,
         mip_count(options->size),
         {0, false}},
        {"diffuse environment", &out->diffuse, &out->diffuse_without_sun, options->irradiance_size, 1, {1, false}},
        {"sheen environment",
         &out->sheen,
         &out->sheen_without_sun,
         options->sheen_size,
         mip_count(options->sheen_size),
         {0, true}},
    };
    dio_texture_options texture = dio_texture_defaults();
    texture.format = format;
    texture.kind = DIO_TEXTURE_CUBE;
    for (size_t i = 0; i < DIO_COUNT_OF(cubes) && cubes[i].size; i++) {
        texture.label = cubes[i].label;
        texture.mips = cubes[i].mips;
        DIO_TRY(dio_texture_create(gpu, cubes[i].size, cubes[i].size, &texture, cubes[i].cube));
        if (out->sun_radius > 0) {
            DIO_TRY(dio_texture_create(gpu, cubes[i].size, cubes[i].size, &texture, cubes[i].cube_without_sun));
        }
        for (uint32_t level = 0; level < texture.mips; level++) {
            dio_cube_mip mip = {*cubes[i].cube, *cubes[i].cube_without_sun, level, cubes[i].size >> level,
                                cubes[i].first_lobe};
            if (level > 0) mip.lobe.roughness = (double)level / (texture.mips - 1);
            DIO_TRY(fill(&mip, context));
        }
    }
    return DIO_OK;
}
