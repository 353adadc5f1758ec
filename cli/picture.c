#include "picture.h"

#include "output.h"

#include <diorama/color.h>

// Five samples make a rotated grid, which smooths edges at every angle.
enum { CLEAN_SAMPLES = 16, CLEAN_SAMPLES_ON_CPU = 5, COVERAGE_SAMPLES = 4, OCCLUSION_DIRECTIONS = 128 };
enum { CLEAN_PATHS = 1024, CLEAN_PATHS_ON_CPU = 128 };

// The light that `encoding` turns into a typed colour.
static dio_rgb light_of(uint32_t rgb, dio_encoding encoding) {
    if (encoding == DIO_ENCODING_SRGB) return dio_srgb_hex(rgb);
    float gamma = encoding == DIO_ENCODING_GAMMA_2_2 ? 2.2f : 1;
    return (dio_rgb){powf((float)(rgb >> 16) / 255, gamma), powf((float)(rgb >> 8 & 0xFF) / 255, gamma),
                     powf((float)(rgb & 0xFF) / 255, gamma)};
}

static void describe_backdrop(const settings *given, dio_image_format format, dio_scene *scene) {
    background behind = given->background;
    if (behind.kind == BACKGROUND_TRANSPARENT && format == DIO_IMAGE_FORMAT_JPEG) {
        behind = (background){BACKGROUND_COLOR, 0xFFFFFF};
    } else if (behind.kind == BACKGROUND_TRANSPARENT && format == DIO_IMAGE_FORMAT_PFM) {
        behind = (background){BACKGROUND_COLOR, 0x000000};
    }
    // A linear float file holds light, so there a typed colour means what it does on a screen.
    bool holds_light = holds_floats(format) && scene->encoding == DIO_ENCODING_LINEAR;
    dio_rgb light = light_of(behind.rgb, holds_light ? DIO_ENCODING_SRGB : scene->encoding);
    scene->backdrop = behind.kind == BACKGROUND_ENVIRONMENT ? DIO_BACKDROP_ENVIRONMENT : DIO_BACKDROP_EXACT_COLOR;
    scene->background = (dio_rgba){light.r, light.g, light.b, behind.kind == BACKGROUND_TRANSPARENT ? 0 : 1};
    scene->glass_shows_environment = given->glass_shows_environment;
}

static void describe_output(const settings *given, dio_image_format format, dio_scene *scene) {
    scene->exposure = (float)given->exposure;
    scene->tone_map = holds_floats(format) ? DIO_TONE_MAP_NONE : DIO_TONE_MAP_NEUTRAL;
    scene->encoding = holds_floats(format) ? DIO_ENCODING_LINEAR : DIO_ENCODING_SRGB;
    if (was_given(given, "tone-map")) scene->tone_map = (dio_tone_map)given->tone_map;
    if (was_given(given, "encoding")) scene->encoding = (dio_encoding)given->encoding;
    scene->straight_alpha = true;
}

static bool has_transparency(const dio_stage_content *content) {
    for (size_t i = 0; i < content->surface_count; i++) {
        const dio_material *material = dio_stage_surface_at(content, i).material;
        if (material && (material->transmission > 0 || dio_material_alpha_mode(material) == DIO_ALPHA_BLEND))
            return true;
    }
    return false;
}

void choose_samples(const subject *model, uint32_t samples, bool may_use_msaa, dio_scene *scene) {
    // MSAA is much cheaper than as many passes, but rules out deferred shading and per-pixel transparency.
    scene->msaa = may_use_msaa && samples % COVERAGE_SAMPLES == 0 && scene->method == DIO_METHOD_FORWARD &&
                  !has_transparency(&model->content);
    scene->samples = scene->msaa ? samples / COVERAGE_SAMPLES : samples;
    scene->occlusion_directions = samples > 1 ? OCCLUSION_DIRECTIONS : 0;
}

static void describe_quality(const settings *given, const studio *room, const subject *model, dio_scene *scene) {
    bool is_cpu = room->info.adapter.type == DIO_ADAPTER_CPU;
    uint32_t clean = is_cpu ? CLEAN_SAMPLES_ON_CPU : CLEAN_SAMPLES;
    if (given->renderer == DIO_METHOD_TRACE) clean = is_cpu ? CLEAN_PATHS_ON_CPU : CLEAN_PATHS;
    scene->method = (dio_method)given->renderer;
    scene->transparency = DIO_TRANSPARENCY_PIXEL;
    scene->shadows = given->shadows && scene->light_count > 0; // shaders without them compile sooner
    scene->ambient_occlusion = given->ambient_occlusion;
    scene->bloom = (float)given->bloom;
    // MSAA shades once for each pixel, which leaves maps soft and highlights rough: a still takes whole passes.
    choose_samples(model, given->samples ? given->samples : clean, false, scene);
}

dio_scene describe_picture(const settings *given, dio_image_format format, const studio *room, const subject *model,
                           const dio_camera *camera) {
    dio_scene scene = dio_scene_defaults();
    scene.id = model->stage.id;
    scene.surfaces = model->content.surfaces;
    scene.surface_count = model->content.surface_count;
    scene.surface_stride = model->content.surface_stride;
    scene.lights = model->content.lights;
    scene.light_count = model->content.light_count;
    scene.light_stride = model->content.light_stride;
    scene.camera = camera;
    scene.environment = dio_environment_is_complete(&room->environment) ? &room->environment : NULL;
    describe_output(given, format, &scene);
    describe_backdrop(given, format, &scene);
    describe_quality(given, room, model, &scene);
    return scene;
}

uint32_t samples_per_pixel(const dio_scene *scene) {
    return scene->samples * (scene->msaa ? COVERAGE_SAMPLES : 1);
}

json_t *json_milliseconds(double seconds) {
    return json_real(round(seconds * 1e4) / 10);
}

json_t *picture_stats_to_json(const settings *given, const studio *room, const picture_stats *stats) {
    const dio_render_stats *counts = &stats->counts;
    // clang-format off
    return must(json_pack("{ss ss* so ss si si si si sI sI sI sI sI s{so so so}}",
        "renderer", choice_name("renderer", (int)counts->method),
        "fallback", counts->fallback_reason,
        "adapter", json_text(room->info.adapter.name),
        "backend", dio_backend_name(room->info.adapter.backend),
        "width", (int)given->size.width,
        "height", (int)given->size.height,
        "samples", (int)stats->samples,
        "pictures", (int)stats->pictures,
        "surfaces", (json_int_t)counts->surface_count,
        "instances", (json_int_t)counts->instance_count,
        "draws", (json_int_t)counts->draw_count,
        "gpu_draws", (json_int_t)counts->gpu_draw_count,
        "triangles", (json_int_t)counts->triangle_count,
        "timings",
            "load_ms", json_milliseconds(stats->load_seconds),
            "render_ms", json_milliseconds(stats->render_seconds),
            "write_ms", json_milliseconds(stats->write_seconds)));
    // clang-format on
}
