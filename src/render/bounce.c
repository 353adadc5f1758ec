#include "render/bounce.h"

#include "base/error.h"
#include "render/occlusion.h"
#include "render/output.h"

static dio_status filter(dio_job *job, const char *entry, dio_scratch_role role, dio_target prepass,
                         dio_texture *picture) {
    dio_effect_spec spec = {"diorama/render/bounce", entry, DIO_BLEND_NONE, DIO_COMPARE_NONE};
    dio_target target;
    DIO_TRY(dio_job_target(job, role, dio_job_spec(job, DIO_FORMAT_RGBA16_FLOAT, DIO_FORMAT_NONE), &target));
    DIO_TRY(dio_begin_covering_pass(job, target));
    DIO_TRY(dio_job_effect(job, &spec, &job->inputs,
                           DIO_VALUES(DIO_PREPASS_VALUES(prepass), DIO_RESOURCE("picture", *picture))));
    *picture = dio_target_color(target, 0);
    return DIO_OK;
}

dio_status dio_gather_bounce(dio_job *job, dio_target prepass, dio_texture picture, dio_texture *out) {
    *out = picture;
    DIO_TRY(filter(job, "gathered", DIO_SCRATCH_BOUNCE, prepass, out));
    return filter(job, "smoothed", DIO_SCRATCH_BOUNCE + 1, prepass, out);
}
