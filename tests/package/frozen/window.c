// The three libraries share one allocator, one last error and one table of handles. It expects no display.
#include "check.h"

#include <diorama/diorama.h>
#include <diorama/window.h>

int main(void) {
    dio_gpu gpu;
    TRY(dio_gpu_create(NULL, &gpu));
    CHECK(dio_set_allocator(NULL) == DIO_STATE);

    dio_window window;
    dio_window_options options = dio_window_defaults();
    CHECK(options.width == 1280 && options.height == 720);
    CHECK(dio_window_create(gpu, &options, &window) == DIO_WINDOW_UNAVAILABLE);
    CHECK(dio_last_error()->status == DIO_WINDOW_UNAVAILABLE);

    dio_mesh box;
    dio_geometry geometry;
    TRY(dio_mesh_box(NULL, &box));
    TRY(dio_geometry_from_mesh(gpu, box, &geometry));
    dio_mesh_destroy(box);
    dio_gpu_destroy(gpu);
    TRY(dio_set_allocator(NULL));
    return 0;
}
