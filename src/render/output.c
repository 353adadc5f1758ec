#include "render/output.h"

#include "base/error.h"

typedef enum sky { SKY_NONE, SKY_PANORAMA, SKY_CUBE } sky;

// As Output in shaders/render/output.wgsl.
typedef struct output_uniform {
    dio_vec4 rays[3];
    dio_rgba lit_background, exact_background;
    dio_vec4 environment;
    uint32_t sky;
    float exposure;
    uint32_t tone_map, encoding;
    float sample_weight;
    uint32_t is_straight, keeps_empty_pixels;
    float bloom;
} output_uniform;

// Null where there is none to take over, or OpenGL cannot read it; the output pass's own depth test then stands in.
static dio_texture callers_depth(const dio_job *job) {
    bool is_readable = job->given.target_info.samples == 1 || job->call.device->adapter.backend != DIO_BACKEND_GL;
    if (job->given.scene.backdrop != DIO_BACKDROP_TARGET || !is_readable) return (dio_texture){0};
    return dio_target_depth(job->given.target);
}

static dio_status begin_far_pass(dio_job *job, dio_target target, dio_load color_load) {
    static const dio_rgba nothing[4];
    dio_target_info info = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(target, &info));
    dio_pass_options pass = dio_pass_defaults();
    pass.color_load = color_load;
    pass.clear_colors = nothing;
    pass.clear_color_count = color_load == DIO_LOAD_CLEAR ? info.color_count : 0;
    pass.clear_depth = job->inputs.view.is_reversed ? 0 : 1;
    return dio_frame_begin_pass(job->call.frame, target, &pass);
}

dio_status dio_begin_empty_pass(dio_job *job, dio_target target) {
    return begin_far_pass(job, target, DIO_LOAD_CLEAR);
}

dio_status dio_begin_scene_pass(dio_job *job, dio_target target, dio_load color_load) {
    DIO_TRY(begin_far_pass(job, target, color_load));
    dio_texture depth = callers_depth(job);
    if (!depth.id) return DIO_OK;
    const char *entry = job->given.target_info.samples == 1 ? "copyDepth" : "copyFirstSample";
    dio_effect_spec spec = {"diorama/render/copy_depth", entry, DIO_BLEND_NONE, DIO_COMPARE_ALWAYS};
    return dio_draw_effect(&job->renderer->effects, job->call.frame, &spec,
                           DIO_VALUES(DIO_RESOURCE("depth", depth), DIO_RESOURCE("multisampledDepth", depth)));
}

dio_status dio_begin_covering_pass(dio_job *job, dio_target target) {
    dio_target_info info = dio_target_info_defaults();
    DIO_TRY(dio_target_get_info(target, &info));
    dio_pass_options pass = dio_pass_defaults();
    if (dio_avoids_clears(job) && info.color_count == 1) pass.color_load = DIO_LOAD_KEEP;
    return dio_frame_begin_pass(job->call.frame, target, &pass);
}

dio_status dio_resume_pass(dio_job *job, dio_target target) {
    dio_pass_options pass = dio_pass_defaults();
    pass.color_load = pass.depth_load = DIO_LOAD_KEEP;
    return dio_frame_begin_pass(job->call.frame, target, &pass);
}

static output_uniform uniform_of(const dio_job *job, const dio_output_sample *sample) {
    const dio_scene *scene = &job->given.scene;
    output_uniform uniform = {
        .environment = job->inputs.uniform.environment,
        .exposure = scene->exposure,
        .bloom = sample->glow.id ? scene->bloom : 0,
        .tone_map = (uint32_t)scene->tone_map,
        .encoding = (uint32_t)scene->encoding,
        .sample_weight = 1 / (float)(sample->index + 1),
        .is_straight = scene->straight_alpha && scene->backdrop != DIO_BACKDROP_TARGET,
        .keeps_empty_pixels = scene->backdrop == DIO_BACKDROP_TARGET,
    };
    dio_view_rays(sample->view, uniform.rays);
    dio_rgba color = scene->background;
    color = (dio_rgba){color.r * color.a, color.g * color.a, color.b * color.a, color.a};
    if (scene->backdrop == DIO_BACKDROP_EXACT_COLOR) {
        uniform.exact_background = color;
    } else if (scene->backdrop == DIO_BACKDROP_ENVIRONMENT && job->inputs.shape.has_environment) {
        uniform.sky = job->given.environment.background.id ? SKY_PANORAMA : SKY_CUBE;
    } else if (scene->backdrop != DIO_BACKDROP_TARGET) {
        uniform.lit_background = color;
    }
    return uniform;
}

