// JPEG, through libjpeg-turbo's libjpeg interface, which unlike TurboJPEG tells its warnings apart.
#include "image/codec.h"

#include <limits.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

// Encoders write about ten. Each one costs a pass over the picture, however few bytes it has.
enum { MAX_SCANS = 256 };

typedef struct jpeg_errors {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    char text[JMSG_LENGTH_MAX];
    bool reached_end; // of the file, with no end marker
} jpeg_errors;

static void on_error(j_common_ptr codec) {
    jpeg_errors *errors = (jpeg_errors *)codec->err;
    errors->manager.format_message(codec, errors->text);
    longjmp(errors->escape, 1);
}

// libjpeg only warns of lost data, and fills in grey. The warnings let through are for quirks of real encoders.
// At the end of the file it makes up an end marker, and warns again if that cuts a scan short.
static void on_message(j_common_ptr codec, int level) {
    int code = codec->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_NOT_SEQUENTIAL || code == JWRN_JPEG_EOF;
    if (level < 0 && code == JWRN_JPEG_EOF) ((jpeg_errors *)codec->err)->reached_end = true;
    if (level < 0 && !harmless) on_error(codec);
}

static struct jpeg_error_mgr *start_errors(jpeg_errors *errors) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    return &errors->manager;
}

// ---- Reading ----

typedef struct jpeg_reader {
    struct jpeg_decompress_struct codec;
    struct jpeg_progress_mgr progress;
    jpeg_errors errors;
} jpeg_reader;

static void limit_scans(j_common_ptr codec) {
    if (((j_decompress_ptr)codec)->input_scan_number > MAX_SCANS) longjmp(((jpeg_errors *)codec->err)->escape, 1);
}

