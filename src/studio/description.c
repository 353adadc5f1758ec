#include "studio/description.h"

#include "base/error.h"
#include "studio/framing.h"

#include <diorama/color.h>
#include <diorama/quality.h>

enum { COVERAGE_SAMPLES = 4 }; // of MSAA

// ---- Quality ----

void dio_choose_samples(const dio_subject_state *subject, uint32_t samples, bool may_use_msaa, dio_scene *scene) {
    // MSAA is much cheaper than as many passes, but rules out deferred shading and per-pixel transparency.
    scene->msaa = may_use_msaa && samples % COVERAGE_SAMPLES == 0 && scene->method == DIO_METHOD_FORWARD &&
                  !subject->surfaces.has_transparency;
    scene->samples = scene->msaa ? samples / COVERAGE_SAMPLES : samples;
    if (samples > 1) return;
    scene->occlusion_directions = 0; // one sample is meant to be quick
    scene->indirect_light = DIO_INDIRECT_NONE;
}

uint32_t dio_samples_per_pixel(const dio_scene *scene) {
    return scene->samples * (scene->msaa ? COVERAGE_SAMPLES : 1);
}

static dio_status describe_quality(const dio_studio_state *studio, const dio_subject_state *subject, bool is_real_time,
                                   dio_scene *scene) {
    const dio_shot *shot = &subject->shot;
    scene->method = shot->method;
    DIO_TRY(dio_scene_apply_quality(scene, is_real_time ? DIO_QUALITY_REAL_TIME : DIO_QUALITY_STILL, studio->gpu));
    scene->method = shot->method;
    bool has_lights = scene->light_count > 0 || (scene->environment && scene->environment->sun_radius > 0);
    scene->shadows = shot->shadows && has_lights; // shaders without them compile sooner
    scene->ambient_occlusion = shot->ambient_occlusion;
    scene->indirect_light = shot->ambient_occlusion ? shot->indirect_light : DIO_INDIRECT_NONE;
    if (!scene->indirect_light) scene->occlusion_directions = 0;
    scene->bloom = (float)shot->bloom;
    return DIO_OK;
}

dio_status dio_choose_real_time(const dio_studio_state *studio, const dio_subject_state *subject, dio_scene *scene) {
    float adaptation = scene->exposure_adaptation;
    DIO_TRY(describe_quality(studio, subject, true, scene));
    scene->exposure_adaptation = adaptation;
    return DIO_OK;
}

// ---- Colour ----

// The light that `encoding` turns into a written colour.
static dio_rgb light_of(uint32_t rgb, dio_encoding encoding) {
    if (encoding == DIO_ENCODING_SRGB) return dio_srgb_hex(rgb);
    float gamma = encoding == DIO_ENCODING_GAMMA_2_2 ? 2.2F : 1;
    return (dio_rgb){powf((float)(rgb >> 16) / 255, gamma), powf((float)(rgb >> 8 & 0xFF) / 255, gamma),
                     powf((float)(rgb & 0xFF) / 255, gamma)};
}

static void describe_color(const dio_shot *shot, const dio_shot_view *view, dio_scene *scene) {
    scene->exposure = isnan(view->exposure) ? 1 : (float)view->exposure;
    if (!isnan(view->exposure) || shot->float_color) scene->exposure_adaptation = 0;
    scene->tone_map = shot->tone_map;
    scene->encoding = shot->float_color ? DIO_ENCODING_LINEAR : DIO_ENCODING_SRGB;
    if (shot->encoding != DIO_ENCODING_AUTO) scene->encoding = shot->encoding;
    scene->straight_alpha = true;

    // Linear floats hold light, so there a written colour means what it does on a screen.
    bool holds_light = shot->float_color && scene->encoding == DIO_ENCODING_LINEAR;
    dio_rgb light = light_of(shot->background_hex, holds_light ? DIO_ENCODING_SRGB : scene->encoding);
    scene->background = (dio_rgba){light.r, light.g, light.b, 1};
    if (shot->background != DIO_BACKGROUND_COLOR) {
        scene->background = (dio_rgba){0, 0, 0, shot->background == DIO_BACKGROUND_TRANSPARENT ? 0 : 1};
    }
    bool shows_environment = shot->background == DIO_BACKGROUND_ENVIRONMENT;
    scene->backdrop = shows_environment ? DIO_BACKDROP_ENVIRONMENT : DIO_BACKDROP_EXACT_COLOR;
    scene->glass_shows_environment = shot->glass_shows_environment;
}

