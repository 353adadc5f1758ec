// Which cubes an environment has, and the lobe that each of their mips is filtered with.
#pragma once

#include <diorama/environment.h>

// A lobe seen head on. GGX of roughness 0 is a mirror, and of roughness 1 the cosine.
typedef struct dio_lobe {
    double roughness;
    bool is_sheen;
} dio_lobe;

// The weight, at no particular scale, of light at this cosine from the lobe's axis. Not for a mirror.
double dio_lobe_weight(dio_lobe lobe, double cosine);

typedef struct dio_cube_mip {
    dio_texture cube;
    dio_texture cube_without_sun; // null unless the environment has a sun
    uint32_t mip, size;
    dio_lobe lobe;
} dio_cube_mip;

typedef dio_status (*dio_fill_mip_fn)(const dio_cube_mip *mip, void *context);

dio_format dio_cube_format(dio_gpu gpu, const dio_environment_options *options);

// Creates out's cubes, twice if it has a sun, and has `fill` fill each mip. The options are valid. What was made is in
// *out even on failure.
dio_status dio_make_cubes(dio_gpu gpu, const dio_environment_options *options, dio_format format, dio_fill_mip_fn fill,
                          void *context, dio_environment *out);
