// Kernels that call hooks. Such a kernel imports the generated module "hooks", which exports:
//
//     const ATTRIBUTES = 2u;               // the most that any of the hooks reads
//     alias Attributes = array<vec4u, 6>;  // as dio_copy_hook_attributes lays them out
//     fn hookVertex(place: u32, value: Vertex, attributes: Attributes) -> Vertex
//     fn hookMaterial(place: u32, value: Material, point: SurfacePoint, attributes: Attributes) -> Material
//
// `place` is the hook's among the uses that the kernel was found with.
#pragma once

#include "render/core/hook_rewrite.h"
#include "render/core/programs.h"

// As dio_find_kernel, for 1 to DIO_MOST_KERNEL_HOOKS hooks, whose values it sets.
dio_status dio_find_hooked_kernel(dio_programs *programs, dio_gpu gpu, const dio_kernel_desc *desc,
                                  const dio_hook_use *uses, size_t use_count, dio_compute *out);
