#include "render/bloom.h"

#include "base/error.h"
#include "render/output.h"

typedef struct blur_step {
    const char *entry;
    dio_scratch_role role;
    uint32_t level; // the result has the picture's size shifted right by this
    dio_texture source, finer;
    float source_share;
} blur_step;

static dio_status run(dio_job *job, const blur_step *step, dio_texture *out) {
    dio_scratch_spec spec = dio_job_spec(job, job->renderer->radiance_format, DIO_FORMAT_NONE);
    spec.width = DIO_MAX(spec.width >> step->level, 1);
    spec.height = DIO_MAX(spec.height >> step->level, 1);
    dio_target target;
    DIO_TRY(dio_job_target(job, step->role, spec, &target));
    *out = dio_target_color(target, 0);
    DIO_TRY(dio_begin_covering_pass(job, target));
    dio_effect_spec effect = {"diorama/render/bloom", step->entry, DIO_BLEND_NONE, DIO_COMPARE_NONE};
    return dio_draw_effect(&job->renderer->effects, job->call.frame, &effect,
                           DIO_VALUES(DIO_RESOURCE("source", step->source), DIO_RESOURCE("finer", step->finer),
                                      DIO_RESOURCE("linear", job->renderer->fixtures.linear),
                                      DIO_FLOATS("sourceShare", step->source_share, 0, 0, 0)));
}

// The result is the mean of every level, each twice as wide as the one before.
dio_status dio_render_glow(dio_job *job, dio_texture radiance, dio_texture *out) {
    *out = (dio_texture){0};
    if (job->given.scene.bloom == 0) return DIO_OK;
    dio_texture levels[DIO_BLOOM_LEVELS + 1] = {radiance};
    uint32_t count = 0, side = DIO_MIN(job->given.target_info.width, job->given.target_info.height);
    do {
        blur_step step = {"halve", DIO_SCRATCH_BLOOM + count, count + 1, levels[count], {0}, 1};
        DIO_TRY(run(job, &step, &levels[++count]));
    } while (count < DIO_BLOOM_LEVELS && side >> count >= 16);
    *out = levels[count];
    for (uint32_t level = count - 1; level > 0; level--) {
        float coarser = (float)(count - level);
        blur_step step = {"redouble",    DIO_SCRATCH_BLOOM + DIO_BLOOM_LEVELS + level,
                          level,         *out,
                          levels[level], coarser / (coarser + 1)};
        DIO_TRY(run(job, &step, out));
    }
    return DIO_OK;
}