// The usual conversion without a colour profile. Adobe's programs store the inks inverted.
static void cmyk_to_rgba(uint8_t *pixels, size_t count, bool inverted) {
    unsigned flip = inverted ? 0 : 255;
    for (uint8_t *pixel = pixels; pixel < pixels + count * 4; pixel += 4) {
        for (int c = 0; c < 3; c++) pixel[c] = (uint8_t)(((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_rows(struct jpeg_decompress_struct *codec, uint8_t *pixels) {
    bool is_cmyk = codec->num_components == 4;
    codec->out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(codec);
    while (codec->output_scanline < codec->output_height) {
        JSAMPROW row = pixels + (size_t)codec->output_scanline * codec->output_width * 4;
        jpeg_read_scanlines(codec, &row, 1);
        if (is_cmyk) cmyk_to_rgba(row, codec->output_width, codec->saw_Adobe_marker);
    }
}

// Whether a file that has no end marker has all its scans: every component, to the last bit of every coefficient. An
// arithmetic decoder does not notice a cut.
static bool has_every_scan(const struct jpeg_decompress_struct *codec) {
    bool whole = !codec->arith_code;
    for (int component = 0; component < codec->num_components; component++) {
        whole &= codec->comp_info[component].quant_table != NULL;
        for (int i = 0; codec->coef_bits && i < DCTSIZE2; i++) whole &= codec->coef_bits[component][i] == 0;
    }
    return whole;
}

static bool try_reading(jpeg_reader *reader, const dio_encoded *file, uint8_t *pixels) {
    if (setjmp(reader->errors.escape)) return false;
    jpeg_create_decompress(&reader->codec);
    reader->progress.progress_monitor = limit_scans;
    reader->codec.progress = &reader->progress;
    jpeg_mem_src(&reader->codec, file->bytes, (unsigned long)DIO_MIN(file->size, ULONG_MAX));
    jpeg_read_header(&reader->codec, TRUE);
    if (reader->errors.reached_end) return false;
    if (pixels) read_rows(&reader->codec, pixels);
    return !reader->errors.reached_end || has_every_scan(&reader->codec);
}

static dio_status explain(const jpeg_reader *reader, const dio_encoded *file) {
    if (reader->codec.input_scan_number > MAX_SCANS) {
        return dio_fail(DIO_LIMIT, file->label, "the JPEG has more than %d scans", MAX_SCANS);
    }
    if (reader->errors.reached_end) return dio_cut_short(file);
    switch (reader->errors.manager.msg_code) {
    case JERR_BAD_PRECISION: return dio_unsupported_feature(file, "%d-bit samples", reader->codec.data_precision);
    case JERR_OUT_OF_MEMORY: return dio_fail(DIO_OUT_OF_MEMORY, file->label, "the JPEG decoder ran out of memory");
    default: return dio_damaged(file, "%s", reader->errors.text);
    }
}

// With no pixels it reads only the header.
static dio_status read_jpeg(const dio_encoded *file, uint8_t *pixels, dio_image_info *out) {
    jpeg_reader reader = {0};
    reader.codec.err = start_errors(&reader.errors);
    dio_status status = try_reading(&reader, file, pixels) ? DIO_OK : explain(&reader, file);
    out->width = reader.codec.image_width;
    out->height = reader.codec.image_height;
    jpeg_destroy_decompress(&reader.codec);
    return status;
}

static bool recognises(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "\xff\xd8\xff", 3);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    return read_jpeg(file, NULL, out);
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    dio_image_info again = *info;
    return read_jpeg(file, pixels, &again);
}

// ---- Writing ----

typedef struct jpeg_writer {
    struct jpeg_compress_struct codec;
    struct jpeg_destination_mgr destination;
    jpeg_errors errors;
    dio_text *out;
    JOCTET buffer[4096];
} jpeg_writer;

static void rewind_buffer(j_compress_ptr codec) {
    jpeg_writer *writer = (jpeg_writer *)codec;
    writer->destination.next_output_byte = writer->buffer;
    writer->destination.free_in_buffer = sizeof writer->buffer;
}

static boolean flush_full_buffer(j_compress_ptr codec) {
    jpeg_writer *writer = (jpeg_writer *)codec;
    dio_text_append(writer->out, writer->buffer, sizeof writer->buffer);
    rewind_buffer(codec);
    return TRUE;
}

static void flush_last_buffer(j_compress_ptr codec) {
    jpeg_writer *writer = (jpeg_writer *)codec;
    dio_text_append(writer->out, writer->buffer, sizeof writer->buffer - writer->destination.free_in_buffer);
}

static bool try_writing(jpeg_writer *writer, const dio_pixels *pixels, int quality) {
    struct jpeg_compress_struct *codec = &writer->codec;
    if (setjmp(writer->errors.escape)) return false;
    jpeg_create_compress(codec);
    codec->dest = &writer->destination;
    codec->image_width = pixels->width;
    codec->image_height = pixels->height;
    codec->input_components = 4;
    codec->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    // At high quality, halved chroma would be the most visible loss at a render's hard edges.
    if (quality >= 90) codec->comp_info[0].h_samp_factor = codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    for (size_t y = 0; y < pixels->height; y++) {
        JSAMPROW row = (JSAMPROW)pixels->data + y * pixels->width * 4;
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

static dio_status write_jpeg(const dio_pixels *pixels, const dio_image_encode_options *options, dio_text *out) {
    jpeg_writer writer = {.destination = {.init_destination = rewind_buffer,
                                          .empty_output_buffer = flush_full_buffer,
                                          .term_destination = flush_last_buffer},
                          .out = out};
    writer.codec.err = start_errors(&writer.errors);
    bool finished = try_writing(&writer, pixels, (int)options->quality);
    jpeg_destroy_compress(&writer.codec);
    return finished ? DIO_OK : dio_fail(DIO_OUT_OF_MEMORY, "", "cannot encode the JPEG: %s", writer.errors.text);
}

const dio_codec dio_jpeg_codec = {
    "JPEG", recognises, probe, decode, {DIO_PIXEL_UINT8, false, JPEG_MAX_DIMENSION, write_jpeg}};
