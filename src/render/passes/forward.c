#include "render/passes/forward.h"

#include "base/error.h"
#include "render/draw/batches.h"
#include "render/draw/targets.h"
#include "render/passes/early_depth.h"

dio_status dio_forward_pass(const dio_pass_context *context, const dio_pass_view *view, const dio_lighting *lighting,
                            dio_hdr_image *out) {
    dio_surface_pass pass = dio_lit_pass(context, view, lighting);
    if (view->plan->resolves_edges) pass.key.writes = DIO_WRITE_RESOLVABLE;
    DIO_TRY(dio_frame_set_label(context->call.frame, "opaque"));
    DIO_TRY(dio_pool_image(context, view, view->plan->hdr_format, out));
    DIO_TRY(dio_begin_opaque_pass(context, view, out->target, DIO_LOAD_CLEAR, DIO_QUEUE_OPAQUE));
    return dio_draw_queues(context, view, &pass, DIO_QUEUE_GBUFFER, DIO_QUEUE_OPAQUE);
}
