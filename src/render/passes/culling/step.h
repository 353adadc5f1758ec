// One dispatch of a shader of shaders/render/culling/.
#pragma once

#include "base/error.h"
#include "render/core/context.h"
#include "render/store/texel_table.h"

static inline dio_status dio_run_cull_step(const dio_pass_context *context, const char *shader, const char *entry,
                                           uint32_t x, uint32_t y, const dio_value *values, size_t value_count) {
    dio_shader_module tables = dio_table_sources(context->call.device, true);
    dio_kernel_desc kernel = {shader, entry, &tables, 1};
    return dio_run_kernel(context->programs, context->call.frame, &kernel, x, y, values, value_count);
}
