// Radiance pictures: Ward, "Real Pixels" (Graphics Gems II, 1991), and "Radiance File Formats".
#include "base/memory.h"
#include "image/codec.h"
#include "image/color.h"
#include "image/primaries.h"
#include "image/scanner.h"

#include <math.h>
#include <string.h>

// One half of the resolution line, such as "-Y 512".
typedef struct hdr_axis {
    bool is_x;
    bool reversed; // runs leftward or upward
    uint32_t length;
} hdr_axis;

typedef struct hdr_header {
    hdr_axis lines, along; // the order of the scanlines, and of the pixels in one
    double exposure;       // what the values have been multiplied by
    dio_color_conversion conversion;
    dio_scanner data;
} hdr_header;

static bool scan_axis(dio_scanner *line, hdr_axis *out) {
    dio_scan_space(line);
    bool increasing = dio_scan_literal(line, "+");
    if (!increasing && !dio_scan_literal(line, "-")) return false;
    out->is_x = dio_scan_literal(line, "X");
    if (!out->is_x && !dio_scan_literal(line, "Y")) return false;
    out->reversed = out->is_x != increasing; // Y points up
    return dio_scan_count(line, &out->length);
}

static bool scan_resolution(dio_scanner line, hdr_header *header) {
    return scan_axis(&line, &header->lines) && scan_axis(&line, &header->along) &&
           header->lines.is_x != header->along.is_x && line.at == line.end;
}

static int quoted_length(const dio_scanner *text) {
    return (int)DIO_MIN(dio_scan_remaining(text), 40);
}

static void read_primaries(dio_scanner line, hdr_header *header) {
    dio_chromaticities stated;
    for (size_t i = 0; i < DIO_COUNT_OF(stated.xy); i++) {
        if (!dio_scan_number(&line, &stated.xy[i])) return;
    }
    header->conversion = dio_conversion_to_rec709(&stated);
}

static dio_status read_variable(const dio_encoded *file, dio_scanner line, hdr_header *header) {
    if (dio_scan_literal(&line, "PRIMARIES=")) {
        read_primaries(line, header);
        return DIO_OK;
    }
    if (dio_scan_literal(&line, "FORMAT=")) {
        dio_scan_space(&line);
        if (dio_scan_literal(&line, "32-bit_rle_rgbe")) return DIO_OK;
        return dio_unsupported_feature(file, "the pixel format \"%.*s\"", quoted_length(&line), line.at);
    }
    if (dio_scan_literal(&line, "EXPOSURE=")) {
        dio_scanner value = line;
        double exposure = 0;
        if (!dio_scan_number(&line, &exposure) || !(exposure >= 0 && exposure < INFINITY)) {
            return dio_damaged(file, "its exposure \"%.*s\" is not a positive number", quoted_length(&value), value.at);
        }
        if (exposure > 0) header->exposure *= exposure; // 0 can only mean that none was applied
    }
    return DIO_OK;
}

static dio_status read_header(const dio_encoded *file, hdr_header *out) {
    *out = (hdr_header){.exposure = 1, .data = {file->bytes, file->bytes + file->size}};
    dio_scanner line;
    bool after_blank = false;
    while (dio_scan_line(&out->data, &line)) {
        if (scan_resolution(line, out)) {
            bool usable = out->exposure > 1e-30 && out->exposure < 1e30;
            return usable ? DIO_OK : dio_damaged(file, "its exposure is %g", out->exposure);
        }
        if (after_blank && line.at < line.end && (*line.at == '-' || *line.at == '+')) {
            return dio_damaged(file, "its resolution line is \"%.*s\"", quoted_length(&line), line.at);
        }
        after_blank = line.at == line.end;
        DIO_TRY(read_variable(file, line, out));
    }
    return dio_damaged(file, "it ends before a resolution line such as \"-Y 512 +X 1024\"");
}

// ---- Scanlines ----

typedef enum line_result { LINE_READ, LINE_CUT_SHORT, LINE_OVERRUN } line_result;

// One of the four bytes of every pixel, as runs and literal stretches.
static line_result read_component(dio_scanner *data, size_t length, uint8_t *out) {
    for (size_t x = 0; x < length;) {
        if (data->at == data->end) return LINE_CUT_SHORT;
        size_t code = *data->at++;
        bool is_run = code > 128;
        size_t count = is_run ? code - 128 : code, stored = is_run ? 1 : count;
        if (count > length - x) return LINE_OVERRUN;
        if (stored > dio_scan_remaining(data)) return LINE_CUT_SHORT;
        const uint8_t *values = data->at;
        for (size_t i = 0; i < count; i++) out[(x + i) * 4] = values[is_run ? 0 : i];
        data->at += stored;
        x += count;
    }
    return LINE_READ;
}

