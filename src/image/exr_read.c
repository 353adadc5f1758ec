// Reads the display window of an EXR's first part, through OpenEXRCore, a chunk at a time on each thread.
#include "base/memory.h"
#include "image/color.h"
#include "image/exr.h"
#include "image/parallel.h"
#include "image/primaries.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { NO_CHANNEL = -1 };

typedef struct exr_reader {
    const dio_encoded *file;
    exr_context_t context;
    exr_storage_t storage;
    exr_compression_t compression;
    exr_attr_box2i_t display, data;
    int channel_of[4]; // for red, green, blue and alpha
    bool is_grey;      // red stands for all three
    dio_color_conversion conversion;
    // The chunks are a grid over the data window. A scanline file's has one column.
    int32_t chunk_width, chunk_height, columns, rows;
    dio_color *pixels;
} exr_reader;

static int64_t read_at(exr_const_context_t context, void *user_data, void *out, uint64_t size, uint64_t offset,
                       exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const dio_encoded *file = ((const exr_reader *)user_data)->file;
    if (offset >= file->size) return 0;
    size_t count = (size_t)DIO_MIN(size, file->size - offset);
    memcpy(out, file->bytes + offset, count);
    return (int64_t)count;
}

static int64_t file_size(exr_const_context_t context, void *user_data) {
    (void)context;
    return (int64_t)((const exr_reader *)user_data)->file->size;
}

static dio_status explain(const exr_reader *reader, exr_result_t result) {
    // OpenEXRCore reports a chunk that inflates to too much as a lack of memory.
    bool starved = result == EXR_ERR_OUT_OF_MEMORY && errno == ENOMEM;
    errno = 0;
    if (result == EXR_ERR_SUCCESS) return DIO_OK;
    dio_path_text message = dio_exr_message(result);
    if (starved) return dio_fail(DIO_OUT_OF_MEMORY, reader->file->label, "%s", message.text);
    return dio_fail(DIO_IMAGE_INVALID, reader->file->label, "the EXR is damaged or cut short: %s", message.text);
}

static int64_t width_of(exr_attr_box2i_t box) {
    return (int64_t)box.max.x - box.min.x + 1;
}

static int64_t height_of(exr_attr_box2i_t box) {
    return (int64_t)box.max.y - box.min.y + 1;
}

// ---- The header ----

static int find_channel(const exr_attr_chlist_t *list, const char *layer, size_t layer_length, const char *name) {
    for (int i = 0; i < list->num_channels; i++) {
        const char *candidate = list->entries[i].name.str;
        if (strncmp(candidate, layer, layer_length) == 0 && strcmp(candidate + layer_length, name) == 0) return i;
    }
    return NO_CHANNEL;
}

// Returns whether the layer has any colour.
static bool choose_layer(exr_reader *reader, const exr_attr_chlist_t *list, const char *layer, size_t layer_length) {
    static const char *const names[] = {"R", "G", "B", "A"};
    int *chosen = reader->channel_of;
    for (int c = 0; c < 4; c++) chosen[c] = find_channel(list, layer, layer_length, names[c]);
    reader->is_grey = chosen[0] == NO_CHANNEL && chosen[1] == NO_CHANNEL && chosen[2] == NO_CHANNEL;
    if (reader->is_grey) chosen[0] = find_channel(list, layer, layer_length, "Y");
    return !reader->is_grey || chosen[0] != NO_CHANNEL;
}

// Prefers channels with no layer, then the first layer with a red channel, then the only channel there is.
static bool choose_channels(exr_reader *reader, const exr_attr_chlist_t *list) {
    if (choose_layer(reader, list, "", 0)) return true;
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str, *dot = strrchr(name, '.');
        if (dot && strcmp(dot, ".R") == 0) return choose_layer(reader, list, name, (size_t)(dot + 1 - name));
    }
    reader->channel_of[0] = 0;
    reader->channel_of[3] = NO_CHANNEL;
    return list->num_channels == 1;
}

static dio_status read_channels(exr_reader *reader) {
    const exr_attr_chlist_t *list = NULL;
    DIO_TRY(explain(reader, exr_get_channels(reader->context, 0, &list)));
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &list->entries[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1 || strcmp(channel->name.str, "RY") == 0) {
            return dio_unsupported_feature(reader->file, "the chroma or subsampled channel %s", channel->name.str);
        }
    }
    if (choose_channels(reader, list)) return DIO_OK;
    return dio_unsupported_feature(reader->file, "only channels other than R, G, B and Y");
}

