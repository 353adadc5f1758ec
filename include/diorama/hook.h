// Hooks: the application's WGSL, run inside the renderer's shader for the surfaces that carry it. Layer: render.
//
// A hook is a module that exports one or both of these functions, under names of its choice:
//
//     import { Vertex, SurfacePoint } from "diorama/render/hook";
//     import { Material } from "diorama/pbr/material";
//     import { Instance } from "instance"; // has the attributes of the surface's collection that the hook names
//
//     export fn sway(vertex: Vertex, instance: Instance) -> Vertex { ... }
//     export fn tint(material: Material, point: SurfacePoint, instance: Instance) -> Material { ... }
//
// The first runs after morphing and skinning; a surface that has it is never culled. The second runs after the maps are
// read. It can change the strength of a layer such as clearcoat only if the material has some of that layer. A hook
// declares no bindings: it has the scene's `time`, the surface's `hook_values` and up to 6 instance attributes.
// docs/wgsl-reference.md has the fields of those structs.
#ifndef DIORAMA_HOOK_H
#define DIORAMA_HOOK_H

#include <diorama/surface.h>

// Copies the module's source and the functions' names, one of which may be NULL. It names no device, so a mistake in
// the WGSL is an error of the first render that uses it, with the path "hook" and the line.
DIO_API dio_status dio_hook_create(const char *source, const char *vertex_function, const char *material_function,
                                   dio_hook *out);

// A surface that still carries it then fails with DIO_HANDLE.
DIO_API void dio_hook_destroy(dio_hook hook);

#endif
