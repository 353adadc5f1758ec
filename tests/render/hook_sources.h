// The WGSL round the statements of a test's hook, for the rasterisers and the tracer alike.
#pragma once

#define IMPORTS                                                     \
    "import { Vertex, SurfacePoint } from \"diorama/render/hook\";" \
    "import { Material } from \"diorama/pbr/material\"; import { Instance } from \"instance\";\n"
#define PAINT(statements)                                                                                 \
    "export fn paint(material: Material, point: SurfacePoint, instance: Instance) -> Material { var m = " \
    "material;\n" statements "\nreturn m; }\n"
#define MOVE(statements) \
    "export fn shift(vertex: Vertex, instance: Instance) -> Vertex { var v = vertex;\n" statements "\nreturn v; }\n"