static void read_chromaticities(exr_reader *reader) {
    exr_attr_chromaticities_t c;
    exr_result_t result = exr_attr_get_chromaticities(reader->context, 0, "chromaticities", &c);
    if (result != EXR_ERR_SUCCESS) (void)dio_exr_message(result); // most files have none, so the complaint is dropped
    if (result != EXR_ERR_SUCCESS || reader->is_grey) return;
    dio_chromaticities stated = {{c.red_x, c.red_y, c.green_x, c.green_y, c.blue_x, c.blue_y, c.white_x, c.white_y}};
    reader->conversion = dio_conversion_to_rec709(&stated);
}

static exr_result_t read_layout(exr_reader *reader) {
    exr_context_initializer_t settings = dio_exr_settings(reader);
    settings.read_fn = read_at;
    settings.size_fn = file_size;
    settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    DIO_EXR_TRY(exr_start_read(&reader->context, "memory", &settings));
    DIO_EXR_TRY(exr_get_storage(reader->context, 0, &reader->storage));
    DIO_EXR_TRY(exr_get_compression(reader->context, 0, &reader->compression));
    DIO_EXR_TRY(exr_get_display_window(reader->context, 0, &reader->display));
    return exr_get_data_window(reader->context, 0, &reader->data);
}

// Finish reader->context whether or not this fails.
static dio_status open_exr(exr_reader *reader) {
    DIO_TRY(explain(reader, read_layout(reader)));
    if (reader->storage != EXR_STORAGE_SCANLINE && reader->storage != EXR_STORAGE_TILED) {
        return dio_unsupported_feature(reader->file, "deep pixels");
    }
    // OpenEXRCore hands these to OpenJPH, which prints its complaints about a damaged file on the standard streams.
    if (reader->compression > EXR_COMPRESSION_DWAB) return dio_unsupported_feature(reader->file, "HTJ2K compression");
    int64_t least = DIO_MIN(DIO_MIN(width_of(reader->display), height_of(reader->display)),
                            DIO_MIN(width_of(reader->data), height_of(reader->data)));
    if (least < 1 || DIO_MAX(width_of(reader->data), height_of(reader->data)) > INT32_MAX / 16) {
        return dio_damaged(reader->file, "its data window or display window is out of range");
    }
    return read_channels(reader);
}

// ---- The pixels ----

// One thread's state.
typedef struct chunk_decoder {
    exr_decode_pipeline_t pipeline;
    dio_color *colors;
} chunk_decoder;

static exr_result_t unpack_chunk(const exr_reader *reader, const exr_chunk_info_t *chunk, chunk_decoder *decoder) {
    exr_decode_pipeline_t *pipeline = &decoder->pipeline;
    DIO_EXR_TRY(
        (pipeline->channels ? exr_decoding_update : exr_decoding_initialize)(reader->context, 0, chunk, pipeline));
    for (int i = 0; i < pipeline->channel_count; i++) {
        dio_exr_use_float_rgba(&pipeline->channels[i], chunk->width);
        pipeline->channels[i].decode_to_ptr = NULL;
    }
    for (size_t c = 0; c < 4; c++) {
        if (reader->channel_of[c] == NO_CHANNEL) continue;
        pipeline->channels[reader->channel_of[c]].decode_to_ptr = (uint8_t *)decoder->colors + c * sizeof(float);
    }
    DIO_EXR_TRY(exr_decoding_choose_default_routines(reader->context, 0, pipeline));
    return exr_decoding_run(reader->context, 0, pipeline);
}

static void finish_colors(const exr_reader *reader, const dio_color *stored, size_t count, dio_color *out) {
    bool has_alpha = reader->channel_of[3] != NO_CHANNEL;
    for (size_t i = 0; i < count; i++) {
        dio_color color = stored[i];
        if (reader->is_grey) color[1] = color[2] = color[0];
        if (!has_alpha) color[3] = 1;
        out[i] = color;
    }
    dio_convert_colors(&reader->conversion, out, count);
    if (has_alpha) dio_unpremultiply(out, count);
}