// ---- The rest ----

static dio_trace_options describe_tracing(const dio_subject_state *subject, const dio_shot_view *view) {
    const dio_shot *shot = &subject->shot;
    dio_trace_options options = dio_trace_defaults();
    options.seed = shot->seed;
    options.max_bounces = shot->bounces;
    options.indirect_limit = (float)shot->indirect_limit;
    options.lens_radius = (float)(shot->aperture / 2);
    options.denoise = shot->denoise;
    if (shot->aperture > 0) {
        double depth = dio_ddot(dio_dsub(subject->extent.framed.center, view->eye), view->forward);
        double to_subject = depth > 0 ? depth : subject->extent.framed.radius;
        options.focus_distance = (float)fmax(isnan(shot->focus) ? to_subject : shot->focus, 1e-20);
    }
    return options;
}

static void describe_content(const dio_subject_state *subject, dio_scene *scene) {
    scene->id = subject->handle.id;
    scene->surfaces = subject->surfaces.list.items;
    scene->surface_count = subject->surfaces.list.count;
    scene->surfaces_version = subject->surfaces.version;
    scene->lights = subject->content.lights;
    scene->light_count = subject->shot.lights ? subject->content.light_count : 0;
    scene->light_stride = subject->content.light_stride;
}

static dio_status describe_geometry(dio_subject_state *subject, const dio_shot_view *view, dio_description *out) {
    const dio_subject_extent *extent = &subject->extent;
    dio_scene *scene = &out->scene;
    DIO_TRY(dio_measure_subject(subject));
    DIO_TRY(dio_subject_pose(subject, (dio_moment){view->animation, view->time}));
    describe_content(subject, scene);
    scene->camera = &out->camera;

    dio_ball reach = extent->scene;
    if (subject->shot.ground) {
        dio_surface *ground = &subject->surfaces.list.items[scene->surface_count++];
        dio_ground_fit(subject->shot.up, extent->framed, extent->floor, &out->view);
        DIO_TRY(dio_ground_lay(&subject->ground, subject->shot.up, &out->view, &reach, ground));
        uint64_t place =
            dio_hash(dio_hash(0, &ground->origin, sizeof ground->origin), ground->transforms, sizeof(dio_mat4));
        if (scene->surfaces_version) scene->surfaces_version += place;
    }
    return dio_camera_of_view(view, reach, extent->framed, &out->camera);
}

static dio_status describe_environment(dio_studio_state *studio, const dio_shot *shot, const dio_shot_view *view,
                                       dio_environment *out) {
    dio_shot lit = *shot;
    if (view->panorama.id) lit.panorama = view->panorama;
    if (!isnan(view->environment_intensity)) lit.environment_intensity = view->environment_intensity;
    return dio_environment_of_shot(&studio->environments, studio->gpu, &lit, out);
}

static dio_status begin_description(dio_studio_state *studio, dio_subject_state *subject, const dio_shot_view *view,
                                    dio_description *out) {
    out->scene = dio_scene_defaults();
    out->scene.faint_outputs = true;
    out->view = *view;
    DIO_TRY(dio_subject_note_renderer(subject, studio->renderer));
    DIO_TRY(describe_environment(studio, &subject->shot, view, &out->environment));
    out->environment.rotation = (float)fmod(view->environment_rotation, 2 * DIO_PI);
    if (dio_environment_is_complete(&out->environment)) out->scene.environment = &out->environment;
    return DIO_OK;
}

dio_status dio_describe(dio_studio_state *studio, dio_subject_state *subject, const dio_shot_view *view,
                        dio_description *out) {
    dio_scene *scene = &out->scene;
    DIO_TRY(begin_description(studio, subject, view, out));
    DIO_TRY(describe_geometry(subject, view, out));
    out->trace = describe_tracing(subject, view);
    scene->trace = &out->trace;
    DIO_TRY(describe_quality(studio, subject, subject->shot.real_time, scene));
    describe_color(&subject->shot, view, scene);
    return DIO_OK;
}

dio_status dio_describe_without_camera(dio_studio_state *studio, dio_subject_state *subject, const dio_shot_view *view,
                                       dio_description *out) {
    DIO_TRY(begin_description(studio, subject, view, out));
    describe_content(subject, &out->scene);
    describe_color(&subject->shot, view, &out->scene);
    return DIO_OK;
}
