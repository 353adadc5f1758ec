#include "render/extra_outputs.h"

#include "base/error.h"
#include "render/output.h"

dio_status dio_draw_all_but_ground(dio_job *job, const dio_pass_inputs *inputs, dio_draw_stage last) {
    DIO_TRY(dio_job_draw(job, inputs, DIO_STAGE_PLAIN, DIO_STAGE_OPAQUE));
    return dio_job_draw(job, inputs, DIO_STAGE_TRANSMISSIVE, last);
}

dio_status dio_spare_depth(dio_job *job, dio_texture *out) {
    dio_scratch_spec spec = dio_job_spec(job, DIO_FORMAT_DEPTH32_FLOAT, DIO_FORMAT_NONE);
    return dio_scratch_texture(&job->state->scratch, job->call.gpu, DIO_SCRATCH_SPARE_DEPTH, &spec, out);
}

dio_status dio_render_extra_outputs(dio_job *job) {
    for (uint32_t kind = 0; kind <= DIO_OUTPUT_ID; kind++) {
        dio_texture texture = job->given.scene.outputs[kind], depth;
        if (!texture.id) continue;
        dio_target target;
        DIO_TRY(dio_spare_depth(job, &depth));
        DIO_TRY(dio_scratch_pair(&job->state->scratch, DIO_SCRATCH_OUTPUT + kind, texture, depth, &target));
        dio_pass_inputs inputs = dio_unlit_inputs(&job->inputs, kind == DIO_OUTPUT_ID ? DIO_PASS_ID : DIO_PASS_OUTPUT);
        inputs.uniform.output = kind;
        inputs.uniform.lod_bias = 0;
        DIO_TRY(dio_begin_empty_pass(job, target));
        DIO_TRY(dio_draw_all_but_ground(job, &inputs, DIO_STAGE_BLENDED));
    }
    return dio_frame_end_pass(job->call.frame);
}
