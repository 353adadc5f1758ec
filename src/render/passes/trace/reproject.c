#include "render/passes/trace/reproject.h"

#include "base/error.h"

static dio_status fit_buffers(dio_past_film *past, dio_gpu gpu, size_t pixels) {
    if (past->pixels != pixels) past->kept = (dio_frame_work){0};
    past->pixels = pixels;
    DIO_TRY(dio_fit_buffer(&past->priors, gpu, pixels * sizeof(dio_vec4)));
    DIO_TRY(dio_fit_buffer(&past->pasts, gpu, pixels * sizeof(dio_vec4)));
    DIO_TRY(dio_fit_buffer(&past->blended_sums, gpu, pixels * sizeof(dio_vec4)));
    return dio_fit_buffer(&past->remoteness, gpu, pixels * sizeof(float));
}

static dio_status run_step(const dio_tracing *tracing, const char *entry, const dio_film *film,
                           const dio_past_film *past) {
    const dio_view_uniform *view = &tracing->view->uniform;
    return dio_trace_step(
        tracing, "diorama/trace/reproject", entry,
        DIO_VALUES(
            dio_bytes("view", view, sizeof *view), DIO_UINTS("job.size", film->width, film->height),
            DIO_UINTS("job.pastSize", past->width, past->height), DIO_FLOATS("job.samples", (float)film->sample_count),
            DIO_RESOURCE("lightSums", film->strips[0].light_sums), DIO_RESOURCE("covers", film->strips[0].covers),
            DIO_RESOURCE("priors", past->priors), DIO_RESOURCE("pasts", past->pasts),
            DIO_RESOURCE("pastRemoteness", past->remoteness), DIO_RESOURCE("blendedSums", past->blended_sums)),
        dio_groups_over(film->width), dio_groups_over(film->height));
}

dio_status dio_reproject(const dio_tracing *tracing, const dio_film *film, bool is_new, dio_past_film *past,
                         dio_buffer *out_sums) {
    const dio_pass_view *view = tracing->view;
    const dio_render_call *call = &tracing->context->call;
    DIO_TRY(fit_buffers(past, call->gpu, (size_t)view->width * view->height));
    // The view's last camera must be the one that it was kept with.
    bool is_usable = dio_work_holds(&past->kept, call) && view->has_history && past->render + 1 == view->history->age &&
                     past->scene == film->scene && !view->given->trace.restart;
    if (!is_usable) past->width = past->height = 0;
    if (is_new || !is_usable) DIO_TRY(run_step(tracing, "recall", film, past));
    DIO_TRY(run_step(tracing, "blend", film, past));
    past->width = film->width;
    past->height = film->height;
    past->scene = film->scene;
    past->render = view->history->age;
    past->kept = dio_work_encoded(call);
    *out_sums = past->blended_sums;
    return DIO_OK;
}

void dio_past_film_free(dio_past_film *past) {
    dio_buffer_destroy(past->priors);
    dio_buffer_destroy(past->pasts);
    dio_buffer_destroy(past->remoteness);
    dio_buffer_destroy(past->blended_sums);
    *past = (dio_past_film){0};
}
