#include "render/draw/hook_errors.h"

#include "base/error.h"

#include <string.h>

static const char signatures[] =
    "Declare the material function as `export fn NAME(m: Material, p: SurfacePoint, i: Instance) -> Material`, and the "
    "vertex function as `export fn NAME(v: Vertex, i: Instance) -> Vertex`.";

// By naga's words.
static const struct {
    const char *symptom, *fix;
} usual_mistakes[] = {
    {"conflict with other resource", "Put the hook's bindings in @group(3), each with its own @binding."},
    {"invalid field accessor", "See the fields of each struct in docs/wgsl-reference.md. An Instance has only the "
                               "attributes of the surface's collection."},
};

dio_status dio_explain_hook_error(const dio_hook_source *hook) {
    static const char generated[] = "variant:"; // it holds the calls of the hook's functions
    const dio_error *error = dio_last_error();
    const char *path = error->path, *fix = error->fix;
    for (size_t i = 0; i < DIO_COUNT_OF(usual_mistakes); i++) {
        if (strstr(error->message, usual_mistakes[i].symptom)) fix = usual_mistakes[i].fix;
    }
    if (strncmp(path, generated, strlen(generated)) == 0) path = hook->code.modules[0].name, fix = signatures;
    dio_status status = error->status;
    return dio_fail_with_fix(status, path, fix, "%s", error->message);
}
