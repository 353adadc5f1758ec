// Hooks: custom materials, as WGSL that runs inside the renderer's shader for the surfaces that carry it. Layer:
// render.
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
// read, and what it returns is lit, shadowed and fogged. It can change the strength of a layer such as clearcoat only
// if the material has some of that layer, and its alpha counts only if the material is masked or blended. It may
// `discard` on any material.
//
// A hook has the scene's `time`, the surface's `hook_values`, up to 6 instance attributes, and whatever uniforms,
// textures, samplers and buffers it declares in @group(3). If it imports "diorama/render/behind", it can read the depth
// and colour of the opaque surfaces, and is drawn after them. docs/effects.md has examples, and docs/wgsl-reference.md
// the fields of those structs.
#ifndef DIORAMA_HOOK_H
#define DIORAMA_HOOK_H

#include <diorama/renderer.h>

// Copies the module's source and the functions' names, one of which may be NULL. It names no device, so a mistake in
// the WGSL is an error of the first render that uses it, with the path "hook" and the line.
DIO_API dio_status dio_hook_create(const char *source, const char *vertex_function, const char *material_function,
                                   dio_hook *out);

// The same from a file, which may import others. All are read now, so it can fail with DIO_IO, DIO_WGSL_SYNTAX or
// DIO_WGSL_IMPORT.
DIO_API dio_status dio_hook_load(const char *path, const char *vertex_function, const char *material_function,
                                 dio_hook *out);

// Sets what the hook declares, by the names that dio_draw_set takes, for all of its surfaces and all later renders.
// Numbers are copied and must be finite; resources are borrowed. A uniform is zero until it is set. A name or a value
// that does not fit is an error of the next render, as is a texture, sampler or buffer that was never set. The next
// call of this function drops any value that a render has refused.
DIO_API dio_status dio_hook_set(dio_hook hook, const dio_value *values, size_t count);

// Reads a loaded hook's files again. If they have changed, it compiles them for the surfaces that had the hook in this
// renderer's last renders, and changes over with the values that still fit. A broken edit returns its error once and
// keeps the last good version. While no such surface has the hook, an edit waits. `out_changed` may be NULL.
DIO_API dio_status dio_hook_reload(dio_hook hook, dio_renderer renderer, bool *out_changed);

// The same with a new source from memory. If no surface has the hook, it is taken unchecked.
DIO_API dio_status dio_hook_replace(dio_hook hook, dio_renderer renderer, const char *source);

// A surface that still carries it then fails with DIO_HANDLE.
DIO_API void dio_hook_destroy(dio_hook hook);

#endif
