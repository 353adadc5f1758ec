// Inputs of any size. Each function makes one with `n` of something, gives it to the library, and cleans up.
#pragma once

#include "support/test.h"

dio_status load_wide_model(size_t n);
dio_status load_deep_model(size_t n);
dio_status load_model_of_meshes(size_t n);
dio_status load_model_of_channels(size_t n);
dio_status load_model_of_vertices(size_t n);
dio_status load_model_of_instances(size_t n); // n by n

dio_status decode_rows(size_t n);
dio_status compile_functions(size_t n);
dio_status compile_members(size_t n);
dio_status encode_draws(size_t n);

dio_status chain_nodes(size_t n);
dio_status fill_collection(size_t n);
dio_status make_plane(size_t n);

dio_status rasterize_surfaces(size_t n);
dio_status trace_surfaces(size_t n);
dio_status rasterize_lights(size_t n);
