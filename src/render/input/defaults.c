#include "base/macros.h"
#include "base/options.h"

#include <diorama/renderer.h>

#include <math.h>

// clang-format off
#define WHITE {1, 1, 1}
#define NO_MAP {.transform = {1, 0, 0, 1, 0, 0}, .wrap_u = DIO_WRAP_REPEAT, .wrap_v = DIO_WRAP_REPEAT, \
                .mag_filter = DIO_FILTER_LINEAR, .min_filter = DIO_FILTER_LINEAR}
#define NO_MAPS_8 NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP, NO_MAP
// clang-format on

DIO_DEFINE_DEFAULTS(dio_material, dio_material, reserved_too, .maps = {NO_MAPS_8, NO_MAPS_8, NO_MAPS_8, NO_MAPS_8},
                    .alpha_cutoff = 0.5F, .base_color = {1, 1, 1, 1}, .metallic = 1, .roughness = 1, .normal_scale = 1,
                    .occlusion_strength = 1, .bump = 1, .emissive_strength = 1, .ior = 1.5F, .specular = 1,
                    .specular_color = WHITE, .attenuation_color = WHITE, .attenuation_distance = 1e9F,
                    .clearcoat_normal_scale = 1, .iridescence_ior = 1.3F, .iridescence_thickness_min = 100,
                    .iridescence_thickness_max = 400, .diffuse_transmission_color = WHITE, .light_map_strength = 1);

DIO_DEFINE_DEFAULTS(dio_surface, dio_surface, particles, .visible = true, .cast_shadows = true,
                    .receive_shadows = true);

DIO_DEFINE_DEFAULTS(dio_light, dio_light, reserved, .color = WHITE, .intensity = 1, .direction = {0, 0, -1},
                    .outer_cone = (float)(DIO_PI / 4), .cast_shadows = true);

DIO_DEFINE_DEFAULTS(dio_camera, dio_camera, reserved, .view = DIO_MAT4_IDENTITY, .projection = DIO_MAT4_IDENTITY);

DIO_DEFINE_DEFAULTS(dio_scene, dio_scene, reserved, .max_adapted_exposure = INFINITY, .resolution_scale = 1,
                    .fog_anisotropy = 0.5F, .fog_distance = 64, .focus_distance = 1, .background = {0, 0, 0, 1},
                    .exposure = 1, .tone_map = DIO_TONE_MAP_AUTO, .encoding = DIO_ENCODING_AUTO, .samples = 1,
                    .shadow_size = 2048, .shadow_softness = 1, .transparency_layers = 4, .transmission = true);

DIO_DEFINE_DEFAULTS(dio_render_view, dio_render_view, outputs, .id = 0);

DIO_DEFINE_DEFAULTS(dio_user_pass, dio_user_pass, needs, .name = "user pass");

DIO_DEFINE_DEFAULTS(dio_trace_options, dio_trace, reserved_end, .shadow_samples = 1, .max_bounces = 16,
                    .focus_distance = 1, .min_resolution_scale = 0.25F);

DIO_DEFINE_DEFAULTS(dio_render_stats, dio_render_stats, indirect_light, .surface_count = 0);

DIO_DEFINE_DEFAULTS(dio_renderer_options, dio_renderer, map_compression, .max_anisotropy = 8);

dio_alpha_mode dio_material_alpha_mode(const dio_material *material) {
    if (!material || !DIO_HAS_FIELD(material, alpha_mode)) return DIO_ALPHA_OPAQUE;
    if (material->alpha_mode != DIO_ALPHA_INFER) return material->alpha_mode;
    if (DIO_HAS_FIELD(material, blending) && material->blending != DIO_BLENDING_OVER) return DIO_ALPHA_BLEND;
    return DIO_HAS_FIELD(material, base_color) && material->base_color.a < 1 ? DIO_ALPHA_BLEND : DIO_ALPHA_OPAQUE;
}
