#include "shading/probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW = 128 };

dio_draw probe_create(const char *source) {
    static const char entry[] = "@group(1) @binding(0) var inputs: texture_2d<f32>;\n"
                                "@fragment fn fs_main(@builtin(position) at: vec4f) -> @location(0) vec4f {\n"
                                "    let first = vec2i(at.xy) * vec2i(2, 1);\n"
                                "    let a = textureLoad(inputs, first, 0);\n"
                                "    return vec4f(probe(a, textureLoad(inputs, first + vec2i(1, 0), 0)), 1.0);\n"
                                "}\n";
    char whole[8192];
    assert_true(snprintf(whole, sizeof whole, "%s\n%s", source, entry) < (int)sizeof whole);
    dio_draw probe = {0};
    assert_ok(dio_effect_create(make_shader(whole), NULL, &probe));
    if (dio_draw_uses(probe, "linear")) {
        dio_sampler_options options = dio_sampler_defaults();
        options.wrap_u = DIO_WRAP_REPEAT;
        dio_sampler linear = {0};
        assert_ok(dio_sampler_get(test_gpu(), &options, &linear));
        assert_ok(dio_draw_set(probe, DIO_VALUES(DIO_RESOURCE("linear", linear))));
    }
    return probe;
}

static dio_texture float_texture(uint32_t width, uint32_t height) {
    dio_texture_options options = dio_texture_defaults();
    options.format = DIO_FORMAT_RGBA32_FLOAT;
    dio_texture texture = {0};
    assert_ok(dio_texture_create(test_gpu(), width, height, &options, &texture));
    return texture;
}

void probe_run(dio_draw probe, const probe_input *inputs, size_t count, dio_rgb *out) {
    uint32_t width = (uint32_t)DIO_MIN(count, (size_t)ROW);
    uint32_t height = (uint32_t)((count + ROW - 1) / ROW);
    size_t padded_count = (size_t)width * height;
    probe_input *padded = calloc(padded_count, sizeof *padded);
    dio_rgba *colors = calloc(padded_count, sizeof *colors);
    memcpy(padded, inputs, count * sizeof *inputs);

    dio_texture source = float_texture(2 * width, height);
    dio_texture results = float_texture(width, height);
    dio_target target = {0};
    assert_ok(dio_texture_write(source, NULL, padded, padded_count * sizeof *padded, 0));
    assert_ok(dio_target_from_textures(&(dio_attachment){results, 0, 0}, 1, NULL, &target));
    assert_ok(dio_draw_set(probe, DIO_VALUES(DIO_RESOURCE("inputs", source))));
    dio_frame frame = begin_frame();
    assert_ok(dio_frame_effect(frame, target, probe));
    assert_ok(dio_frame_submit(frame));
    assert_ok(dio_texture_read_colors(results, NULL, colors, padded_count));
    for (size_t i = 0; i < count; i++) out[i] = (dio_rgb){colors[i].r, colors[i].g, colors[i].b};

    dio_target_destroy(target);
    dio_texture_destroy(results);
    dio_texture_destroy(source);
    free(colors);
    free(padded);
}

dio_rgb probe_once(dio_draw probe, dio_vec4 a, dio_vec4 b) {
    dio_rgb result;
    probe_run(probe, &(probe_input){a, b}, 1, &result);
    return result;
}

// ---- Materials ----

static const char shading_source[] =
    "import { ALL_LAYERS, Material } from 'diorama/pbr/material';\n"
    "import * as pbr from 'diorama/pbr/shading';\n"
    "import { Environment, reflectEnvironment } from 'diorama/pbr/environment';\n"
    "@group(0) @binding(0) var<uniform> material: Material;\n"
    "@group(0) @binding(1) var<uniform> environment: Environment;\n"
    "@group(0) @binding(2) var linear: sampler;\n"
    "@group(0) @binding(3) var brdf: texture_2d<f32>;\n"
    "@group(0) @binding(4) var diffuse: texture_cube<f32>;\n"
    "@group(0) @binding(5) var specular: texture_cube<f32>;\n"
    "@group(0) @binding(6) var sheen: texture_cube<f32>;\n"
    "fn probe(view: vec4f, toLight: vec4f) -> vec3f {\n"
    "    let shading = pbr.prepareShading(material, ALL_LAYERS, view.xyz, brdf, linear);\n"
    "    let ambient = pbr.reflectAmbient(shading);\n"
    "    let imageBased = reflectEnvironment(shading, environment, diffuse, specular, sheen, linear);\n"
    "    var quantities = array(pbr.reflectLight(shading, toLight.xyz), ambient.diffuse + ambient.specular,\n"
    "        pbr.transmittedFraction(shading), pbr.emittedLight(shading), imageBased.diffuse + imageBased.specular);\n"
    "    return quantities[u32(view.w)];\n"
    "}\n";