static dio_status history_target(dio_job *job, uint32_t sample_index, dio_target *out) {
    bool has_floats = dio_format_can(job->call.gpu, DIO_FORMAT_RGBA32_FLOAT, DIO_CAN_RENDER);
    dio_format format = has_floats ? DIO_FORMAT_RGBA32_FLOAT : job->renderer->radiance_format;
    dio_scratch_spec spec = dio_job_spec(job, format, DIO_FORMAT_NONE);
    return dio_scratch_target(&job->state->scratch, job->call.gpu, DIO_SCRATCH_HISTORY + sample_index % 2, &spec, out);
}

static bool is_plain(const output_uniform *uniform) {
    return uniform->sample_weight == 1 && uniform->bloom == 0 && uniform->sky == SKY_NONE &&
           uniform->exact_background.a == 0 && !uniform->keeps_empty_pixels;
}

static dio_status begin_final_pass(dio_job *job, const output_uniform *uniform, dio_effect_spec *spec) {
    bool draws_over = job->given.scene.backdrop == DIO_BACKDROP_TARGET;
    bool has_depth = job->given.target_info.depth_format != DIO_FORMAT_NONE;
    spec->entry = has_depth ? "finishWithDepth" : is_plain(uniform) ? "finishPlain" : "finish";
    if (has_depth) spec->depth_compare = DIO_COMPARE_ALWAYS;
    if (has_depth && draws_over && !callers_depth(job).id) {
        spec->depth_compare = job->inputs.view.is_reversed ? DIO_COMPARE_GREATER_EQUAL : DIO_COMPARE_LESS_EQUAL;
    }
    if (!draws_over) return dio_begin_covering_pass(job, job->given.target);
    spec->blend = DIO_BLEND_PREMULTIPLIED;
    return dio_resume_pass(job, job->given.target);
}

dio_status dio_output(dio_job *job, const dio_output_sample *sample) {
    const dio_fixtures *fixtures = &job->renderer->fixtures;
    dio_frame frame = job->call.frame;
    dio_texture history = fixtures->blank;
    dio_target target;
    if (sample->index > 0) {
        DIO_TRY(history_target(job, sample->index - 1, &target));
        history = dio_target_color(target, 0);
    }
    output_uniform uniform = uniform_of(job, sample);
    dio_effect_spec spec = {"diorama/render/output", "accumulate", DIO_BLEND_NONE, DIO_COMPARE_NONE};
    if (sample->index + 1 < sample->count) {
        DIO_TRY(history_target(job, sample->index, &target));
        DIO_TRY(dio_begin_covering_pass(job, target));
    } else {
        DIO_TRY(begin_final_pass(job, &uniform, &spec));
    }
    dio_texture panorama = uniform.sky == SKY_PANORAMA ? job->given.environment.background : fixtures->blank;
    DIO_TRY(dio_draw_effect(&job->renderer->effects, frame, &spec,
                            DIO_VALUES(dio_bytes("output", &uniform, sizeof uniform),
                                       DIO_RESOURCE("radiance", sample->radiance), DIO_RESOURCE("history", history),
                                       DIO_RESOURCE("depth", sample->depth), DIO_RESOURCE("panorama", panorama),
                                       dio_resource("specularCube", job->inputs.resources.specular_cube),
                                       DIO_RESOURCE("skySampler", fixtures->panorama),
                                       DIO_RESOURCE("glow", sample->glow.id ? sample->glow : fixtures->blank),
                                       DIO_RESOURCE("glowSampler", fixtures->linear))));
    return dio_frame_end_pass(frame);
}
