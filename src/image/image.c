#include "image/image.h"

#include "base/error.h"
#include "base/handle.h"
#include "base/memory.h"

#include <string.h>

static const dio_kind image_kind = {"image"};

typedef struct image_object {
    dio_pixels pixels;
    dio_basis basis;
} image_object;

// The pixels follow the object in one block, on a cache line of their own.
enum { PIXELS_OFFSET = 64 };
_Static_assert(sizeof(image_object) <= PIXELS_OFFSET, "the object must fit before the pixels");

static dio_status check_shape(const dio_pixels *shape) {
    if (shape->type != DIO_PIXEL_UINT8 && shape->type != DIO_PIXEL_FLOAT32) {
        return dio_fail(DIO_ARGUMENT, "pixels.type", "%d is not a pixel type", (int)shape->type);
    }
    if (shape->width == 0 || shape->height == 0) {
        return dio_fail(DIO_ARGUMENT, "pixels", "the size is %u x %u; neither may be 0", shape->width, shape->height);
    }
    // Small enough that sizes in either pixel type, and a row's length in bytes, overflow nothing in any codec.
    if (DIO_MAX(shape->width, shape->height) > 1U << 24 || (uint64_t)shape->width * shape->height > PTRDIFF_MAX / 32) {
        return dio_fail(DIO_LIMIT, "pixels", "%u x %u pixels are more than an image can hold", shape->width,
                        shape->height);
    }
    return DIO_OK;
}

dio_status dio_check_pixels(const dio_pixels *pixels) {
    DIO_REQUIRE(pixels);
    DIO_TRY(check_shape(pixels));
    DIO_REQUIRE(pixels->data);
    return DIO_OK;
}

static size_t size_in_bytes(const dio_pixels *pixels) {
    return (size_t)pixels->width * pixels->height * dio_pixel_size(pixels->type);
}

static void free_image(image_object *image) {
    if (image) dio_free(image->basis.blocks);
    dio_free(image);
}

dio_status dio_image_make(const dio_pixels *shape, dio_fill_fn fill, void *context, dio_image *out) {
    DIO_TRY(check_shape(shape));
    image_object *image = dio_allocate_raw(1, PIXELS_OFFSET + size_in_bytes(shape));
    if (!image) return DIO_OUT_OF_MEMORY;
    void *data = (char *)image + PIXELS_OFFSET;
    *image = (image_object){.pixels = {shape->width, shape->height, shape->type, data}};
    dio_status status = fill(data, context);
    if (!status) status = dio_handle_create(&image_kind, image, &out->id);
    if (status) free_image(image);
    return status;
}

void dio_keep_basis(void *data, dio_basis basis) {
    ((image_object *)((char *)data - PIXELS_OFFSET))->basis = basis;
}

static dio_status copy_pixels(void *data, void *context) {
    const dio_pixels *pixels = context;
    memcpy(data, pixels->data, size_in_bytes(pixels));
    return DIO_OK;
}

dio_status dio_image_create(const dio_pixels *pixels, dio_image *out) {
    DIO_TRY(dio_check_pixels(pixels));
    DIO_REQUIRE(out);
    dio_pixels source = *pixels;
    return dio_image_make(pixels, copy_pixels, &source, out);
}

dio_status dio_image_get_pixels(dio_image image, dio_pixels *out) {
    DIO_REQUIRE(out);
    const image_object *object = dio_handle_get(&image_kind, image.id, "image");
    if (!object) return DIO_HANDLE;
    *out = object->pixels;
    return DIO_OK;
}

const dio_basis *dio_image_basis(dio_image image) {
    const image_object *object = dio_handle_find(&image_kind, image.id);
    return object ? &object->basis : NULL;
}

uint32_t dio_image_block_mips(dio_image image) {
    const dio_basis *basis = dio_image_basis(image);
    return basis ? basis->mips : 0;
}

bool dio_image_is_live(dio_image image) {
    return dio_handle_find(&image_kind, image.id) != NULL;
}

void dio_image_destroy(dio_image image) {
    free_image(dio_handle_destroy(&image_kind, image.id));
}