static dio_status decode_chunk(const exr_reader *reader, int column, int row, chunk_decoder *decoder) {
    exr_attr_box2i_t display = reader->display;
    int32_t left = reader->data.min.x + column * reader->chunk_width;
    int32_t top = reader->data.min.y + row * reader->chunk_height;
    exr_chunk_info_t chunk;
    DIO_TRY(explain(reader, reader->storage == EXR_STORAGE_TILED
                                ? exr_read_tile_chunk_info(reader->context, 0, column, row, 0, 0, &chunk)
                                : exr_read_scanline_chunk_info(reader->context, 0, top, &chunk)));
    if (chunk.width > reader->chunk_width || chunk.height > reader->chunk_height || chunk.packed_size == 0) {
        return dio_damaged(reader->file, "the chunk at %d, %d has the wrong size", left, top);
    }
    int64_t x0 = DIO_MAX(left, display.min.x), x1 = DIO_MIN((int64_t)left + chunk.width - 1, display.max.x);
    int64_t y0 = DIO_MAX(top, display.min.y), y1 = DIO_MIN((int64_t)top + chunk.height - 1, display.max.y);
    if (x0 > x1 || y0 > y1) return DIO_OK;
    DIO_TRY(explain(reader, unpack_chunk(reader, &chunk, decoder)));
    for (int64_t y = y0; y <= y1; y++) {
        finish_colors(reader, decoder->colors + (y - top) * chunk.width + (x0 - left), (size_t)(x1 - x0 + 1),
                      reader->pixels + (y - display.min.y) * width_of(display) + (x0 - display.min.x));
    }
    return DIO_OK;
}

static dio_status decode_chunk_rows(size_t begin, size_t end, void *context) {
    const exr_reader *reader = context;
    chunk_decoder decoder = {.pipeline.pipe_size = sizeof decoder.pipeline};
    decoder.colors = dio_allocate((size_t)reader->chunk_width * (size_t)reader->chunk_height, sizeof(dio_color));
    if (!decoder.colors) return DIO_OUT_OF_MEMORY;
    dio_status status = DIO_OK;
    for (size_t row = begin; row < end && !status; row++) {
        for (int column = 0; column < reader->columns && !status; column++) {
            status = decode_chunk(reader, column, (int)row, &decoder);
        }
    }
    exr_decoding_destroy(reader->context, &decoder.pipeline);
    dio_free(decoder.colors);
    return status;
}

static dio_status plan_chunks(exr_reader *reader) {
    reader->chunk_width = (int32_t)width_of(reader->data);
    DIO_TRY(
        explain(reader, reader->storage == EXR_STORAGE_TILED
                            ? exr_get_tile_sizes(reader->context, 0, 0, 0, &reader->chunk_width, &reader->chunk_height)
                            : exr_get_scanlines_per_chunk(reader->context, 0, &reader->chunk_height)));
    if (reader->chunk_width < 1 || reader->chunk_height < 1) return dio_damaged(reader->file, "its tiles are empty");
    reader->columns = (int32_t)((width_of(reader->data) - 1) / reader->chunk_width + 1);
    reader->rows = (int32_t)((height_of(reader->data) - 1) / reader->chunk_height + 1);
    // Each chunk has an 8-byte offset in the file.
    if ((uint64_t)reader->columns * (uint64_t)reader->rows > reader->file->size / 8) return dio_cut_short(reader->file);

    uint64_t stored = 0, converted = (uint64_t)reader->chunk_width * (uint64_t)reader->chunk_height * sizeof(dio_color);
    DIO_TRY(explain(reader, exr_get_chunk_unpacked_size(reader->context, 0, &stored)));
    uint64_t limit = DIO_MIN(reader->file->max_work_bytes, INT32_MAX);
    if (DIO_MAX(stored, converted) > limit) {
        return dio_fail(DIO_LIMIT, reader->file->label,
                        "a chunk of the EXR needs %" PRIu64 " bytes; the limit is %" PRIu64, DIO_MAX(stored, converted),
                        limit);
    }
    return DIO_OK;
}

static bool recognises(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "v/1\1", 4);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    exr_reader reader = {.file = file};
    dio_status status = open_exr(&reader);
    exr_finish(&reader.context);
    out->width = (uint32_t)DIO_MIN(width_of(reader.display), UINT32_MAX);
    out->height = (uint32_t)DIO_MIN(height_of(reader.display), UINT32_MAX);
    out->type = DIO_PIXEL_FLOAT32;
    return status;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    exr_reader reader = {.file = file, .pixels = pixels};
    dio_status status = open_exr(&reader);
    if (!status) status = plan_chunks(&reader);
    if (!status) {
        read_chromaticities(&reader);
        if (memcmp(&reader.data, &reader.display, sizeof reader.data) != 0)
            memset(pixels, 0, (size_t)info->decoded_bytes);
        size_t grain = 1 + 63 / (size_t)reader.chunk_height;
        status = dio_parallel_try((size_t)reader.rows, grain, decode_chunk_rows, &reader);
    }
    exr_finish(&reader.context);
    return status;
}

const dio_codec dio_exr_codec = {"EXR", recognises, probe, decode, {DIO_PIXEL_FLOAT32, true, 1 << 20, dio_write_exr}};