// Whole pixels, where (1, 1, 1, n) repeats the one before; consecutive repeats are the digits of one count.
static line_result read_flat_line(dio_scanner *data, size_t length, uint8_t *out) {
    unsigned shift = 0;
    for (size_t x = 0; x < length; data->at += 4) {
        if (dio_scan_remaining(data) < 4) return LINE_CUT_SHORT;
        if (x == 0 || memcmp(data->at, "\1\1\1", 3) != 0) {
            memcpy(out + 4 * x++, data->at, 4);
            shift = 0;
            continue;
        }
        if (shift > 24 || (size_t)data->at[3] << shift > length - x) return LINE_OVERRUN;
        for (size_t end = x + ((size_t)data->at[3] << shift); x < end; x++) memcpy(out + 4 * x, out + 4 * (x - 1), 4);
        shift += 8;
    }
    return LINE_READ;
}

static line_result read_line(dio_scanner *data, size_t length, uint8_t *out) {
    const uint8_t *mark = data->at;
    bool by_component = length >= 8 && length < 0x8000 && dio_scan_remaining(data) >= 4 && mark[0] == 2 &&
                        mark[1] == 2 && mark[2] < 0x80;
    if (!by_component) return read_flat_line(data, length, out);
    if ((size_t)(mark[2] << 8 | mark[3]) != length) return LINE_OVERRUN;
    data->at += 4;
    line_result result = LINE_READ;
    for (int c = 0; c < 4 && result == LINE_READ; c++) result = read_component(data, length, out + c);
    return result;
}

// Mantissas are taken as they are, not from the middle of their step, so that 0 and 1 are exact.
static void place_line(const hdr_header *header, uint32_t index, const uint8_t *rgbe, const float scales[256],
                       dio_color *pixels) {
    hdr_axis lines = header->lines, along = header->along;
    size_t line_step = lines.is_x ? 1 : along.length, pixel_step = along.is_x ? 1 : lines.length;
    dio_color *line = pixels + (lines.reversed ? lines.length - 1 - index : index) * line_step;
    for (size_t i = 0; i < along.length; i++, rgbe += 4) {
        float scale = scales[rgbe[3]];
        line[(along.reversed ? along.length - 1 - i : i) * pixel_step] =
            (dio_color){(float)rgbe[0] * scale, (float)rgbe[1] * scale, (float)rgbe[2] * scale, 1};
    }
}

static bool recognises(const dio_encoded *file) {
    return dio_encoded_has(file, 0, "#?", 2);
}

static dio_status probe(const dio_encoded *file, dio_image_info *out) {
    hdr_header header;
    DIO_TRY(read_header(file, &header));
    out->width = header.along.is_x ? header.along.length : header.lines.length;
    out->height = header.along.is_x ? header.lines.length : header.along.length;
    out->type = DIO_PIXEL_FLOAT32;
    return DIO_OK;
}

static dio_status decode(const dio_encoded *file, const dio_image_info *info, void *pixels) {
    hdr_header header;
    DIO_TRY(read_header(file, &header));
    float scales[256] = {0};
    for (int e = 1; e < 256; e++) scales[e] = (float)fmin(ldexp(1 / header.exposure, e - 136), 0x1p120); // stays finite
    uint8_t *rgbe = dio_allocate(header.along.length, 4);
    if (!rgbe) return DIO_OUT_OF_MEMORY;
    line_result result = LINE_READ;
    uint32_t index = 0;
    for (; index < header.lines.length; index++) {
        result = read_line(&header.data, header.along.length, rgbe);
        if (result != LINE_READ) break;
        place_line(&header, index, rgbe, scales, pixels);
    }
    dio_free(rgbe);
    if (result == LINE_OVERRUN)
        return dio_damaged(file, "scanline %u is not %u pixels long", index, header.along.length);
    if (result == LINE_CUT_SHORT) return dio_cut_short(file);
    dio_convert_colors(&header.conversion, pixels, (size_t)info->width * info->height);
    return DIO_OK;
}

const dio_codec dio_hdr_codec = {.name = "Radiance HDR", .recognises = recognises, .probe = probe, .decode = decode};
