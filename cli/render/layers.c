#include "render/layers.h"

#include "failure.h"
#include "render/npy.h"

#include <stdlib.h>
#include <string.h>

static const double usual_depth_scale = 1000; // millimetres, where the unit is a metre

// ---- In 8 bits ----

static uint8_t to_byte(float value) {
    return (uint8_t)lrintf(255 * fminf(fmaxf(value, 0), 1));
}

static void split_ids(const dio_rgba *ids, size_t count, uint8_t *out) {
    for (size_t i = 0; i < count; i++) {
        uint32_t id = (uint32_t)ids[i].r;
        for (size_t c = 0; c < 4; c++) out[4 * i + c] = (uint8_t)(c < 3 ? id >> 8 * c : id ? 255 : 0);
    }
}

// Each byte is value * scale + offset, or 0 where nothing is hit.
static void quantize(const dio_rgba *values, size_t count, float scale, float offset, uint8_t *out) {
    for (size_t i = 0; i < count; i++, out += 4) {
        if (values[i].a == 0) continue;
        out[0] = to_byte(values[i].r * scale + offset);
        out[1] = to_byte(values[i].g * scale + offset);
        out[2] = to_byte(values[i].b * scale + offset);
        out[3] = 255;
    }
}

static void preview_depth(const dio_rgba *depths, size_t count, uint8_t *out) {
    float nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (depths[i].a == 0) continue;
        nearest = fminf(nearest, depths[i].r);
        farthest = fmaxf(farthest, depths[i].r);
    }
    float scale = farthest - nearest > 1e-5f * fabsf(farthest) ? -0.9f / (farthest - nearest) : 0;
    quantize(depths, count, scale, 1 - nearest * scale, out);
}

// The usual picture of flow: the hue is the direction, and the fastest pixel is the furthest from white.
static void preview_flow(const dio_rgba *flow, size_t count, uint8_t *out) {
    float fastest = 1e-3f;
    for (size_t i = 0; i < count; i++) fastest = fmaxf(fastest, hypotf(flow[i].r, flow[i].g));
    for (size_t i = 0; i < count; i++, out += 4) {
        const float speed = hypotf(flow[i].r, flow[i].g) / fastest;
        const float sixths = atan2f(flow[i].g, flow[i].r) / (float)(60 * RADIANS_A_DEGREE);
        for (int c = 0; c < 3 && !isnan(speed); c++) {
            const float from_own_hue = fabsf(remainderf(sixths - (float)(2 * c), 6));
            out[c] = to_byte(1 - speed * fminf(fmaxf(from_own_hue - 1, 0), 1));
        }
        out[3] = 255;
    }
}

bool convert_to_bytes(layer_kind layer, dio_image image, dio_image *out) {
    if (layer == LAYER_COLOR || layer == LAYER_ALBEDO) return true;
    dio_pixels values;
    if (!ok(dio_image_get_pixels(image, &values))) return false;
    size_t count = (size_t)values.width * values.height;
    uint8_t *bytes = must(calloc(count, 4));
    if (layer == LAYER_ID) split_ids(values.data, count, bytes);
    if (layer == LAYER_NORMAL || layer == LAYER_CAMERA_NORMAL) quantize(values.data, count, 0.5f, 0.5f, bytes);
    if (has_flow(1u << layer)) preview_flow(values.data, count, bytes);
    if (layer == LAYER_MASK) quantize(values.data, count, 1, 0, bytes);
    if (layer == LAYER_DEPTH) preview_depth(values.data, count, bytes);
    bool created = ok(dio_image_create(&(dio_pixels){values.width, values.height, DIO_PIXEL_UINT8, bytes}, out));
    free(bytes);
    return created;
}

// ---- In one channel ----

double depth_scale_of(const settings *given) {
    return given->depth_scale > 0 ? given->depth_scale : usual_depth_scale;
}

bool encode_gray(const dio_gray_pixels *gray, encoded_file *out) {
    void *bytes = NULL;
    size_t size = 0;
    if (!ok(dio_gray_pixels_encode(gray, &bytes, &size))) return false;
    *out = signed_copy(gray->type == DIO_GRAY_FLOAT32 ? FORMAT_EXR : FORMAT_PNG, bytes, size);
    dio_free(bytes);
    return true;
}

