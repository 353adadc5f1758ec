// Image-based lighting: an environment's textures, and the generator that filters them from a panorama. Layer: render.
//
// A panorama is equirectangular. Direction d lies at u = 1/2 + atan2(d.z, d.x) / 2 pi and v = acos(d.y) / pi, with
// v = 0 at the top row: the middle of the picture is +X.
#ifndef DIORAMA_ENVIRONMENT_H
#define DIORAMA_ENVIRONMENT_H

#include <diorama/image.h>
#include <diorama/texture.h>

// The light that arrives from far away. It is complete when it has the first three textures, which may be the caller's
// own. All hold linear values in a format that can be filtered; renderers borrow them.
typedef struct dio_environment {
    size_t struct_size;
    dio_texture diffuse;  // a cube of irradiance divided by pi: the radiance of a white matte surface facing that way
    dio_texture specular; // a cube filtered with GGX; roughness runs evenly from 0 at the first mip to 1 at the last
    // The split-sum table: the scale (R) and bias (G) of the reflectance at normal incidence. The cosine of the view
    // angle runs along u, and roughness along v, from 0 at the top row.
    dio_texture brdf;
    dio_texture sheen;      // optional: a cube filtered for sheen, with mips as in `specular`
    dio_texture background; // optional: the unblurred panorama; without it a backdrop shows `specular`
    // optional: a small copy of the panorama, such as a menu would show. Renderers do not read it.
    dio_image preview;
    float intensity; // 1; multiplies all of its light
    float rotation;  // 0; turns it about +Y, counter-clockwise when seen from above
    dio_vec3 up;     // +Y. After that rotation, it is tilted the shortest way until its zenith points along this.
    // 1. The light is the cubes' and the background's values times this. It is another number only for a sky (sky.h),
    // and for an image whose light is beyond the range of half floats.
    float texture_scale;

    // The panorama's sun, if `sun_radius` is above 0. A view with shadows is then lit by these three cubes, which lack
    // it, and by a directional light in its place. They have the sizes and mips of the cubes above.
    dio_texture diffuse_without_sun, specular_without_sun, sheen_without_sun;
    dio_vec3 sun_direction;  // towards it, before `rotation` and `up` are applied
    dio_rgb sun_illuminance; // in lux, on a surface that faces it. `intensity` multiplies it; `texture_scale` does not.
    float sun_radius;        // 0, no sun; otherwise half of its width in radians, up to 1
    // false. True: no texture holds the sun, and the three cubes above are not read. It is then a directional light for
    // every method, with or without shadows, and a backdrop shows it as a disc.
    bool textures_lack_sun;
    bool reserved[3];
} dio_environment;
DIO_DEFAULTS(dio_environment, dio_environment);

// Whether it has `diffuse`, `specular` and `brdf`. False for NULL.
DIO_API bool dio_environment_is_complete(const dio_environment *environment);

// Destroys every texture and image that it names, and nulls those fields. NULL is allowed.
DIO_API void dio_environment_destroy(dio_environment *environment);

// ---- Generating ----

// Keeps its pipelines between calls. It counts as one of its device's resources for the rule on threads.
DIO_HANDLE_TYPE(dio_environment_generator);

// Each comment starts with the default. Sizes are in texels along one side.
typedef struct dio_environment_options {
    size_t struct_size;
    uint32_t size; // 64, up to 2,048. Its mips end at 4 x 4. A quarter of the panorama's width loses nothing.
    uint32_t irradiance_size; // 16, up to 256
    uint32_t sheen_size;      // 16, up to 256; 0 makes no sheen cube
    uint32_t brdf_size;       // 128, up to 512
    uint32_t sample_count; // 64, from 1 to 1,024: of a texture, for each texel of the second mip; more for later ones
    float intensity;       // 1; copied to the result
    float rotation;        // 0; copied to the result
    bool srgb;             // false: true decodes a source texture's values. An 8-bit image is always decoded.
    bool background;       // true: keep a source image as the result's `background`
    // false: the cubes are rgba16float, or rgba8unorm on a device that cannot draw to that. True: always rgba8unorm,
    // which holds no light above 1.
    bool eight_bit;
    bool reserved;
} dio_environment_options;
DIO_DEFAULTS(dio_environment_options, dio_environment_options);

// It compiles nothing until it first filters a texture. It ends with its device at the latest.
DIO_API dio_status dio_environment_generator_create(dio_gpu gpu, dio_environment_generator *out);

// Environments that it made live on.
DIO_API void dio_environment_generator_destroy(dio_environment_generator generator);

// These fill *out, which starts from dio_environment_defaults(), with new textures for dio_environment_destroy. Neither
// waits for the GPU. Negative values and NaN count as black.

// Filters the first mip of a 2D panorama or of a cube on the GPU, in a frame of its own that it submits. Leaves the
// optional `background` and `preview` null, and looks for no sun.
DIO_API dio_status dio_environment_from_texture(dio_environment_generator generator, dio_texture panorama,
                                                const dio_environment_options *options, dio_environment *out);

// Filters on the CPU, which is exact and needs no shader: prefer it. A sun of any brightness gives all of its light.
// It also finds the sun: the brightest source up to 10 degrees wide, if that gives a twentieth of all the light.
DIO_API dio_status dio_environment_from_image(dio_environment_generator generator, dio_image panorama,
                                              const dio_environment_options *options, dio_environment *out);

// A photographer's studio as a panorama `width` pixels wide (8 to 8,192; 512 is plenty): neutral soft boxes in a grey
// room, arranged for a camera on the +Z side. A white matte object comes out near white at exposure 1.
DIO_API dio_status dio_studio_image_create(uint32_t width, dio_image *out);

#endif
