#include "render/raster.h"

#include "base/error.h"
#include "render/bloom.h"
#include "render/bounce.h"
#include "render/deferred/deferred.h"
#include "render/extra_outputs.h"
#include "render/forward/forward.h"
#include "render/occlusion.h"
#include "render/output.h"
#include "render/shadow_pass.h"

// The depth of a multisampled or jittered picture is not that of the pixels' centres.
static dio_status draw_centre_depth(dio_job *job, dio_texture *out) {
    dio_target target;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_CENTRE_DEPTH, dio_job_spec(job, DIO_FORMAT_NONE, DIO_FORMAT_DEPTH32_FLOAT),
                           &target));
    *out = dio_target_depth(target);
    dio_pass_inputs inputs = dio_unlit_inputs(&job->inputs, DIO_PASS_DEPTH);
    DIO_TRY(dio_begin_scene_pass(job, target, DIO_LOAD_CLEAR));
    return dio_draw_all_but_ground(job, &inputs, DIO_STAGE_TRANSMISSIVE);
}

// Leaves the pass over *out_radiance open.
static dio_status draw_opaque(dio_job *job, const dio_pass_inputs *inputs, uint32_t sample, dio_target *out_radiance) {
    if (job->stats.method == DIO_METHOD_DEFERRED) {
        DIO_TRY(dio_draw_deferred(job, inputs, sample, out_radiance));
        DIO_TRY(dio_resume_pass(job, *out_radiance));
        return dio_job_draw(job, inputs, DIO_STAGE_OPAQUE, DIO_STAGE_OPAQUE);
    }
    dio_scratch_spec spec = dio_job_spec(job, job->renderer->radiance_format, DIO_FORMAT_DEPTH32_FLOAT);
    spec.samples = dio_uses_msaa(job) ? 4 : 1;
    DIO_TRY(dio_job_target(job, DIO_SCRATCH_RADIANCE, spec, out_radiance));
    DIO_TRY(dio_begin_scene_pass(job, *out_radiance, DIO_LOAD_CLEAR));
    return dio_job_draw(job, inputs, DIO_STAGE_PLAIN, DIO_STAGE_OPAQUE);
}

// Measured occlusion is for stills, which can afford to be drawn once more. *out_bounce is otherwise blank.
static dio_status light_indirectly(dio_job *job, dio_texture *out_bounce) {
    dio_target prepass, radiance;
    *out_bounce = job->renderer->fixtures.blank;
    DIO_TRY(dio_render_occlusion(job, &prepass));
    if (!prepass.id || !job->given.scene.occlusion_directions) return DIO_OK;
    dio_pass_inputs inputs = job->inputs;
    inputs.uniform.lod_bias = 0;
    inputs.uniform.fog_density = 0; // it lies between the surfaces and the eye, and not between each other
    DIO_TRY(draw_opaque(job, &inputs, 0, &radiance));
    return dio_gather_bounce(job, prepass, dio_target_color(radiance, 0), out_bounce);
}

static dio_status draw_sample(dio_job *job, const dio_output_sample *sample, dio_texture bounce,
                              dio_target *out_radiance) {
    dio_pass_inputs inputs = job->inputs;
    inputs.view = *sample->view;
    inputs.resources.capture = bounce.id;
    DIO_TRY(draw_opaque(job, &inputs, sample->index, out_radiance));
    inputs.resources.capture = job->inputs.resources.capture;
    return dio_draw_over_opaque(job, &inputs, *out_radiance);
}

dio_status dio_render_raster(dio_job *job) {
    const dio_target_info *target = &job->given.target_info;
    DIO_TRY(dio_lines_send(&job->renderer->lines, job->call.frame, &job->given.scene));
    DIO_TRY(dio_render_shadows(job));
    dio_texture bounce;
    DIO_TRY(light_indirectly(job, &bounce));
    dio_output_sample sample = {.count = job->given.scene.samples};
    bool is_centred = !dio_uses_msaa(job) && sample.count == 1;
    if (!is_centred && target->depth_format != DIO_FORMAT_NONE) DIO_TRY(draw_centre_depth(job, &sample.depth));
    for (; sample.index < sample.count; sample.index++) {
        dio_viewpoint view = dio_jitter(&job->inputs.view, sample.index, sample.count, target->width, target->height);
        dio_target radiance;
        sample.view = &view;
        DIO_TRY(draw_sample(job, &sample, bounce, &radiance));
        sample.radiance = dio_target_color(radiance, 0);
        if (is_centred) sample.depth = dio_target_depth(radiance);
        DIO_TRY(dio_render_glow(job, sample.radiance, &sample.glow));
        DIO_TRY(dio_output(job, &sample));
    }
    return DIO_OK;
}