static dio_draw shading_probe(void) {
    static dio_draw probe;
    if (!probe.id) {
        probe = probe_create(shading_source);
        dio_environment white = environment_of(uniform_white, 16, NULL);
        bind_environment(probe, &white);
        dio_image_destroy(white.preview); // its textures go with the device
    }
    return probe;
}

#define FACTOR(name, value) dio_floats("material." name, &(value), 1)
#define COLOR(name, value) DIO_FLOATS("material." name, (value).r, (value).g, (value).b)

void shade_all(const dio_material *m, const probe_input *inputs, size_t count, dio_rgb *out) {
    dio_rgba base = m->base_color;
    assert_ok(dio_draw_set(
        shading_probe(),
        DIO_VALUES(
            DIO_FLOATS("material.baseColor", base.r, base.g, base.b, base.a), COLOR("emissive", m->emissive),
            FACTOR("metallic", m->metallic), FACTOR("roughness", m->roughness),
            FACTOR("occlusion", m->occlusion_strength), DIO_FLOATS("material.normal", 0, 0, 1),
            DIO_FLOATS("material.geometricNormal", 0, 0, 1), FACTOR("ior", m->ior), FACTOR("specular", m->specular),
            COLOR("specularColor", m->specular_color), FACTOR("transmission", m->transmission),
            FACTOR("thickness", m->thickness), COLOR("attenuationColor", m->attenuation_color),
            FACTOR("attenuationDistance", m->attenuation_distance), FACTOR("dispersion", m->dispersion),
            FACTOR("clearcoat", m->clearcoat), FACTOR("clearcoatRoughness", m->clearcoat_roughness),
            DIO_FLOATS("material.clearcoatNormal", 0, 0, 1), COLOR("sheenColor", m->sheen_color),
            FACTOR("sheenRoughness", m->sheen_roughness), FACTOR("iridescence", m->iridescence),
            FACTOR("iridescenceIor", m->iridescence_ior), FACTOR("iridescenceThickness", m->iridescence_thickness_max),
            FACTOR("anisotropy", m->anisotropy),
            DIO_FLOATS("material.anisotropyDirection", cosf(m->anisotropy_rotation), sinf(m->anisotropy_rotation), 0),
            FACTOR("diffuseTransmission", m->diffuse_transmission),
            COLOR("diffuseTransmissionColor", m->diffuse_transmission_color),
            DIO_FLOATS("material.bakedLight", 0, 0, 0, 0))));
    probe_run(shading_probe(), inputs, count, out);
}

probe_input shading_input(quantity what, dio_vec3 view, dio_vec3 to_light) {
    return (probe_input){widened(view, (float)what), widened(to_light, 0)};
}

dio_rgb shade(const dio_material *material, quantity what, dio_vec3 view, dio_vec3 to_light) {
    probe_input input = shading_input(what, view, to_light);
    dio_rgb result;
    shade_all(material, &input, 1, &result);
    return result;
}

void light_with(const dio_environment *environment) {
    bind_environment(shading_probe(), environment);
}

// The midpoint rule in polar angles. Azimuths crowd towards the mirror direction, about which a lobe is narrowest.
dio_rgb integrate_direct(const dio_material *material, dio_vec3 view, radiance_fn radiance) {
    enum { RINGS = 96, SPOKES = 64, COUNT = RINGS * SPOKES };
    static probe_input inputs[COUNT];
    static double weights[COUNT];
    static dio_rgb values[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int ring = i / SPOKES;
        double polar = DIO_PI * (ring + 0.5) / (double)RINGS;
        double turn = 2 * DIO_PI * (i % SPOKES + 0.5) / (double)SPOKES;
        dio_vec3 to_light = direction_at(cos(polar), atan2f(view.y, view.x) + DIO_PI + turn - 0.85 * sin(turn));
        inputs[i] = shading_input(DIRECT, view, to_light);
        weights[i] = radiance(to_light) * sin(polar) * (1 - 0.85 * cos(turn)) * 2 * DIO_PI * DIO_PI / (double)COUNT;
    }
    shade_all(material, inputs, COUNT, values);
    double sum[3] = {0};
    for (int i = 0; i < COUNT; i++) {
        sum[0] += values[i].r * weights[i];
        sum[1] += values[i].g * weights[i];
        sum[2] += values[i].b * weights[i];
    }
    return (dio_rgb){(float)sum[0], (float)sum[1], (float)sum[2]};
}

