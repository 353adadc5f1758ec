// Shaders: WGSL with imports, compiled for a device. Layer: gpu.
//
// An import names one of the options' modules, a file relative to the importing one, or a module that is built in:
// docs/wgsl-reference.md lists those. An error's path is the author's file and line.
#ifndef DIORAMA_SHADER_H
#define DIORAMA_SHADER_H

#include <diorama/gpu.h>

DIO_HANDLE_TYPE(dio_shader);

// A module in memory, which shaders import by this name. Its layout is frozen.
typedef struct dio_shader_module {
    const char *name;
    const char *source;
} dio_shader_module;

typedef struct dio_shader_options {
    size_t struct_size;
    const char *name; // of a source in memory, for messages; relative imports start from its folder
    const dio_shader_module *modules;
    size_t module_count;
    bool imported_bindings; // lets imported modules declare bindings
    bool no_files;          // refuses to import files
    // A bit for each @group whose names are kept apart from the rest, for WGSL of another author's. They are set with
    // the group's number in front, as in "3:tint", and their uniforms are zero until then. Where several authors share
    // the group, "3@8-15:tint" looks only at its bindings from 8 to 15.
    uint8_t scoped_groups;
    bool reserved[5];
} dio_shader_options;
DIO_DEFAULTS(dio_shader_options, dio_shader);

// Compiles a terminated string. Fails with DIO_WGSL_SYNTAX, DIO_WGSL_IMPORT or DIO_WGSL_COMPILE.
DIO_API dio_status dio_shader_create(dio_gpu gpu, const char *source, const dio_shader_options *options,
                                     dio_shader *out);

// The same from a file, or from a module that is built in if the path starts with "diorama/".
DIO_API dio_status dio_shader_load(dio_gpu gpu, const char *path, const dio_shader_options *options, dio_shader *out);

// Reads the shader's files again, and compiles them if they have changed. Its draws and computes change over with the
// values that still fit, and their bundles become stale. A broken edit returns its error once and keeps the last good
// shader; a draw that the new one does not suit gives a warning and does the same. `out_changed` may be NULL.
DIO_API dio_status dio_shader_reload(dio_shader shader, bool *out_changed);

// The same with a new source from memory, and the options that the shader was created with.
DIO_API dio_status dio_shader_replace(dio_shader shader, const char *source);

// Reads a shader's file and those that it imports, with no device. Each becomes a module named by its path, the
// shader's own first, so that they can be compiled later as they are now. Release *out_modules with dio_free. Fails
// with DIO_IO, DIO_WGSL_SYNTAX or DIO_WGSL_IMPORT.
DIO_API dio_status dio_shader_read_files(const char *path, const dio_shader_options *options,
                                         dio_shader_module **out_modules, size_t *out_count);

// Draws and computes that were made from it keep working.
DIO_API void dio_shader_destroy(dio_shader shader);

#endif
