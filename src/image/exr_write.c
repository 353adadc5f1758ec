// Writes scanline EXR: ZIP compression, and RGBA with premultiplied alpha or else the one channel Y.
#include "base/memory.h"
#include "image/color.h"
#include "image/exr.h"

#include <string.h>

enum { ZIP_CHUNK_ROWS = 16 };

typedef struct exr_picture {
    uint32_t width, height;
    const char *letters; // of the channels, in the order that a pixel has them
    exr_pixel_type_t stored_type;
    const float *values;
} exr_picture;

// The table of chunks is written last, into a gap left after the header. A failed append sticks in the text.
static int64_t write_at(exr_const_context_t context, void *user_data, const void *bytes, uint64_t size, uint64_t offset,
                        exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    static const char zeros[4096];
    dio_text *out = user_data;
    while (out->length < offset && !out->status) {
        dio_text_append(out, zeros, (size_t)DIO_MIN(offset - out->length, sizeof zeros));
    }
    if (out->status) return (int64_t)size;
    size_t overwritten = (size_t)DIO_MIN(out->length - offset, size);
    if (overwritten) memcpy(out->chars + offset, bytes, overwritten);
    dio_text_append(out, (const char *)bytes + overwritten, (size_t)size - overwritten);
    return (int64_t)size;
}

static exr_result_t write_header(exr_context_t context, const exr_picture *pixels) {
    int part = 0;
    DIO_EXR_TRY(exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part));
    DIO_EXR_TRY(exr_initialize_required_attr_simple(context, part, (int32_t)pixels->width, (int32_t)pixels->height,
                                                    EXR_COMPRESSION_ZIP));
    for (const char *letter = pixels->letters; *letter; letter++) {
        const char name[] = {*letter, '\0'};
        DIO_EXR_TRY(exr_add_channel(context, part, name, pixels->stored_type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    return exr_write_header(context);
}

static exr_result_t write_chunk(exr_context_t context, const char *letters, int y, const void *rows,
                                exr_encode_pipeline_t *pipeline) {
    exr_chunk_info_t chunk;
    DIO_EXR_TRY(exr_write_scanline_chunk_info(context, 0, y, &chunk));
    DIO_EXR_TRY((y == 0 ? exr_encoding_initialize : exr_encoding_update)(context, 0, &chunk, pipeline));
    for (int i = 0; i < pipeline->channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        size_t component = strcspn(letters, channel->channel_name);
        dio_exr_use_float_rgba(channel, chunk.width);
        channel->user_pixel_stride = (int32_t)(strlen(letters) * sizeof(float));
        channel->user_line_stride = chunk.width * channel->user_pixel_stride;
        channel->encode_from_ptr = (const uint8_t *)rows + component * sizeof(float);
    }
    DIO_EXR_TRY(exr_encoding_choose_default_routines(context, 0, pipeline));
    return exr_encoding_run(context, 0, pipeline);
}

static exr_result_t write_chunks(exr_context_t context, const exr_picture *pixels, dio_color *rows) {
    const size_t channels = strlen(pixels->letters);
    exr_encode_pipeline_t pipeline = {.pipe_size = sizeof pipeline};
    exr_result_t result = EXR_ERR_SUCCESS;
    for (size_t y = 0; y < pixels->height && result == EXR_ERR_SUCCESS; y += ZIP_CHUNK_ROWS) {
        size_t count = DIO_MIN(pixels->height - y, ZIP_CHUNK_ROWS) * pixels->width;
        memcpy(rows, pixels->values + y * pixels->width * channels, count * channels * sizeof(float));
        if (channels == 4) dio_premultiply(rows, count);
        result = write_chunk(context, pixels->letters, (int)y, rows, &pipeline);
    }
    exr_encoding_destroy(context, &pipeline);
    return result;
}

static dio_status write_picture(const exr_picture *pixels, dio_text *out) {
    dio_color *rows = dio_allocate_raw(pixels->width, ZIP_CHUNK_ROWS * sizeof *rows);
    if (!rows) return DIO_OUT_OF_MEMORY;
    exr_context_initializer_t settings = dio_exr_settings(out);
    settings.write_fn = write_at;
    settings.zip_level = 1;
    exr_context_t context = NULL;
    exr_result_t result = exr_start_write(&context, "memory", EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result) result = write_header(context, pixels);
    if (!result) result = write_chunks(context, pixels, rows);
    exr_result_t finished = exr_finish(&context);
    dio_free(rows);
    if (!result && !finished) return DIO_OK;
    return dio_fail(DIO_OUT_OF_MEMORY, "", "cannot encode the EXR: %s",
                    dio_exr_message(result ? result : finished).text);
}

dio_status dio_write_exr(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out) {
    const exr_pixel_type_t type = options->half_float ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
    return write_picture(&(exr_picture){pixels->width, pixels->height, "RGBA", type, pixels->data}, out);
}

dio_status dio_write_exr_gray(const dio_gray_pixels *gray, dio_text *out) {
    return write_picture(&(exr_picture){gray->width, gray->height, "Y", EXR_PIXEL_FLOAT, gray->data}, out);
}
