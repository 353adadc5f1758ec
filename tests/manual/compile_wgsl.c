// Compiles each file that it is given, and prints the errors.
#include <diorama/shader.h>

#include <stdio.h>

static bool failed(dio_status status) {
    if (status) fprintf(stderr, "%s: %s\n", dio_last_error()->path, dio_last_error()->message);
    return status != DIO_OK;
}

int main(int argc, char **argv) {
    dio_gpu gpu;
    if (failed(dio_gpu_create(NULL, &gpu))) return 1;
    bool any_failed = false;
    dio_shader_options options = dio_shader_defaults();
    options.imported_bindings = true;
    options.modules = &(dio_shader_module){"instance", "export struct Instance { values: vec4f }"}; // for hooks
    options.module_count = 1;
    for (int i = 1; i < argc; i++) any_failed |= failed(dio_shader_load(gpu, argv[i], &options, &(dio_shader){0}));
    dio_gpu_destroy(gpu);
    return any_failed;
}
