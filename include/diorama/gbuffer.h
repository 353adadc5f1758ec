// A G-buffer: the surfaces that the deferred method lights, as textures that effects can sample. Layer: render.
//
// | Name              | Format       | Holds                                                                      |
// |-------------------|--------------|----------------------------------------------------------------------------|
// | normalRoughness   | rgba16float  | the world-space normal, zero where there is nothing; roughness             |
// | baseMetallic      | rgba8 (sRGB) | base colour; metallic                                                      |
// | emissiveOcclusion | rgba16float  | emitted light, or an unlit surface's colour; the material's occlusion      |
// | velocity          | rg16float    | how far each point has moved since the scene's last render, in uv          |
// | color             | rgba16float  | the lit picture with the forward surfaces, linear and premultiplied        |
// | depth             | depth32float | of all that writes depth, as the camera's depth range has it               |
//
// The roughness is 2 for an unlit surface, and negated for one that receives no shadows. The WGSL module
// "diorama/render/gbuffer" decodes them. With several samples, the textures hold the last. The light in `color` and
// `emissiveOcclusion` is multiplied by the `light_scale` of user_pass.h, which is 1 for an exposure from 1/16 to 16.
#ifndef DIORAMA_GBUFFER_H
#define DIORAMA_GBUFFER_H

#include <diorama/target.h>

DIO_HANDLE_TYPE(dio_gbuffer);

// A further attachment for the application's own passes; the renderer leaves it alone. Its layout is frozen.
typedef struct dio_gbuffer_extra {
    const char *name; // unique, and none of those above
    dio_format format;
    uint32_t reserved;
} dio_gbuffer_extra;

typedef struct dio_gbuffer_options {
    size_t struct_size;
    const dio_gbuffer_extra *extras;
    size_t extra_count;
    // true, at the price of a prepass. It follows the camera, matrices and poses of all surfaces. An instance is known
    // by its index or slot, so one that has just taken another's has a wrong velocity for one render.
    bool velocity;
    bool reserved[7];
} dio_gbuffer_options;
DIO_DEFAULTS(dio_gbuffer_options, dio_gbuffer);

// Fails with DIO_UNSUPPORTED on a device without compute, and DIO_LIMIT for more attachments, or more bytes in them,
// than one pass can write: 32 bytes on WebGPU's default limits, of which the first three take 24 and velocity 4.
DIO_API dio_status dio_gbuffer_create(dio_gpu gpu, uint32_t width, uint32_t height, const dio_gbuffer_options *options,
                                      dio_gbuffer *out);

// Discards the contents, unless the size is the same. Ask again for its textures and its target afterwards.
DIO_API dio_status dio_gbuffer_resize(dio_gbuffer gbuffer, uint32_t width, uint32_t height);

// The texture of that name, which the G-buffer owns. Fails with DIO_ARGUMENT if it has none.
DIO_API dio_status dio_gbuffer_get_texture(dio_gbuffer gbuffer, const char *name, dio_texture *out);

// For the application's own draws: the first three textures, velocity if there is one, the extras, and the depth.
DIO_API dio_status dio_gbuffer_get_target(dio_gbuffer gbuffer, dio_target *out);

// Also destroys its textures and its target. It ends with its device at the latest.
DIO_API void dio_gbuffer_destroy(dio_gbuffer gbuffer);

#endif
