// The surfaces' shaders and draws, which are built when a kind of surface first meets a kind of pass.
#pragma once

#include "render/draw/variant_key.h"

// The program whose draw suits that batch and pass. `geometry` is what the batch is drawn with.
dio_status dio_find_variant(const dio_pass_context *context, const dio_surface_pass *pass, const dio_draw_batch *batch,
                            dio_geometry geometry, dio_program **out);

// Compiles one shader for the surface, to learn whether its hook is sound, and keeps nothing.
dio_status dio_check_variant(const dio_pass_context *context, const dio_retained_surface *surface);

// A compute shader that lights plain materials, such as those of a G-buffer.
dio_status dio_find_lighting_kernel(const dio_pass_context *context, const char *shader, dio_pass_key pass,
                                    dio_compute *out);

// Draws a full-screen shader that imports the pass's "features", in the open pass. It gets those of the pass's bindings
// and of the values that it uses.
dio_status dio_draw_lighting_effect(const dio_pass_context *context, const char *shader, const char *entry,
                                    const dio_surface_pass *pass, const dio_value *values, size_t value_count);
