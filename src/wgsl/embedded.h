// The .wgsl files under shaders/, compiled into the library by cmake/EmbedShaders.cmake.
#pragma once

typedef struct dio_embedded_shader {
    const char *path; // relative to shaders/, such as "std/scene.wgsl"
    const char *text;
} dio_embedded_shader;

// Each ends with a row whose path is NULL. The first has the modules that any program may import, and the second those
// of the renderer, which in a browser only a program that uses the renderer has.
extern const dio_embedded_shader dio_embedded_shaders[], dio_renderer_shaders[];

#ifdef __EMSCRIPTEN__
// A page's program may fetch the modules when it needs them. It then defines both tables as empty, and this
// function: the lasting text of a module such as "diorama/render/view.wgsl", or NULL. web/viewer/device.c does so.
const char *dio_fetched_shader(const char *name);
#endif
