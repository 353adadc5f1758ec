// A physically based material: glTF's model with its extensions, as plain data. Layer: render.
#ifndef DIORAMA_MATERIAL_H
#define DIORAMA_MATERIAL_H

#include <diorama/image.h>
#include <diorama/texture.h>

// Each map multiplies the factor of the same name, by the channels given. An 8-bit image in a slot marked sRGB is
// decoded as sRGB; a texture's own format decides.
typedef enum dio_map_slot {
    DIO_MAP_BASE_COLOR,                 // RGBA, sRGB
    DIO_MAP_METALLIC_ROUGHNESS,         // roughness in G, metallic in B
    DIO_MAP_NORMAL,                     // RGB, in tangent space
    DIO_MAP_OCCLUSION,                  // R
    DIO_MAP_EMISSIVE,                   // RGB, sRGB
    DIO_MAP_SPECULAR,                   // A
    DIO_MAP_SPECULAR_COLOR,             // RGB, sRGB
    DIO_MAP_TRANSMISSION,               // R
    DIO_MAP_THICKNESS,                  // G
    DIO_MAP_CLEARCOAT,                  // R
    DIO_MAP_CLEARCOAT_ROUGHNESS,        // G
    DIO_MAP_CLEARCOAT_NORMAL,           // RGB, in tangent space
    DIO_MAP_SHEEN_COLOR,                // RGB, sRGB
    DIO_MAP_SHEEN_ROUGHNESS,            // A
    DIO_MAP_IRIDESCENCE,                // R
    DIO_MAP_IRIDESCENCE_THICKNESS,      // G: 0 is the least thickness and 1 the greatest
    DIO_MAP_ANISOTROPY,                 // direction in RG, strength in B
    DIO_MAP_DIFFUSE_TRANSMISSION,       // A
    DIO_MAP_DIFFUSE_TRANSMISSION_COLOR, // RGB, sRGB
    DIO_MAP_BUMP,                       // height in R
    DIO_MAP_GLOSSINESS,                 // A multiplies 1 - roughness; sRGB, so it can share SPECULAR_COLOR's image
    // RGB, sRGB. Baked light, in the unit of an ambient light. It takes the place of the diffuse light from ambient
    // lights, the environment and other surfaces; lamps and reflections are added. The path tracer ignores it.
    DIO_MAP_LIGHT,
    DIO_MAP_SLOTS = 32, // the length of dio_material.maps; the rest are reserved
} dio_map_slot;

typedef enum dio_mip_filter {
    DIO_MIP_FILTER_LINEAR,  // blends the two mips that are nearest to the size on screen
    DIO_MIP_FILTER_NEAREST, // takes the nearest one, as glTF's *_MIPMAP_NEAREST do
} dio_mip_filter;

// A slot is in use when it has an image or a texture, not both. The renderer keeps a copy with mips of its own, and
// copies a texture again after it changes. Change the fields of a material's own slot, which has the defaults:
// material.maps[DIO_MAP_NORMAL].image = image. The layout is frozen.
typedef struct dio_map {
    dio_image image;
    dio_texture texture; // 2D, and of a format that can be filtered
    // Coordinates become (t[0] u + t[2] v + t[4], t[1] u + t[3] v + t[5]). The default changes nothing.
    float transform[6];
    uint32_t uv_set;                   // 0 or 1; a mesh that lacks that set gives a warning, and (0, 0)
    dio_wrap wrap_u, wrap_v;           // REPEAT
    dio_filter mag_filter, min_filter; // LINEAR
    bool no_mips;                      // false: true always samples the full-size picture
    uint8_t mip_filter;                // a dio_mip_filter: LINEAR. The path tracer reads no mips.
    bool reserved[2];
} dio_map;

typedef enum dio_alpha_mode {
    DIO_ALPHA_INFER, // BLEND if base_color.a is below 1 or `blending` is not OVER, otherwise OPAQUE
    DIO_ALPHA_OPAQUE,
    DIO_ALPHA_MASK,  // nothing is drawn where alpha is below alpha_cutoff
    DIO_ALPHA_BLEND, // drawn last, far to near, without writing depth
} dio_alpha_mode;

// How a blended surface meets what is behind it. The last two suit particles. The path tracer draws them over its
// picture, so they light nothing and show in no reflection.
typedef enum dio_blending {
    DIO_BLENDING_OVER, // light * alpha + behind * (1 - alpha)
    DIO_BLENDING_ADD,  // light * alpha + behind: fire and sparks. It casts no shadow, and is in no output.
    // light + behind * (1 - alpha), for maps whose colours are already multiplied by alpha. One such map can hold both
    // flame and smoke.
    DIO_BLENDING_PREMULTIPLIED,
} dio_blending;

// Colours are linear. Every number must be finite; a factor outside the range that glTF gives it is clamped.
// Each comment starts with the default. Changing a factor costs one small upload. A pipeline is built the first time
// that a combination of maps, alpha mode, sidedness and layers (those with a factor above 0) is drawn.
typedef struct dio_material {
    size_t struct_size;
    // 0. Surfaces of one scene whose materials have the same id share one retained material. With 0 the material is
    // retained as part of its surface.
    uint64_t id;
    dio_map maps[DIO_MAP_SLOTS];

    dio_alpha_mode alpha_mode; // INFER
    float alpha_cutoff;        // 0.5
    bool double_sided;         // false; ignored for a volume, which transmits light and has a thickness
    bool unlit;                // false: true shows the base colour alone
    uint8_t blending;          // a dio_blending: OVER. Only the BLEND mode reads it.
    bool reserved[5];

    dio_rgba base_color;      // white; a mesh's vertex colours multiply it
    float metallic;           // 1
    float roughness;          // 1
    float normal_scale;       // 1
    float occlusion_strength; // 1
    float bump;               // 1
    dio_rgb emissive;         // black
    float emissive_strength;  // 1

    float ior;              // 1.5; 0 stands for infinity, which makes specular_color the reflectance itself
    float specular;         // 1
    dio_rgb specular_color; // white

    float transmission;         // 0
    float thickness;            // 0, a thin wall; in the mesh's own units
    dio_rgb attenuation_color;  // white: what is left of white light after attenuation_distance
    float attenuation_distance; // 1e9, in world units
    float dispersion;           // 0; 20 divided by the Abbe number

    float clearcoat;              // 0
    float clearcoat_roughness;    // 0
    float clearcoat_normal_scale; // 1

    dio_rgb sheen_color;   // black
    float sheen_roughness; // 0

    float iridescence;               // 0
    float iridescence_ior;           // 1.3
    float iridescence_thickness_min; // 100 nanometres
    float iridescence_thickness_max; // 400, which is the thickness where there is no map

    float anisotropy;          // 0
    float anisotropy_rotation; // 0: counter-clockwise from the tangent

    float diffuse_transmission;         // 0
    dio_rgb diffuse_transmission_color; // white

    float light_map_strength; // 1; it multiplies DIO_MAP_LIGHT

    // Black. Otherwise what a volume attenuates is partly scattered, so that a thick piece has this colour, as wax and
    // marble do. Only the path tracer reads these two.
    dio_rgb multiscatter_color;
    float scatter_anisotropy; // 0, from -0.99 to 0.99. Above 0, light is mostly scattered forwards.
    uint32_t reserved_too;
} dio_material;
DIO_DEFAULTS(dio_material, dio_material);

// The mode that the material is drawn with: never DIO_ALPHA_INFER. NULL is the default material.
DIO_API dio_alpha_mode dio_material_alpha_mode(const dio_material *material);

#endif
