// STL (3D Systems, "StereoLithography Interface Specification", 1989): bare triangles, in a binary or a text form.
//
// The normals in a file are ignored. They are flat at best, and often zero or wrong, so the builder makes smooth ones
// from the order of the corners. STL has no units. It is for printers, which build upwards along Z.
#include "formats/stl/solids.h"

bool dio_is_stl(model_bytes file) {
    return dio_stl_has_binary_size(file) || dio_stl_looks_like_text(file) || dio_stl_looks_binary(file);
}

// Many binary files start with "solid" too, so the size decides first.
dio_status dio_read_stl(model_bytes file, model_files *files, model_builder *builder) {
    (void)files;
    dio_builder_set_space(builder, DIO_UP_Z, 1);
    bool is_text = !dio_stl_has_binary_size(file) && dio_stl_looks_like_text(file) && !dio_stl_looks_binary(file);
    return is_text ? dio_stl_read_text(file, builder) : dio_stl_read_binary(file, builder);
}