// ---- Environments ----

dio_vec3 panorama_direction(uint32_t x, uint32_t y, uint32_t width) {
    double longitude = 2 * DIO_PI * ((x + 0.5) / width - 0.5);
    double polar = 2 * DIO_PI * (y + 0.5) / width;
    return (dio_vec3){(float)(sin(polar) * cos(longitude)), (float)cos(polar), (float)(sin(polar) * sin(longitude))};
}

dio_image paint_panorama(radiance_fn radiance, uint32_t width) {
    uint32_t height = width / 2;
    dio_rgba *pixels = calloc((size_t)width * height, sizeof *pixels);
    for (uint32_t i = 0; i < width * height; i++) {
        float light = radiance(panorama_direction(i % width, i / width, width));
        pixels[i] = (dio_rgba){light, light, light, 1};
    }
    dio_image image = {0};
    assert_ok(dio_image_create(&(dio_pixels){width, height, DIO_PIXEL_FLOAT32, pixels}, &image));
    free(pixels);
    return image;
}

dio_environment environment_of(radiance_fn radiance, uint32_t width, const dio_environment_options *options) {
    dio_image image = paint_panorama(radiance, width);
    dio_environment environment = dio_environment_defaults();
    dio_environment_generator generator = {0};
    assert_ok(dio_environment_generator_create(test_gpu(), &generator));
    assert_ok(dio_environment_from_image(generator, image, options, &environment));
    dio_environment_generator_destroy(generator);
    dio_image_destroy(image);
    return environment;
}

static float levels_of(dio_texture cube) {
    dio_texture_info info = dio_texture_info_defaults();
    if (!cube.id) return 0;
    assert_ok(dio_texture_get_info(cube, &info));
    return (float)info.mips;
}

void bind_environment(dio_draw probe, const dio_environment *e) {
    const dio_value values[] = {
        DIO_FLOATS("environment.intensity", e->intensity * e->texture_scale),
        DIO_FLOATS("environment.rotationCos", cosf(e->rotation)),
        DIO_FLOATS("environment.rotationSin", sinf(e->rotation)),
        DIO_FLOATS("environment.specularLevels", levels_of(e->specular)),
        DIO_FLOATS("environment.sheenLevels", levels_of(e->sheen)),
        DIO_RESOURCE("brdf", e->brdf),
        DIO_RESOURCE("diffuse", e->diffuse),
        DIO_RESOURCE("specular", e->specular),
        DIO_RESOURCE("sheen", e->sheen.id ? e->sheen : e->specular),
        DIO_RESOURCE("picture", e->background),
    };
    for (size_t i = 0; i < DIO_COUNT_OF(values); i++) {
        bool absent = values[i].type == DIO_VALUE_RESOURCE && !values[i].resource;
        if (!absent && dio_draw_uses(probe, values[i].name)) assert_ok(dio_draw_set(probe, &values[i], 1));
    }
}

float uniform_white(dio_vec3 direction) {
    return 1;
}

// ---- Small helpers ----

dio_vec3 direction_at(double cosine, double azimuth) {
    double sine = sqrt(1 - cosine * cosine);
    return (dio_vec3){(float)(sine * cos(azimuth)), (float)(sine * sin(azimuth)), (float)cosine};
}

dio_vec4 widened(dio_vec3 v, float w) {
    return (dio_vec4){v.x, v.y, v.z, w};
}

dio_material dielectric(float color, float roughness) {
    dio_material material = dio_material_defaults();
    material.base_color = (dio_rgba){color, color, color, 1};
    material.metallic = 0;
    material.roughness = roughness;
    return material;
}
