#include "base/error.h"

#include <diorama/outputs.h>

dio_status dio_pick_begin(dio_texture ids, uint32_t x, uint32_t y, dio_readback *out) {
    dio_texture_info info = dio_texture_info_defaults();
    DIO_TRY(dio_texture_get_info(ids, &info));
    if (info.format != DIO_FORMAT_RGBA32_UINT) {
        return dio_fail(DIO_ARGUMENT, "ids", "is %s, and an id output is rgba32uint", dio_format_name(info.format));
    }
    return dio_readback_from_texture(ids, &(dio_region){.x = x, .y = y, .width = 1, .height = 1, .layers = 1}, out);
}

dio_status dio_pick_poll(dio_readback readback, bool *out_ready, dio_pick *out) {
    DIO_REQUIRE(out_ready);
    DIO_REQUIRE(out);
    DIO_TRY(dio_readback_poll(readback, out_ready));
    return *out_ready ? dio_readback_get_bytes(readback, out, sizeof *out) : DIO_OK;
}