// A surface never gets 0, which stands for none.
static bool quantize_depth(const dio_rgba *depths, size_t count, double scale, uint16_t *out) {
    double nearest = INFINITY, farthest = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = depths[i].a == 0 ? 0 : (uint16_t)fmin(fmax(round(depths[i].r * scale), 1), UINT16_MAX);
        if (depths[i].a == 0) continue;
        nearest = fmin(nearest, depths[i].r);
        farthest = fmax(farthest, depths[i].r);
    }
    if (nearest < 0) return fail("a depth of %g is behind the camera, and a PNG cannot hold it", nearest);
    return round(farthest * scale) <= UINT16_MAX ||
           fail("a depth of %g does not fit a 16-bit PNG at a --depth-scale of %g: give one below %g", farthest, scale,
                UINT16_MAX / farthest);
}

static bool encode_first_channel(const settings *given, file_format format, const dio_pixels *pixels,
                                 encoded_file *out) {
    const dio_rgba *values = pixels->data;
    const size_t count = (size_t)pixels->width * pixels->height;
    const dio_gray_type type = format == FORMAT_EXR     ? DIO_GRAY_FLOAT32
                               : format == FORMAT_PNG16 ? DIO_GRAY_UINT16
                                                        : DIO_GRAY_UINT8;
    void *numbers = must(calloc(count, sizeof(float)));
    for (size_t i = 0; i < count && type == DIO_GRAY_FLOAT32; i++) ((float *)numbers)[i] = values[i].r;
    for (size_t i = 0; i < count && type == DIO_GRAY_UINT8; i++) ((uint8_t *)numbers)[i] = to_byte(values[i].r);
    bool encoded = (type != DIO_GRAY_UINT16 || quantize_depth(values, count, depth_scale_of(given), numbers)) &&
                   encode_gray(&(dio_gray_pixels){pixels->width, pixels->height, type, numbers}, out);
    free(numbers);
    return encoded;
}

// ---- As an array ----

static size_t count_channels(layer_kind layer) {
    if (layer == LAYER_DEPTH || layer == LAYER_ID || layer == LAYER_MASK) return 1;
    return layer == LAYER_COLOR ? 4 : has_flow(1u << layer) ? 2 : 3;
}

static encoded_file encode_array(layer_kind layer, const dio_pixels *pixels) {
    const size_t channels = count_channels(layer), count = (size_t)pixels->width * pixels->height;
    const size_t pixel_size = layer == LAYER_MASK ? 1 : 4 * channels, size = NPY_HEADER_SIZE + count * pixel_size;
    const encoded_file file = {must(malloc(size)), size};
    const char *type = layer == LAYER_MASK ? "|b1" : layer == LAYER_ID ? "<u4" : "<f4";
    write_npy_header(type, pixels->height, pixels->width, channels, file.bytes);
    const dio_rgba *value = pixels->data;
    for (uint8_t *at = file.bytes + NPY_HEADER_SIZE; at < file.bytes + size; at += pixel_size, value++) {
        if (layer == LAYER_MASK) {
            *at = value->r != 0;
        } else {
            memcpy(at, layer == LAYER_ID ? (const void *)&(uint32_t){(uint32_t)value->r} : value, pixel_size);
        }
    }
    return file;
}

// ---- As a picture ----

static bool encode_picture(const settings *given, layer_kind layer, file_format format, dio_image image,
                           encoded_file *out) {
    dio_image_encode_options options = dio_image_encode_defaults();
    options.format = image_format_of(format);
    if (given->quality) options.quality = given->quality;
    if (layer != LAYER_COLOR) options.background = (dio_rgb){0, 0, 0};
    options.lossless = !given->quality || layer == LAYER_ID || layer == LAYER_MASK;
    dio_image converted = {0};
    void *bytes = NULL;
    size_t size = 0;
    bool encoded = (holds_floats(format) || convert_to_bytes(layer, image, &converted)) &&
                   ok(dio_image_encode(converted.id ? converted : image, &options, &bytes, &size));
    if (encoded) *out = signed_copy(format, bytes, size);
    dio_image_destroy(converted);
    dio_free(bytes);
    return encoded;
}

bool encode_layer(const settings *given, layer_kind layer, file_format format, dio_image image, encoded_file *out) {
    dio_pixels pixels;
    if (!ok(dio_image_get_pixels(image, &pixels))) return false;
    if (format == FORMAT_NPY) {
        *out = encode_array(layer, &pixels);
        return true;
    }
    const bool has_one_channel = (layer == LAYER_DEPTH && (format == FORMAT_EXR || format == FORMAT_PNG16)) ||
                                 (layer == LAYER_MASK && (format == FORMAT_EXR || format == FORMAT_PNG));
    return has_one_channel ? encode_first_channel(given, format, &pixels, out)
                           : encode_picture(given, layer, format, image, out);
}
