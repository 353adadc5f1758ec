#include "render/draw/surface_pass.h"

#include <string.h>

void dio_bind(dio_surface_pass *pass, dio_value resource) {
    size_t i = 0;
    while (i < pass->binding_count && strcmp(pass->bindings[i].name, resource.name) != 0) i++;
    // One too many is left out, and its first draw then fails with the binding's name.
    if (i == DIO_MOST_PASS_BINDINGS) return;
    pass->bindings[i] = resource;
    pass->binding_count = DIO_MAX(pass->binding_count, i + 1);
}

dio_surface_pass dio_unlit_pass(const dio_pass_context *context, const dio_pass_view *view, dio_surface_output writes) {
    const dio_texel_table *table = &view->scene->table;
    bool is_buffer = view->plan->table_is_buffer;
    return (dio_surface_pass){
        .key = {.writes = (uint8_t)writes, .is_reversed = view->viewpoint.is_reversed, .has_table_buffer = is_buffer},
        .uniform = view->uniform,
        .eye = view->viewpoint.eye,
        .is_mirrored = view->viewpoint.is_mirrored,
        .bindings = {dio_bind_store_table(&view->store->table), dio_bind_render_table(table, is_buffer),
                     DIO_RESOURCE("linearSampler", context->fallbacks->linear),
                     DIO_RESOURCE("behindGlass", context->fallbacks->texture),
                     DIO_RESOURCE("opaqueDepth", context->fallbacks->texture)},
        .binding_count = 5,
    };
}

static dio_texture or_else(dio_texture texture, dio_texture fallback) {
    return texture.id ? texture : fallback;
}

dio_surface_pass dio_lit_pass(const dio_pass_context *context, const dio_pass_view *view,
                              const dio_lighting *lighting) {
    const dio_fallbacks *fallbacks = context->fallbacks;
    const dio_bound_environment *environment = view->environment;
    dio_view debug_view = view->given->scene.view;
    dio_surface_pass pass = dio_unlit_pass(context, view, DIO_WRITE_RADIANCE);
    pass.key.debug_view = (uint8_t)debug_view;
    pass.key.has_environment = environment->is_present && debug_view == DIO_VIEW_SHADED;
    // The setting picks the variant, and not the count of maps, so that adding a light builds no pipeline.
    pass.key.has_shadows = view->plan->shadows;
    pass.key.has_sun = view->environment->sun.radius > 0;
    pass.key.has_occlusion = lighting->occlusion.id != 0;
    pass.key.has_fog = view->given->scene.fog_density > 0;
    pass.key.has_lit_fog = lighting->fog.id != 0;
    pass.key.has_rays = lighting->rays.light.id != 0;
    pass.key.probes = lighting->probe_light.id ? DIO_PROBES_BY_PIXEL : DIO_PROBES_NONE;
    pass.uniform.indirect = lighting->rays.grid;
    const dio_value textures[] = {
        DIO_RESOURCE("brdfTable", environment->brdf),
        DIO_RESOURCE("diffuseCube", environment->diffuse),
        DIO_RESOURCE("specularCube", environment->specular),
        DIO_RESOURCE("sheenCube", environment->sheen),
        DIO_RESOURCE("wholeSpecularCube", environment->whole_specular),
        DIO_RESOURCE("shadowAtlas", or_else(lighting->shadow_atlas, fallbacks->depth)),
        DIO_RESOURCE("shadowSampler", fallbacks->shadow),
        DIO_RESOURCE("occlusionMap", lighting->occlusion),
        DIO_RESOURCE("points", lighting->rays.points),
        DIO_RESOURCE("pointLight", lighting->rays.light),
        DIO_RESOURCE("cache", lighting->rays.cache),
        DIO_RESOURCE("probeLight", lighting->probe_light),
        DIO_RESOURCE("probePictures", lighting->probe_pictures),
        DIO_RESOURCE("fogVolume", lighting->fog),
    };
    for (size_t i = 0; i < DIO_COUNT_OF(textures); i++) pass.bindings[pass.binding_count++] = textures[i];
    return pass;
}
