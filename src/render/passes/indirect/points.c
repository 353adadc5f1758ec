#include "render/passes/indirect/points.h"

#include "base/error.h"

// Mesa's CPU driver ends every loop of a thread that has run 65,535 iterations in all, and a desktop's watchdog ends a
// dispatch that takes two seconds.
enum { SAMPLES_PER_DISPATCH = 4 };

static dio_status run_over_grid(const dio_indirect_job *job, dio_compute kernel, const dio_indirect_step *step) {
    const dio_indirect_grid *grid = &job->uniform.indirect;
    return dio_indirect_dispatch(job, kernel, step, dio_groups_over(grid->width), dio_groups_over(grid->height));
}

static dio_texture velocities_of(const dio_indirect_job *job) {
    return job->prepass->velocity.id ? job->prepass->velocity : job->context->fallbacks->texture;
}

dio_status dio_choose_points(const dio_indirect_job *job, dio_buffer points) {
    const dio_bound_environment *environment = job->view->environment;
    dio_compute kernel;
    DIO_TRY(dio_indirect_kernel(job, "diorama/indirect/choose_points", "cs_main", &kernel));
    DIO_TRY(dio_compute_set(kernel,
                            DIO_VALUES(DIO_PREPASS_VALUES(job->prepass), DIO_RESOURCE("velocities", velocities_of(job)),
                                       DIO_RESOURCE("diffuseCube", environment->diffuse),
                                       DIO_RESOURCE("specularCube", environment->specular),
                                       DIO_RESOURCE("linearSampler", job->context->fallbacks->linear),
                                       DIO_RESOURCE("chosenPoints", points))));
    return run_over_grid(job, kernel, &(dio_indirect_step){0});
}

static dio_status gather_up_to(const dio_indirect_job *job, dio_compute kernel, uint32_t end, dio_indirect_step *step) {
    for (; step->first_sample < end; step->first_sample = step->end_sample) {
        step->end_sample = DIO_MIN(step->first_sample + SAMPLES_PER_DISPATCH, end);
        DIO_TRY(run_over_grid(job, kernel, step));
    }
    return DIO_OK;
}

dio_status dio_gather_samples(const dio_indirect_job *job, dio_buffer points, dio_buffer cache, dio_indirect_step step,
                              dio_buffer samples) {
    dio_compute gather, allot;
    DIO_TRY(dio_indirect_ray_kernel(job, "diorama/indirect/gather", &gather));
    DIO_TRY(dio_compute_set(gather, DIO_VALUES(DIO_RESOURCE("points", points), DIO_RESOURCE("cache", cache),
                                               DIO_RESOURCE("gathered", samples))));
    DIO_TRY(gather_up_to(job, gather, step.end_sample, &step));
    if (step.end_sample >= step.most_samples) return DIO_OK;
    DIO_TRY(dio_indirect_kernel(job, "diorama/indirect/allot", "cs_main", &allot));
    DIO_TRY(dio_compute_set(allot, DIO_VALUES(DIO_RESOURCE("points", points), DIO_RESOURCE("gathered", samples))));
    DIO_TRY(run_over_grid(job, allot, &step));
    return gather_up_to(job, gather, step.most_samples, &step);
}

dio_status dio_accumulate_light(const dio_indirect_job *job, dio_buffer samples, dio_lit_points before,
                                const dio_indirect_step *step, dio_lit_points now) {
    dio_compute kernel;
    DIO_TRY(dio_indirect_kernel(job, "diorama/indirect/accumulate", "cs_main", &kernel));
    DIO_TRY(dio_compute_set(kernel, DIO_VALUES(DIO_RESOURCE("points", now.points), DIO_RESOURCE("gathered", samples),
                                               DIO_RESOURCE("velocities", velocities_of(job)),
                                               DIO_RESOURCE("previousPoints", before.points),
                                               DIO_RESOURCE("previousLight", before.light),
                                               DIO_RESOURCE("accumulated", now.light))));
    return run_over_grid(job, kernel, step);
}

dio_status dio_denoise_light(const dio_indirect_job *job, dio_lit_points noisy, const dio_buffer spare[2],
                             uint32_t passes, dio_buffer *out) {
    dio_compute kernel;
    *out = noisy.light;
    DIO_TRY(dio_indirect_kernel(job, "diorama/indirect/denoise", "cs_main", &kernel));
    for (uint32_t i = 0; i < passes; i++) {
        DIO_TRY(dio_compute_set(kernel, DIO_VALUES(DIO_RESOURCE("points", noisy.points), DIO_RESOURCE("noisy", *out),
                                                   DIO_RESOURCE("denoised", spare[i % 2]))));
        DIO_TRY(run_over_grid(job, kernel, &(dio_indirect_step){.spacing = 1U << i}));
        *out = spare[i % 2];
    }
    return DIO_OK;
}
